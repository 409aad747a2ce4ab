"""The uplift lesson as equations and as code, with today's values."""

from causal_demo.lessons.uplift.models import CUSTOMERS
from causal_demo.lessons.uplift.settings import UpliftSettings
from causal_demo.simulation.uplift import UpliftWorld
from causal_demo.words import aligned

TYPES = ("persuadable", "sure thing", "lost cause", "do-not-disturb")

CURVES = aligned(
    [
        r"\text{Qini} &= Y_t - Y_c \, N_t / N_c",
        r"Q &= \frac{A_t - A_c}{1 - (r_t + r_c) / 2}",
    ]
)


def types(settings: UpliftSettings) -> str:
    world = settings.world
    # Adding zero turns a rounded -0 into 0.
    rows = zip(TYPES, world.mix, world.centres.round(2) + 0.0, strict=True)
    return aligned(
        rf"\text{{{name}}} &: {100 * share:.0f}\%, & x &= ({first:g}, {second:g}) + \varepsilon"
        for name, share, (first, second) in rows
    )


def profit(settings: UpliftSettings) -> str:
    return aligned(
        [
            r"\tau(x) &= P(\text{buys} \mid x, \text{contacted})",
            r"&\quad - P(\text{buys} \mid x, \text{left alone})",
            r"&= P(\text{persuadable} \mid x)",
            r"&\quad - P(\text{do-not-disturb} \mid x)",
            rf"\text{{profit}} &= \sum_{{\text{{contacted}}}}"
            rf" \big({settings.margin:g}\,\tau(x) - {settings.cost:g}\big)",
        ]
    )


def code(settings: UpliftSettings) -> str:
    return f"""
        from sklearn.linear_model import LogisticRegression
        from causal_demo import qini
        from causal_demo.methods.learners import t_learner
        from causal_demo.simulation.uplift import UpliftWorld

        world = UpliftWorld({settings.arguments_for(UpliftWorld)}).model()
        test = world.sample({settings.rows}, seed={settings.seed})
        others = world.sample({CUSTOMERS}, seed={settings.seed}, cohort=1)

        # One model per group of the test. Any scikit-learn model will do.
        x = ["spending", "browsing"]
        data = test[x].values, test["contacted"].values, test["bought"].values
        alone, contacted = t_learner(LogisticRegression(), *data)(others[x].values).T

        for name, score in [("likely buyers", alone), ("uplift", contacted - alone)]:
            curve = qini(others["bought"], others["contacted"], score)
            print(name, curve.area, curve.q_coefficient)
    """
