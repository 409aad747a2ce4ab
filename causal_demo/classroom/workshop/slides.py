"""The workshop's words and pictures."""

from math import isclose

from causal_demo.charts.chart import Axis, Chart
from causal_demo.charts.palette import Role
from causal_demo.charts.rows import Bar, bar_chart
from causal_demo.classroom.workshop.policies import Policy, policies
from causal_demo.classroom.workshop.settings import HOSTS_NUMBERS, WorkshopSettings
from causal_demo.lessons.slides import Answer, Ballot, Sequel, Slide, Steps
from causal_demo.lessons.uplift.charts import people
from causal_demo.lessons.uplift.slides import FILLED, campaign_report, report
from causal_demo.words import CURRENCIES, percent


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


def question(settings: WorkshopSettings) -> Ballot:
    share = percent(settings.budget)
    return Ballot(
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


def stakes(settings: WorkshopSettings) -> Chart:
    everybody, targeted = policies(settings)[:2]
    amounts = {
        "Contacting everybody costs": everybody.spent,
        f"Contacting {percent(settings.budget)} of them costs": targeted.spent,
        "One more sale per 10 customers earns": settings.customers * settings.margin / 10,
    }
    bars = [
        Bar(label, "baseline", amount, settings.total(amount, signed=False))
        for label, amount in amounts.items()
    ]
    axis = Axis.fitted(f"Amount, in {CURRENCIES[settings.currency]}", "~s")
    return bar_chart(bars, axis, "What is at stake in the campaign.", row_height=100)


def promises(settings: WorkshopSettings) -> Chart:
    bars = [
        Bar(
            f"{policy.name}: promised",
            "prediction",
            policy.promised,
            settings.total(policy.promised),
        )
        for policy in policies(settings)
    ]
    return bar_chart(
        bars, _profit(settings), "The profit that each policy promises.", row_height=72
    )


def promised_against_delivered(settings: WorkshopSettings) -> Chart:
    roles: dict[str, Role] = {"promised": "prediction", "delivered": "truth"}
    bars = [
        Bar(f"{policy.name}: {kind}", role, amount, settings.total(amount))
        for policy in policies(settings)[:-1]
        for (kind, role), amount in zip(
            roles.items(), (policy.promised, policy.delivered), strict=True
        )
    ]
    return bar_chart(bars, _profit(settings), "Each policy's promised and delivered profit.")


def _profit(settings: WorkshopSettings) -> Axis:
    title = f"Extra profit over contacting nobody, in {CURRENCIES[settings.currency]}"
    return Axis.fitted(title, "~s")


STEPS = Steps(
    "workshop",
    WorkshopSettings(),
    {},
    situation,
    question,
    answer,
    explanation,
    pictures={
        "setup": stakes,
        "situation": lambda settings: campaign_report(settings.lesson),
        "question": promises,
        "reveal": promised_against_delivered,
        "explanation": lambda settings: people(settings.lesson, "likely_buyers"),
    },
    sliders=("budget", "alignment", "clarity", "margin", "cost"),
    setup=HOSTS_NUMBERS,
    sequel=lambda settings: Sequel("What would a holdout cost us?", "plan-a-test", settings.plan),
)
