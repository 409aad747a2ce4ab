"""The campaigns lesson's picture at each step."""

from causal_demo.charts.campaigns import LEVELS, graph, main_picture
from causal_demo.charts.chart import Chart
from causal_demo.charts.rows import Bar, bar_chart
from causal_demo.charts.steps import Pictures
from causal_demo.lessons.campaigns.models import Company, figures, reported_spend
from causal_demo.lessons.campaigns.sentences import dollars
from causal_demo.lessons.campaigns.settings import CampaignSettings
from causal_demo.words import money


def report(settings: CampaignSettings) -> Chart:
    control, recipients = reported_spend(settings.pick(Company))
    claimed = figures(settings)["claimed"]
    bars = [
        Bar("Got campaign A", "baseline", recipients, money(recipients)),
        Bar("Team A’s control", "baseline", control, money(control)),
        Bar("The gap, which team A claims", "prediction", claimed, dollars(claimed)),
    ]
    return bar_chart(bars, LEVELS["spend"], "Team A's report on its campaign.", row_height=100)


PICTURES: Pictures = {
    "situation": report,
    # The question is about A for everybody, so that is where the chart is read.
    "reveal": lambda settings: main_picture(settings.changed({"share": 1})),
    "explanation": graph,
    "explore": main_picture,
}
