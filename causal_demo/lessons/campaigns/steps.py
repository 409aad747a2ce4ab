"""The campaigns lesson, for an audience that guesses first."""

from causal_demo.lessons.campaigns.models import figures
from causal_demo.lessons.campaigns.sentences import CLOSE, NEARLY_ALL, dollars, verdict
from causal_demo.lessons.campaigns.settings import MESSES, PRESETS, CampaignSettings
from causal_demo.lessons.steps import Answer, Question, Slide, Steps, band
from causal_demo.words import money, percent


def situation(settings: CampaignSettings) -> Slide:
    both = percent(figures(settings)["got_both"])
    return Slide(
        "Two teams claim the same sale",
        (
            f"Teams A and B send campaigns to the same {settings.rows:,} users. In a round, "
            f"{both} get both.",
            "Team A compares those who got its campaign with those it left out.",
            _claim(settings),
        ),
    )


def question(settings: CampaignSettings) -> Question:
    return Question(
        "What does campaign A really add?",
        ("More than it claims", f"What it claims, within {money(CLOSE, 2)}", "Less than it claims"),
        f"{_claim(settings)} What would A for everybody really add, against A for nobody?",
    )


def answer(settings: CampaignSettings) -> Answer:
    found = figures(settings)
    right = band(found["true_effect"] - found["claimed"], CLOSE)
    title = f"Campaign A really adds {dollars(found['true_effect'])} a user"
    return Answer((right,), title, verdict(settings, found))


def explanation(settings: CampaignSettings) -> Slide:
    found, messes = figures(settings), sum(getattr(settings, mess) for mess in MESSES)
    who = "" if found["compared"] >= NEARLY_ALL else ", for those who have a match"
    limit = "That works only if all that guided the teams is on record"
    return Slide(
        "Compare like with like",
        (
            f"Of {len(MESSES)} common flaws, team A’s test has **{messes or 'none'}**.",
            "A model compares users with the same history and the same campaign B. It finds "
            f"**{dollars(found['estimate'])}**{who}.",
            f"{limit}. Here {'it is not' if settings.unrecorded else 'it is'}.",
        ),
    )


def _claim(settings: CampaignSettings) -> str:
    return f"Team A claims **{dollars(figures(settings)['claimed'])}** in extra spend per user."


STEPS = Steps(
    "campaigns",
    CampaignSettings(),
    PRESETS,
    situation,
    question,
    answer,
    explanation,
    sliders=("share", "unlike_control", "contaminated", "unrecorded", "hard_rule"),
)
