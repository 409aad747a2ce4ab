"""A campaign export in which every name is a trap for Markdown, HTML, a shell or a spreadsheet."""

import numpy as np
import pandas as pd

ACTION, OUTCOME = "<script>alert(1)</script>", "$5 & $10"
COVARIATES = ("**x**", "a.b[0]", 'it\'s, "odd"')
CONTROL, OFFER = "holdout", "=SUM(A1) ![i](x.png)"


def awkward_export(rows=1500, seed=0, lean=0.2):
    """The offer adds 4 where the first covariate is positive, and nothing elsewhere.

    With no `lean`, it went by lottery.
    """
    stream = np.random.default_rng(seed)
    known = stream.normal(size=(3, rows)).round(3)
    sent = stream.random(rows) < 0.5 + lean * np.tanh(known[1])
    spend = 10 + known[1] + 4 * sent * (known[0] > 0) + stream.normal(size=rows)
    return pd.DataFrame(
        {
            "customer_id": ["=SUM(A1)", *(f"{i:05}" for i in range(1, rows))],
            **dict(zip(COVARIATES, known, strict=True)),
            ACTION: np.where(sent, OFFER, CONTROL),
            "clicked": sent * stream.integers(2, size=rows),
            OUTCOME: spend.round(2),
        }
    )
