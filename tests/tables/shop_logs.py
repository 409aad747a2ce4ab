"""A shop's three logs, with habits that differ from user to user and a known effect."""

import numpy as np
import pandas as pd

EFFECT = 10.0
SEND = pd.Timestamp("2025-05-01")


def days(numbers):
    return pd.to_timedelta(numbers, unit="D")


def shop(users=3000, *, seed=0, send_days=(0,), delays=(1, 2, 3), rate=0.03, targeted=False):
    """Half get one campaign, on one of `send_days`, and spend `EFFECT` more `delays` days later."""
    stream, ids = np.random.default_rng(seed), np.arange(users)
    habit = stream.gamma(2, 0.5, users)
    buyer = np.repeat(ids, stream.poisson(rate * 240 * habit))
    usual = {
        "user": buyer,
        "date": SEND + days(stream.integers(-150, 90, len(buyer))),
        "amount": stream.gamma(6, 2, len(buyer)).round(2),
    }
    got = ids[stream.random(users) < (0.2 + 0.6 * (habit > 0.85) if targeted else 0.5)]
    sent = SEND + days(stream.choice(send_days, len(got)))
    extra = {"user": got, "date": sent + days(stream.choice(delays, len(got))), "amount": EFFECT}
    return (
        pd.DataFrame({"user": ids, "habit": habit}),
        pd.DataFrame({"user": got, "campaign": "A", "date": sent}),
        pd.concat(map(pd.DataFrame, (usual, extra)), ignore_index=True),
    )


def difference(panel, campaign="A"):
    means = panel.table.groupby(panel.actions[campaign])[panel.outcome].mean()
    return means[1] - means[0]
