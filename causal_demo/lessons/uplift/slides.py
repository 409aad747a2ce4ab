"""The uplift lesson, for an audience that guesses first."""

from causal_demo.arrays import Floats
from causal_demo.charts.chart import Axis, Chart
from causal_demo.charts.lines import Line, Marker, line_chart
from causal_demo.lessons.slides import Answer, Ballot, Slide, Steps, band
from causal_demo.lessons.uplift import models
from causal_demo.lessons.uplift.charts import CONTACTED, main_picture, people
from causal_demo.lessons.uplift.models import CUSTOMERS, SHARES
from causal_demo.lessons.uplift.sentences import dollars, tally, verdict
from causal_demo.lessons.uplift.settings import PRESETS, UpliftSettings
from causal_demo.simulation.uplift import BUYS
from causal_demo.words import money, percent, shown_gap

BUYING = Axis("Share of those contacted who buy", 0, 1.1, ".0%")

# A gap in profit of up to this many dollars counts as none.
SMALL = 500
FILLED = "Of these 100 customers, the filled ones are the likeliest to buy."


def buying_rate(settings: UpliftSettings, ranking: str, shares: Floats | float) -> Floats:
    """What a campaign report shows: the share of those contacted who go on to buy."""
    counts = models.reached(settings, ranking, shares)
    rate: Floats = BUYS[:, 1] @ counts / counts.sum(axis=0).clip(min=1)
    return rate


def report(settings: UpliftSettings) -> str:
    if round(CUSTOMERS * settings.budget) == 0:
        return "With this budget, nobody is contacted."
    likely, random = (
        percent(float(buying_rate(settings, ranking, settings.budget)))
        for ranking in ("likely_buyers", "random")
    )
    return f"After a contact, **{likely}** of the likeliest buy, against {random} of a random pick."


def situation(settings: UpliftSettings) -> Slide:
    return Slide(
        "Whom should the campaign contact?",
        (
            f"We can contact {percent(settings.budget)} of {CUSTOMERS:,} customers. A contact "
            f"costs {money(settings.cost, 2)}, and a sale earns {money(settings.margin)}.",
            "A model ranks the customers by how likely they are to buy.",
            report(settings),
        ),
    )


def question(settings: UpliftSettings) -> Ballot:
    return Ballot(
        "Do the likeliest buyers earn more than a random pick?",
        ("Yes, more", f"The same, within {money(SMALL)}", "No, less"),
        f"{report(settings)} Which campaign adds more profit?",
    )


def answer(settings: UpliftSettings) -> Answer:
    found = models.figures(settings)
    gap = shown_gap(found["likely_buyers"], found["random"], -1)
    right, size = band(gap, SMALL), dollars(abs(gap), signed=False)
    against = (f"{size} more than", "about as much as", f"{size} less than")[right]
    return Answer(
        (right,), f"The likeliest buyers earn {against} a random pick", verdict(settings, found)
    )


def explanation(settings: UpliftSettings) -> Slide:
    return Slide(
        "Only a changed mind earns money",
        (
            FILLED,
            f"Contacting them leaves {tally(settings, 'likely_buyers')}",
            "A test with a lottery learns whom a contact moves (the **uplift**). Contacting those "
            f"leaves {tally(settings, 'uplift')}",
        ),
    )


def campaign_report(settings: UpliftSettings) -> Chart:
    shares = SHARES[1:]
    likely, random = (buying_rate(settings, name, shares) for name in ("likely_buyers", "random"))
    lines = [
        Line("Random pick", "baseline", shares, random, label_at=0.6, label_below=True),
        Line("Likeliest to buy", "prediction", shares, likely, label_at=0.5),
    ]
    description = "How many buy after a contact, among the likeliest buyers and in a random pick."
    return line_chart(
        lines, CONTACTED, BUYING, description, marker=Marker(settings.budget, "Budget")
    )


STEPS = Steps(
    "uplift",
    UpliftSettings(),
    PRESETS,
    situation,
    question,
    answer,
    explanation,
    pictures={
        "situation": campaign_report,
        "reveal": main_picture,
        "explanation": lambda settings: people(settings, "likely_buyers"),
    },
    sliders=("budget", "cost", "alignment"),
)
