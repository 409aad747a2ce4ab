from causal_demo.methods.power import SMALLEST_GROUP, chance_of_detecting
from causal_demo.tools.plan_a_test import PLAN, models, sentences
from tests.claims import Reader, Screen, number_in, quick_or_thorough, same, worlds_to_read

READER = Reader()
form = READER.form
LIFT = r"a lift of # \(# to #(?:, which is everyone)?\)"
TIME = "# (day|week|year)s?"
DAYS = {"day": 1, "week": 7, "year": 365}


def screen_of(plan):
    found = PLAN.figures(plan)
    reach, price = (PLAN.view().headline(plan, found)[place] for place in (1, 3))
    return Screen(
        plan=plan,
        **found,
        reach=float("inf") if reach.value == "None" else number_in(reach.value),
        lift=float(f"{100 * plan.lift:.3g}"),
        saves=price.label == "Loss avoided",
    )


def is_about(written, amount):
    """Money is whole from 100 up, and has at least one digit below a cent."""
    return same(written, abs(amount), 0.501 if abs(amount) >= 100 else 0.00501)


def lasts(count, unit, days):
    return same(count * DAYS[unit], days, max(DAYS[unit] / 2 * (unit != "year"), 0.05 * days))


def chance(s, held_out):
    return chance_of_detecting(s.plan.design, s.plan.lift, held_out, s.plan.customers - held_out)


def is_asked(s, lift, start, end):
    return lift == s.lift and start < end


@form(
    f"This audience is too small for {LIFT}. No split of # customers detects it # of the time. "
    "That takes #, split evenly. Find more customers, or test a bolder change."
)
def _(s, lift, start, end, customers, power, needed):
    is_short = needed > customers == s.plan.customers and s.reach >= s.lift
    return is_asked(s, lift, start, end) and is_short and chance(s, customers // 2) < power / 100


@form(
    "This audience is too small for any test. With under # in a group, these figures are rough. "
    f"To detect {LIFT} takes # customers, split evenly."
)
def _(s, fewest, lift, start, end, needed):
    return is_asked(s, lift, start, end) and s.held_out < fewest and needed > s.plan.customers


@form("This holdout is (too small|too large|large enough).")
def _(s, size):
    if size == "large enough":
        return s.chance >= s.plan.power and (
            s.reach <= s.lift or s.lift > 100 * s.plan.design.largest_lift
        )
    return s.reach >= s.lift and (s.held_out < s.holdout_needed) == (size == "too small")


@form(f"Its chance of detecting {LIFT} is (under |over |just under )?#.")
def _(s, lift, start, end, how, said):
    off = 100 * s.chance - said
    is_so = same(off, 0, 0.501) if how is None else (off > 0) == (how == "over ")
    return is_asked(s, lift, start, end) and is_so


@form(
    r"(?:To reach [\d%]+, hold out|As few as) # \(#\)(?: would do)?, (?:forgoing #|saving #, "
    "since at this lift a contact loses money|at no cost)."
)
def _(s, held_out, share, forgone, saved):
    price = held_out * s.plan.gain_per_contact
    is_priced = is_about(forgone or saved or 0, price) and (saved is not None) == (price < 0)
    is_enough = chance(s, held_out) >= s.plan.power
    return is_priced and is_enough and share / 100 * s.plan.customers >= held_out - 1e-6


@form("The holdout is free. At this lift a contact earns exactly what it costs.")
def _(s):
    return s.forgone_profit == 0


@form(
    "The holdout saves money. At this lift each contact loses #, so holding out # saves #. "
    "Only a larger lift or a cheaper contact could pay.",
)
def _(s, each, held_out, total):
    is_sized = is_about(each, s.forgone_profit / held_out) and is_about(total, s.forgone_profit)
    return s.saves and is_sized


@form("If the lift is real, each contact earns #, so holding out # forgoes #.")
def _(s, each, held_out, total):
    is_sized = is_about(each, s.forgone_profit / held_out) and is_about(total, s.forgone_profit)
    return not s.saves and is_sized


@form("If the campaign does nothing, it saves #, and the other contacts waste #.")
def _(s, saved, wasted):
    return is_about(saved, s.held_out * s.plan.cost) and is_about(wasted, s.contacted * s.plan.cost)


@form("From # to #, an even split needs # in each group.")
def _(s, start, end, each):
    power = chance_of_detecting(s.plan.design, s.plan.lift, each, each)
    return start < end and power >= s.plan.power - 1e-9


@form("You have # in each.")
def _(s, each):
    return each == s.held_out == s.contacted


@form("With # held out it takes # in all. You have #.")
def _(s, share, needed, customers):
    is_share = same(share / (100 * s.held_out / customers), 1, 0.051)
    return is_share and (needed <= customers) == is_sufficient(s)


def is_sufficient(s):
    return s.chance >= s.plan.power and min(s.held_out, s.contacted) >= SMALLEST_GROUP


@form(f"Everyone has entered after {TIME}, and the last sales are in after {TIME}.")
def _(s, entry, entry_unit, end, end_unit):
    return lasts(entry, entry_unit, s.days - s.plan.wait) and lasts(end, end_unit, s.days)


@form(
    "The audience runs out too soon: this split needs # customers, which at this pace would take "
    f"{TIME}."
)
def _(s, needed, *time):
    is_short = needed > s.plan.customers and not is_sufficient(s)
    return is_short and lasts(*time, models.days_for(s.plan, needed))


@form(f"A test of the first # would be enough, and take {TIME}.")
def _(s, needed, *time):
    is_enough = needed <= s.plan.customers and is_sufficient(s)
    return is_enough and lasts(*time, models.days_for(s.plan, needed))


@form(
    "The (simulation agrees with the formula|groups hold too few sales for the formula to be "
    "exact). Of # tests, # detect the lift; the formula says #. With no lift, # raise a false "
    "alarm; you allowed #."
)
def _(s, claim, _, detected, formula, false, allowed):
    gap = max(abs(detected - formula), abs(false - allowed))
    return same(formula, 100 * s.chance, 0.0501) and (
        gap <= 3.1 if "agrees" in claim else gap >= 2.9
    )


@quick_or_thorough
def test_the_verdict_and_the_tabs_are_true_of_their_figures(effort):
    tabs = (sentences.cost_verdict, sentences.size_verdict, sentences.duration_verdict)
    for plan in worlds_to_read(PLAN.defaults, PLAN.presets, 100 * effort):
        screen, found = screen_of(plan), PLAN.figures(plan)
        for say in (PLAN.verdict, *tabs):
            READER.check(say(plan, found), screen)


@quick_or_thorough
def test_the_rehearsal_is_true_of_its_counts(effort):
    for plan in worlds_to_read(PLAN.defaults, PLAN.presets, 10 * effort)[-10 * effort :]:
        READER.check(sentences.rehearsal_verdict(plan, PLAN.figures(plan)), screen_of(plan))
