"""The lesson behind one slider, for the home page."""

from causal_demo.charts.frame import Figure, Frame
from causal_demo.lessons.seeing_vs_doing.charts import home_picture
from causal_demo.lessons.seeing_vs_doing.models import figures
from causal_demo.lessons.seeing_vs_doing.sentences import dollars, trend_verdict
from causal_demo.lessons.seeing_vs_doing.settings import HomeSettings


def teaser(home: HomeSettings, _: HomeSettings) -> Frame:
    settings = home.in_the_lesson()
    found = figures(settings)
    per = "in sales per $1,000 of marketing"
    causal = dollars(found["adjusted_slope"])
    headline = [
        Figure("The forecast says", "prediction", dollars(found["pdp_slope"]), per),
        Figure("What really happens", "truth", dollars(found["true_effect"]), per),
        Figure("A causal method finds", "causal", causal, "from the very same stores"),
    ]
    return Frame([home_picture(settings)], trend_verdict(settings, found), headline)
