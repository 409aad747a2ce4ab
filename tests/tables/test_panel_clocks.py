import pickle
from io import StringIO

import numpy as np
import pandas as pd
import pytest

from causal_demo import DataError, make_panel, read_table
from causal_demo.simulation.campaigns import CampaignWorld
from tests.tables.shop_logs import EFFECT, SEND, days, difference, shop

THE_EFFECT = pytest.approx(EFFECT, abs=1.2)


@pytest.mark.parametrize("read", [read_table, pd.read_csv])
@pytest.mark.parametrize(
    ("sent", "bought"),
    [
        ("2025-03-31T10:00:00+10:00", "2025-04-01T08:00:00+10:00"),
        ("2025-03-31T10:00:00+10:00", "2025-04-01 08:00"),
        ("2025-03-31T10:00:00+10:00", "2025-03-31T22:00:00Z"),
        ("2025-03-31T00:00:00Z", "2025-03-31T22:00:00Z"),
        ("2025-03-31", "2025-04-01T08:00:00+10:00"),
        ("2025-03-31T20:00:00-07:00", "2025-04-01T08:00:00-07:00"),
    ],
)
def test_a_purchase_the_next_morning_counts_however_the_zones_are_written(read, sent, bought):
    sends = read(StringIO(f"user,campaign,date\n1,A,{sent}\n"))
    purchases = read(StringIO(f"user,date,amount\n1,{bought},10\n"))
    panel = make_panel(pd.DataFrame({"user": [1, 2]}), sends, purchases, until="2025-06-01")
    assert difference(panel) == 10


def test_a_file_keeps_every_instant_when_the_clocks_change():
    written = ["2025-04-05T10:00:00+11:00", *["2025-04-07T10:00:00+10:00"] * 2]
    table = read_table(StringIO("n,at\n" + "".join(f"1,{time}\n" for time in written)))
    assert table["at"].tolist() == list(map(pd.Timestamp, written))


@pytest.mark.parametrize("delays", [(1, 2, 3), (0, 1, 2, 3)])
@pytest.mark.parametrize("send_days", [range(14), range(3), (0, 7, 14), range(55), range(88)])
def test_each_clock_starts_at_the_users_own_send(send_days, delays):
    assert difference(make_panel(*shop(send_days=send_days, delays=delays))) == THE_EFFECT


def test_those_who_got_nothing_have_a_fair_clock_when_a_sale_falls_among_the_sends():
    users, sends, purchases = shop(send_days=[0] * 9 + [*range(14)])
    sale = pd.DataFrame({"user": users["user"], "date": SEND + days(2), "amount": 20.0})
    logs = users, sends, pd.concat([purchases, sale])
    panel = make_panel(*logs, outcome_days=3)
    assert difference(panel) == THE_EFFECT
    shuffled = make_panel(*(log.sample(frac=1, random_state=0) for log in logs), outcome_days=3)
    assert difference(shuffled) == pytest.approx(difference(panel))


@pytest.mark.parametrize("day", [-10, 5, 20])
def test_a_second_campaign_on_another_day_hides_none_of_the_response(day):
    users, sends, purchases = shop(send_days=range(14))
    other = pd.DataFrame({"user": users["user"][::3], "campaign": "B", "date": SEND + days(day)})
    panel = make_panel(users, pd.concat([sends, other]), purchases)
    rows = panel.table[panel.table.groupby(panel.cutoff)["got A"].transform("any")]
    assert np.diff(rows.groupby("got A")[panel.outcome].mean())[0] == THE_EFFECT


def test_with_times_a_purchase_counts_only_if_it_follows_the_send():
    sends = pd.DataFrame({"user": [1], "campaign": "A", "date": ["2025-03-31 12:00"]})
    times = ["2025-03-31 11:59", "2025-03-31 12:01"]
    purchases = pd.DataFrame({"user": 1, "date": times, "amount": [99, 10]})
    panel = make_panel(pd.DataFrame({"user": [1, 2]}), sends, purchases, until="2025-06-01")
    assert difference(panel) == 10


def test_sends_that_purchases_may_have_set_off_are_asked_about():
    logs = shop(delays=[0])
    with pytest.raises(DataError, match="`count_send_day`") as refusal:
        make_panel(*logs)
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)
    assert difference(make_panel(*logs, count_send_day=True)) == THE_EFFECT
    assert abs(difference(make_panel(*logs, count_send_day=False))) < 1.2


def test_the_day_of_the_send_stays_out_where_nobody_responds_on_it():
    panel = make_panel(*CampaignWorld().logs(3000), history_days=30)
    assert not [note for note in panel.notes if "day of" in note]


@pytest.mark.parametrize(("meaning", "total"), [("zero", 30), ("average", 45)])
def test_a_blank_amount_is_worth_what_the_user_says(meaning, total):
    sends = pd.DataFrame({"user": [1], "campaign": "A", "date": "2025-03-31"})
    purchases = pd.DataFrame({"user": 1, "date": "2025-04-30", "amount": [10, None, 20]})
    panel = make_panel(pd.DataFrame({"user": [1, 2]}), sends, purchases, blank_amounts=meaning)
    assert difference(panel) == total
