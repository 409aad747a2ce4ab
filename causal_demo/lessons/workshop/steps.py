"""The workshop's words."""

from math import isclose

from causal_demo.lessons.steps import WORKSHOP, Answer, Question, Sequel, Slide, Steps
from causal_demo.lessons.uplift.steps import FILLED, report
from causal_demo.lessons.workshop.policies import Policy, policies
from causal_demo.lessons.workshop.settings import HOSTS_NUMBERS, WorkshopSettings
from causal_demo.words import percent


def situation(settings: WorkshopSettings) -> Slide:
    return Slide(
        "We have one campaign to plan",
        (
            f"We have **{settings.customers:,}** customers. A sale earns "
            f"**{settings.price(settings.margin)}**, and a contact costs "
            f"**{settings.price(settings.cost)}**.",
            "From a simulated past test, one model finds the likeliest to buy. Another finds the "
            "easiest to sway.",
            report(settings.lesson),
        ),
    )


def question(settings: WorkshopSettings) -> Question:
    share = percent(settings.budget)
    return Question(
        "Whom do we contact?",
        ("Everybody", f"The {share} likeliest to buy", f"The {share} easiest to sway", "Nobody"),
        "Each policy has a champion, who promises extra profit. Which one will deliver the most?",
        tuple(f"Promises {settings.total(policy.promised)}" for policy in policies(settings)),
    )


def answer(settings: WorkshopSettings) -> Answer:
    options = policies(settings)
    most = max(policy.delivered for policy in options)
    right = tuple(place for place, p in enumerate(options) if isclose(p.delivered, most))
    best = options[right[-1]]
    title = f"“{best.name}” delivers most: {settings.total(most)}"
    if most == 0:
        title = "No campaign beats contacting nobody"
    notes = tuple(
        f"Promised {settings.total(p.promised)}, delivered {settings.total(p.delivered)}"
        for p in options
    )
    return Answer(right, title, _verdict(settings, options, best), notes)


def explanation(settings: WorkshopSettings) -> Slide:
    likeliest = policies(settings)[1]
    return Slide(
        "Count only the sales that a contact adds",
        (
            FILLED,
            f"Their champion promised {settings.total(likeliest.promised)}, counting sales that "
            f"would have come anyway, and delivered **{settings.total(likeliest.delivered)}**.",
            "Only a **holdout** can tell: customers left alone, by lottery.",
        ),
    )


def _verdict(settings: WorkshopSettings, options: list[Policy], best: Policy) -> str:
    loudest = max(options, key=lambda policy: policy.promised)
    if loudest.promised <= 0 and best.delivered == 0:
        return (
            f"**Contact nobody.** At {settings.price(settings.cost)} a contact, no campaign even "
            "promises a profit."
        )
    record = (
        f"“{loudest.name}” promised {settings.total(loudest.promised)} and delivered "
        f"{settings.total(loudest.delivered)}."
    )
    if isclose(loudest.delivered, best.delivered):
        return f"**Here the biggest promise is also the best policy.** {record}"
    return (
        f"**The biggest promise is not the best policy.** {record} “{best.name}” delivered "
        f"{settings.total(best.delivered)}."
    )


STEPS = Steps(
    WORKSHOP,
    WorkshopSettings(),
    {},
    situation,
    question,
    answer,
    explanation,
    sliders=("budget", "alignment", "clarity", "margin", "cost"),
    setup=HOSTS_NUMBERS,
    sequel=lambda settings: Sequel("What would a holdout cost us?", "plan-a-test", settings.plan),
)
