"""The uplift lesson's picture at each step."""

from causal_demo.charts.chart import Axis, Chart
from causal_demo.charts.lines import Line, Marker, line_chart
from causal_demo.charts.steps import Pictures
from causal_demo.charts.uplift import CONTACTED, main_picture, people
from causal_demo.lessons.uplift.models import SHARES
from causal_demo.lessons.uplift.settings import UpliftSettings
from causal_demo.lessons.uplift.steps import buying_rate

BUYING = Axis("Share of those contacted who buy", 0, 1.1, ".0%")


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


PICTURES: Pictures = {
    "situation": campaign_report,
    "reveal": main_picture,
    "explanation": lambda settings: people(settings, "likely_buyers"),
}
