"""The workshop's picture at each step."""

from causal_demo.charts.chart import Axis, Chart
from causal_demo.charts.palette import Role
from causal_demo.charts.rows import Bar, bar_chart
from causal_demo.charts.steps import Pictures
from causal_demo.charts.steps.uplift import campaign_report
from causal_demo.charts.uplift import people
from causal_demo.lessons.workshop.policies import policies
from causal_demo.lessons.workshop.settings import WorkshopSettings
from causal_demo.words import CURRENCIES, percent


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
    axis = Axis(f"Amount, in {CURRENCIES[settings.currency]}", 0, max(amounts.values()), "~s")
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
    """A range that follows the host's numbers alone, so that it gives nothing away."""
    sales, costs = settings.customers * settings.margin, settings.customers * settings.cost
    title = f"Extra profit over contacting nobody, in {CURRENCIES[settings.currency]}"
    return Axis(title, -0.1 * sales - costs, 0.55 * sales, "~s")


PICTURES: Pictures = {
    "setup": stakes,
    "situation": lambda settings: campaign_report(settings.lesson),
    "question": promises,
    "reveal": promised_against_delivered,
    "explanation": lambda settings: people(settings.lesson, "likely_buyers"),
}
