"""Tables to try the page on: simulated ones, whose truth is known, and published studies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import distribution

import pandas as pd

from causal_demo.methods.decisions.terms import Terms
from causal_demo.methods.question import Question
from causal_demo.simulation.coupons import COUPONS, CouponWorld, expected_values
from causal_demo.simulation.marketing import MarketingWorld
from causal_demo.simulation.uplift import UpliftWorld
from causal_demo.tools.your_data.source import Extras

ROWS = 20_000
# World 0 errs more than 19 in 20 do. This one has the median error of worlds 0 to 20.
EMAIL_WORLD = 13


@dataclass(frozen=True)
class Sample:
    """`truth` gives each arm's real average effect, where the table is simulated."""

    title: str
    about: str
    load: Callable[[], pd.DataFrame]
    question: Question
    extras: Extras = field(default_factory=Extras)
    terms: Terms = field(default_factory=Terms)
    truth: Callable[[], Mapping[str, float]] | None = None
    credit: str = ""


def _with_ids(table: pd.DataFrame, name: str) -> pd.DataFrame:
    return pd.concat([pd.Series(table.index + 1, name=name).map("{:05}".format), table], axis=1)


def _email_test() -> pd.DataFrame:
    table = UpliftWorld().model().sample(ROWS, EMAIL_WORLD).round(3)
    labels = {
        "contacted": table["contacted"].map({0: "holdout", 1: "email"}),
        "bought": table["bought"].map({0: "no", 1: "yes"}),
    }
    return _with_ids(table.assign(**labels), "customer_id")


def _coupons() -> pd.DataFrame:
    table = CouponWorld(randomized_share=0.3).model().sample(ROWS)
    coupon = table["coupon"].map(_coupon_name)
    return _with_ids(table.assign(coupon=coupon), "customer_id")


def _coupon_name(value: int) -> str:
    return f"${value} off" if value else "none"


def _coupon_truth() -> dict[str, float]:
    table = _coupons()
    values = expected_values(table["age"].to_numpy(), table["income"].to_numpy(), 0).mean(axis=0)
    return dict(zip(map(_coupon_name, COUPONS[1:]), values[1:] - values[0], strict=True))


def _stores() -> pd.DataFrame:
    """The lesson's stores, with marketing in $1,000s and sales in dollars."""
    table = MarketingWorld().model().sample(ROWS // 2)
    typical = {"marketing": table["marketing"] + 5, "sales": 100_000 + 10_000 * table["sales"]}
    return _with_ids(table.assign(**typical).round(2), "store_id")


def _published(name: str, columns: Mapping[str, str]) -> Callable[[], pd.DataFrame]:
    def load() -> pd.DataFrame:
        # Importing the package would load statsmodels, which reading one file does not need.
        path = distribution("causaldata").locate_file(f"causaldata/{name}/{name}.dta")
        table = pd.read_stata(str(path))[list(columns)].rename(columns=columns)
        return table.astype(float).round(4)

    return load


_TRAINING = {
    "treat": "training",
    "re78": "earnings_1978",
    "age": "age",
    "educ": "years_of_school",
    "black": "black",
    "hisp": "hispanic",
    "marr": "married",
    "nodegree": "no_degree",
    "re74": "earnings_1974",
    "re75": "earnings_1975",
}
_SMOKING = {
    "qsmk": "quit_smoking",
    "wt82_71": "kilos_gained",
    "sex": "female",
    "race": "not_white",
    "age": "age",
    "education": "education",
    "smokeintensity": "cigarettes_a_day",
    "smokeyrs": "years_smoking",
    "exercise": "exercise",
    "active": "activity",
    "wt71": "kilos_before",
}
_CASH = {
    "any": "incentive",
    "got": "collected_result",
    "age": "age",
    "distvct": "km_to_clinic",
    "villnum": "village_id",
}


def _question(columns: Mapping[str, str], *, randomized: bool, cluster: str | None) -> Question:
    treatment, outcome, *others = columns.values()
    covariates = tuple(name for name in others if name != cluster)
    return Question(treatment, outcome, "0", None, covariates, cluster, randomized)


SAMPLES = {
    "coupons": Sample(
        "Coupons",
        "Most went by age, some by lottery. Who should get which?",
        _coupons,
        Question("coupon", "net_value", "none", covariates=("age", "income", "region")),
        terms=Terms(margin=1),
        truth=_coupon_truth,
    ),
    "email-test": Sample(
        "An email test",
        "Half got an email, by lottery. Who should get the next one?",
        _email_test,
        Question("contacted", "bought", "holdout", "yes", ("spending", "browsing"), None, True),
        terms=Terms(margin=20, cost=2),
        truth=lambda: {"email": UpliftWorld().persuadables - UpliftWorld().do_not_disturb},
    ),
    "store-marketing": Sample(
        "Store marketing",
        "Stores set their own budgets. What does $1,000 more bring?",
        _stores,
        Question("marketing", "sales", covariates=("competition",)),
        terms=Terms(margin=1, cost=1000),
        truth=lambda: {"marketing": 10_000 * MarketingWorld().true_effect},
    ),
    "job-training": Sample(
        "Job training",
        "Places on a work programme went by lottery. Did earnings rise?",
        _published("nsw_mixtape", _TRAINING),
        _question(_TRAINING, randomized=True, cluster=None),
        Extras(placebo="earnings_1975"),
        Terms(margin=1),
        credit="LaLonde (1986); Dehejia and Wahba (1999)",
    ),
    "quitting-smoking": Sample(
        "Quitting smoking",
        "Some smokers chose to quit. Did they gain weight?",
        _published("nhefs", _SMOKING),
        _question(_SMOKING, randomized=False, cluster=None),
        credit="NHEFS, as prepared by Hernán and Robins for Causal Inference: What If",
    ),
    "cash-incentives": Sample(
        "Cash incentives",
        "Cash by lottery for collecting an HIV result. Did more come?",
        _published("thornton_hiv", _CASH),
        _question(_CASH, randomized=True, cluster="village_id"),
        terms=Terms(margin=5, cost=1),
        credit="Thornton (2008)",
    ),
}
