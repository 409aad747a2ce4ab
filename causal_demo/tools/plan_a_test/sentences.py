"""What the test planner says about its figures."""

from math import ceil, floor, isfinite, log10

from causal_demo.lessons.lesson import Figures
from causal_demo.methods.power import SMALLEST_GROUP
from causal_demo.tools.plan_a_test.models import REHEARSALS, days_for, rehearsed_shares
from causal_demo.tools.plan_a_test.settings import PlanSettings
from causal_demo.words import CURRENCIES, counted, money, number, percent

# Simulated and calculated chances that are this close lead to the same plan.
AGREEMENT = 0.03


def cash(plan: PlanSettings, value: float) -> str:
    decimals = 0 if abs(value) >= 100 or not value else max(2, _decimals(abs(value), 1))
    return money(value, decimals, currency=plan.currency)


def brief(value: float) -> str:
    """Short enough for a headline on a phone."""
    for size, suffix in ((1e12, "tn"), (1e9, "bn"), (1e6, "M")):
        if value >= size:
            return f"{round(value / size, _decimals(value / size, 3)):,g}{suffix}"
    return number(value)


def brief_cash(plan: PlanSettings, value: float) -> str:
    return CURRENCIES[plan.currency] + brief(value) if value >= 100 else cash(plan, value)


def share(value: float, digits: int = 2) -> str:
    """A share to a few significant digits: 0.25%, 2.2%, 28%."""
    return f"{round(100 * value, _decimals(100 * value, digits)):,g}%"


def chance(value: float, wanted: float) -> str:
    if value < 0.01 or value >= 0.995:
        return "under 1%" if value < 0.01 else "over 99%"
    only_seems_enough = value < wanted and percent(value) == percent(wanted)
    return f"just under {percent(wanted)}" if only_seems_enough else percent(value)


def duration(days: float) -> str:
    if days < 100:
        return counted(round(days), "day")
    if days < 365:
        return counted(round(days / 7), "week")
    return f"{number(days / 365, _decimals(days / 365, 2))} years"


def change(plan: PlanSettings, lift: float) -> str:
    """A lift in the outcome's own units, with the digits that tell its two ends apart."""
    ends = plan.design.base, plan.design.lifted(lift)
    if plan.is_rate:
        decimals = max(_decimals(100 * (ends[1] - ends[0]), 1), _decimals(100 * ends[0], 2))
        return " to ".join(percent(end, decimals) for end in ends)
    decimals = _decimals(ends[1] - ends[0], 2)
    decimals = max(2, _decimals(ends[1] - ends[0], 1)) if decimals else 0
    return " to ".join(money(end, decimals, currency=plan.currency) for end in ends)


def verdict(plan: PlanSettings, found: Figures) -> str:
    ceiling = ", which is everyone" if plan.lift > plan.design.largest_lift else ""
    asked = f"a lift of {share(plan.lift, 3)} ({change(plan, plan.lift)}{ceiling})"
    needed = found["holdout_needed"]
    if plan.customers < 2 * SMALLEST_GROUP:
        return (
            f"**This audience is too small for any test.** With under {SMALLEST_GROUP} in a group, "
            f"these figures are rough. To detect {asked} takes "
            f"{2 * found['needed_per_arm']:,.0f} customers, split evenly."
        )
    if not isfinite(needed):
        return (
            f"**This audience is too small for {asked}.** No split of {plan.customers:,} customers "
            f"detects it {percent(plan.power)} of the time. That takes "
            f"{2 * found['needed_per_arm']:,.0f}, split evenly. "
            "Find more customers, or test a bolder change."
        )
    # Rounded up, so that typing the share in gives a holdout that is large enough.
    scale = 10 ** _decimals(needed / plan.customers, 3)
    fewest = f"{needed:,.0f} ({share(ceil(scale * needed / plan.customers) / scale, 3)})"
    detects = f"Its chance of detecting {asked} is {chance(found['chance'], plan.power)}."
    if found["chance"] < plan.power:
        fault = "small" if found["held_out"] < needed else "large"
        return (
            f"**This holdout is too {fault}.** {detects} To reach {percent(plan.power)}, "
            f"hold out {fewest}, {_price(plan, needed)}."
        )
    spare = f" As few as {fewest} would do, {_price(plan, needed)}."
    has_spare = needed < 0.95 * found["held_out"]
    return f"**This holdout is large enough.** {detects}{spare if has_spare else ''}"


def cost_verdict(plan: PlanSettings, found: Figures) -> str:
    gain, total = plan.gain_per_contact, cash(plan, abs(found["forgone_profit"]))
    holding = f"holding out {found['held_out']:,.0f}"
    if gain == 0:
        return "**The holdout is free.** At this lift a contact earns exactly what it costs."
    if gain < 0:
        return (
            f"**The holdout saves money.** At this lift each contact loses {cash(plan, -gain)}, "
            f"so {holding} saves {total}. Only a larger lift or a cheaper contact could pay."
        )
    saving = (
        f" If the campaign does nothing, it saves {cash(plan, found['held_out'] * plan.cost)}, and "
        f"the other contacts waste {cash(plan, found['contacted'] * plan.cost)}."
    )
    return (
        f"If the lift is real, each contact earns {cash(plan, gain)}, so {holding} "
        f"**forgoes {total}**.{saving if plan.cost else ''}"
    )


def size_verdict(plan: PlanSettings, found: Figures) -> str:
    even = (
        f"From {change(plan, plan.lift)}, an even split needs "
        f"**{found['needed_per_arm']:,.0f} in each group**."
    )
    if found["held_out"] == found["contacted"]:
        return f"{even} You have {found['held_out']:,.0f} in each."
    return (
        f"{even} With {share(found['held_out'] / plan.customers)} held out it takes "
        f"{found['customers_needed']:,.0f} in all. You have {plan.customers:,}."
    )


def duration_verdict(plan: PlanSettings, found: Figures) -> str:
    needed, days = found["customers_needed"], days_for(plan, found["customers_needed"])
    whole = (
        f"Everyone has entered after {duration(found['days'] - plan.wait)}, and the last sales "
        f"are in after **{duration(found['days'])}**."
    )
    if needed > plan.customers:
        return (
            f"{whole} The audience runs out too soon: this split needs {needed:,.0f} customers, "
            f"which at this pace would take {duration(days)}."
        )
    shorter = f" A test of the first {needed:,.0f} would be enough, and take {duration(days)}."
    return whole + (shorter if duration(days) != duration(found["days"]) else "")


def rehearsal_verdict(plan: PlanSettings, found: Figures) -> str:
    detected, false = rehearsed_shares(plan)
    counts = (
        f"Of {REHEARSALS:,} tests, {percent(detected, 1)} detect the lift; the formula says "
        f"{percent(found['chance'], 1)}. With no lift, {percent(false, 1)} raise a false alarm; "
        f"you allowed {percent(plan.alpha)}."
    )
    if max(abs(detected - found["chance"]), abs(false - plan.alpha)) <= AGREEMENT:
        return f"**The simulation agrees with the formula.** {counts}"
    return f"**The groups hold too few sales for the formula to be exact.** {counts}"


def holdout_note(plan: PlanSettings, found: Figures) -> str:
    if plan.customers < 2 * SMALLEST_GROUP:
        return "half, as the list is so short"
    if plan.customers * plan.holdout < SMALLEST_GROUP:
        return "the fewest that will do for any test"
    return f"{found['contacted']:,.0f} are contacted"


def _price(plan: PlanSettings, held_out: float) -> str:
    forgone = held_out * plan.gain_per_contact
    if forgone < 0:
        return f"saving {cash(plan, -forgone)}, since at this lift a contact loses money"
    return f"forgoing {cash(plan, forgone)}" if forgone else "at no cost"


def _decimals(size: float, digits: int) -> int:
    # The nudge keeps 0.09999999 from counting as smaller than 0.1.
    return max(digits - 1 - floor(log10(size) + 1e-9), 0)
