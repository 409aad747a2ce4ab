"""The lesson’s longer passages, which no setting changes."""

MESSES = """
#### Five ways a real test goes wrong
- **No control was set aside.** The team compares with an earlier month, and takes credit for the
  season.
- **The control is unlike the rest.** Quiet users spend less with or without a campaign.
- **It is too small.** That adds no bias, but more luck.
- **Both teams write to the same users.** A is credited with B’s sales, and the two can clash.
- **One team’s control gets the other’s campaign.** The control spends more, so A looks weaker.
"""

LOGS = """
A company has three tables: users, sends and purchases. To learn from them, pick a *cut-off*. The
month up to it says who got what, and the month after it is the outcome. What we know of a user
comes from the month before either, so that no campaign’s result passes for its cause.
"""

PANEL = """
The lesson does this on each of the three send dates, so every user has three rows: a *panel*. A
user’s rows stay together when the model is tested, and count as one in its interval.
"""

UNIVERSES = """
A model learns the outcome from a user’s history and campaigns. Change only the campaigns, ask
again, and it plays another universe: the *plug-in* estimate. Users are split into five folds, each
played by a model that never saw it. The *doubly robust* estimate then corrects the model by its own
errors, giving more weight to users who got a campaign that was rare for people like them.

The figures at the top leave B as it was. Here you set both campaigns.
"""

LIMITS = """
The model is no substitute for a lottery unless two things hold. The last two switches break them.

**Whatever guided the teams is in the tables.** The model holds history and B fixed, and so removes
the messes’ bias. If team A acts on a hunch about who plans to buy, those plans are booked to A. The
logs look the same as ever, so nothing warns you.

**Every kind of user sometimes went without.** This is *overlap*. If everyone in the UK gets A,
nothing shows what they would do otherwise. That does show in the logs, so the analysis leaves them
out and says so.
"""

WORLD = """
Write *y* for a month’s spend, *v* for visits a month, *a* and *b* for the campaigns, and *u* for
planning a purchase, which is not in the data.
"""

ESTIMATORS = """
From the history and B, together *x*, ridge regressions learn the spend with A, *m₁*, and without,
*m₀*. A logistic regression learns the chance of getting A, *e*. The robust estimate is right if
either kind of model is. Each side’s weights are rescaled to average 1.
"""
