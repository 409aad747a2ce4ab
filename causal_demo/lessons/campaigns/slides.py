"""The campaigns lesson, for an audience that guesses first."""

from causal_demo.charts.chart import Chart
from causal_demo.charts.rows import Bar, bar_chart
from causal_demo.lessons.campaigns.charts import LEVELS, graph, main_picture
from causal_demo.lessons.campaigns.models import Company, figures, reported_spend
from causal_demo.lessons.campaigns.sentences import CLOSE, dollars, is_partial, verdict
from causal_demo.lessons.campaigns.settings import PRESETS, CampaignSettings
from causal_demo.lessons.slides import Answer, Ballot, Slide, Steps, band
from causal_demo.words import listed, money, percent, shown_gap


def situation(settings: CampaignSettings) -> Slide:
    both = percent(figures(settings)["got_both"])
    return Slide(
        "Two teams claim the same sale",
        (
            f"Team A sends a discount, and team B a newsletter, to a list of {settings.rows:,} "
            f"users. In a round, {both} get both.",
            "Team A compares those who got its discount with those it left out.",
            _claim(settings),
        ),
    )


def question(settings: CampaignSettings) -> Ballot:
    return Ballot(
        "What does campaign A really add?",
        ("More than it claims", f"What it claims, within {money(CLOSE, 2)}", "Less than it claims"),
        f"{_claim(settings)} What would A for everybody really add, against A for nobody?",
    )


def answer(settings: CampaignSettings) -> Answer:
    found = figures(settings)
    right = band(shown_gap(found["true_effect"], found["claimed"], 2), CLOSE)
    effect = found["true_effect"]
    title = f"Campaign A really {'adds' if effect >= 0 else 'loses'} {money(abs(effect), 2)} a user"
    return Answer((right,), title, verdict(settings, found))


def explanation(settings: CampaignSettings) -> Slide:
    found = figures(settings)
    who = ", for those who have a match" if is_partial(found) else ""
    plans = "**guided team A**, so the model is misled"
    if not settings.unrecorded:
        plans = "did not guide team A, so they do no harm"
    return Slide(
        "Compare like with like",
        (
            _differences(settings),
            "Within each month, a model holds history and B fixed (the boxes). It finds "
            f"**{dollars(found['estimate'])}**{who}.",
            f"Users’ plans to buy are not on record. Here they {plans}.",
        ),
    )


def _differences(settings: CampaignSettings) -> str:
    differs = {
        "their **history**": settings.unlike_control or settings.hard_rule,
        "who got **B**": settings.conflicting or settings.contaminated,
        "the **season**": settings.no_control,
    }
    if ways := [words for words, is_so in differs.items() if is_so]:
        return f"Team A’s two groups differ in more than A: in {listed(ways)}."
    return "On the record, team A’s two groups differ only in A."


def _claim(settings: CampaignSettings) -> str:
    return f"Team A claims **{dollars(figures(settings)['claimed'])}** in extra spend per user."


def report(settings: CampaignSettings) -> Chart:
    control, recipients = reported_spend(settings.pick(Company))
    claimed = figures(settings)["claimed"]
    bars = [
        Bar("Got campaign A", "baseline", recipients, money(recipients)),
        Bar("Team A’s control", "baseline", control, money(control)),
        Bar("The gap, which team A claims", "prediction", claimed, dollars(claimed)),
    ]
    return bar_chart(bars, LEVELS["spend"], "Team A's report on its campaign.", row_height=100)


STEPS = Steps(
    "campaigns",
    CampaignSettings(),
    PRESETS,
    situation,
    question,
    answer,
    explanation,
    pictures={
        "situation": report,
        # The question is about A for everybody, so that is where the chart is read.
        "reveal": lambda settings: main_picture(settings.changed({"share": 1})),
        "explanation": graph,
        "explore": main_picture,
    },
    sliders=("share", "unlike_control", "contaminated", "unrecorded", "hard_rule"),
)
