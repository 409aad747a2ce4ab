"""What the uplift lesson says about its figures."""

from causal_demo.arrays import Floats
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.luck import EVIDENCE
from causal_demo.lessons.uplift import models
from causal_demo.lessons.uplift.settings import UpliftSettings
from causal_demo.simulation.uplift import DO_NOT_DISTURB, EFFECTS, PERSUADABLE, SURE_THING
from causal_demo.words import counted, money, number, percent, shown_gap

# The page rounds to tens of dollars.
NEGLIGIBLE = 5
# A ranking that earns this share of another's profit does about as well.
ABOUT_AS_WELL = 0.8
NAMES = {
    "random": "Random",
    "likely_buyers": "Likely buyers",
    "uplift": "Uplift",
    "best_possible": "Perfect model",
}


def dollars(profit: float, *, signed: bool = True) -> str:
    return money(profit, -1, signed=signed)


def verdict(settings: UpliftSettings, figures: Figures) -> str:
    # Rankings win and lose by their profits as written.
    figures = figures | {name: round(figures[name], -1) for name in models.RANKINGS}
    random, best = figures["random"], figures["best_possible"]
    advice = (
        f"At its best, a perfect model contacts {percent(figures['best_share'])} and earns "
        f"{dollars(figures['profit_at_best_share'], signed=False)}."
    )
    if max(best, figures["profit_at_best_share"]) < NEGLIGIBLE:
        return f"**Contact nobody.** {_why_nobody(settings)}, so no ranking makes a profit."
    if round(models.CUSTOMERS * settings.budget) in (0, models.CUSTOMERS):
        who = "everybody" if settings.budget > 0.5 else "nobody"
        return f"**When you contact {who}, the ranking makes no difference.** {advice}"
    if best <= random:
        why = (
            f"At this budget and margin, even the best one adds less than {money(2 * NEGLIGIBLE)}."
            if settings.clarity
            else "The data says nothing about whom a contact would move, and no model can make up "
            "for that."
        )
        return f"**No ranking can beat a random pick.** {why} {advice}"
    return f"{_contest(settings, figures, advice)} {_survival(settings, figures)}"


def gain_kept(figures: Figures) -> float:
    """The uplift ranking's lead over a random pick, as a share of a perfect model's."""
    return (figures["uplift"] - figures["random"]) / (figures["best_possible"] - figures["random"])


def _contest(settings: UpliftSettings, figures: Figures, advice: str) -> str:
    random, likely, uplift, best = (figures[name] for name in models.RANKINGS)
    if max(likely, uplift) < NEGLIGIBLE:
        return f"**At this budget, neither model makes a profit.** {advice}"
    if max(likely, uplift) < random:
        return "**Here a random pick beats both models.** The test was too small for these clues."
    if gain_kept(figures) < ABOUT_AS_WELL:
        return (
            "**The test was too small for these clues.** Ranking by uplift earns "
            f"{dollars(shown_gap(best, uplift, -1), signed=False)} less than a perfect model."
        )
    if settings.sure_things == settings.do_not_disturb == 0:
        return (
            "**There are no likely buyers to chase.** Nobody in the test bought when left alone, "
            f"so that ranking is a blind pick. Ranking by uplift earns {dollars(uplift)}."
        )
    if likely >= ABOUT_AS_WELL * uplift and likely >= random:
        return _prediction_works(settings, likely, uplift)
    fault = "does worse than picking at random" if likely < random else "leaves money behind"
    return (
        f"**Chasing likely buyers {fault}.** Of its picks, {_picks(settings)}. "
        f"Ranking by uplift earns {dollars(shown_gap(uplift, likely, -1), signed=False)} more."
    )


def _survival(settings: UpliftSettings, figures: Figures) -> str:
    kept = gain_kept(figures)
    share = percent(kept, 1 if 0.99 < kept < 1 or kept < 0.01 else 0) if kept > 0 else "none"
    return (
        f"With this test of {settings.rows:,} customers, the uplift model keeps "
        f"**{share}** of a perfect model’s gain over random."
    )


def _why_nobody(settings: UpliftSettings) -> str:
    if settings.persuadables == 0:
        return "There are no persuadables to win over"
    return (
        f"A contact costs {money(settings.cost, 2)}, and even the most promising 1% do not "
        "bring back more than that"
    )


def _prediction_works(settings: UpliftSettings, likely: float, uplift: float) -> str:
    earns = (
        f"{percent(likely / uplift)} of what the uplift model does"
        if likely < uplift
        else "as much as the uplift model, or more"
    )
    return (
        f"**Here prediction is good enough.** Chasing likely buyers earns {earns}. "
        f"Of its picks, {percent(_pick_shares(settings)[PERSUADABLE])} are persuadable, against "
        f"{percent(settings.persuadables)} of everyone. Only a test could have told you so."
    )


def _pick_shares(settings: UpliftSettings) -> Floats:
    """The mix of types among those picked as likely buyers."""
    counts = models.reached(settings, "likely_buyers", settings.budget)
    return counts / float(counts.sum())


def _picks(settings: UpliftSettings) -> str:
    shares = _pick_shares(settings)
    return (
        f"{percent(shares[SURE_THING])} buy either way, {percent(shares[DO_NOT_DISTURB])} are put "
        f"off and {percent(shares[PERSUADABLE])} are won over"
    )


def tally(settings: UpliftSettings, ranking: str) -> str:
    """What a ranking's picks among the 100 people come to."""
    _, picked = models.hundred_people(settings, ranking)
    net = int(EFFECTS @ picked)
    change = f"{counted(abs(net), 'sale')} {'more' if net > 0 else 'fewer'}" if net else "no change"
    return f"{picked[PERSUADABLE]} won over, {picked[DO_NOT_DISTURB]} put off: **{change}.**"


def points(lift: float) -> str:
    return number(100 * lift, signed=True)


def toy_verdict(size: int) -> str:
    lift = models.toy_lift(size)
    meaning = (
        "With so few people, the contact might do nothing at all."
        if lift.holds(0)
        else "Now the test is large enough to show that the contact helps."
    )
    return (
        f"**A lift of {number(100 * lift.value)} points**, with a 95% interval from "
        f"{points(lift.low)} to {points(lift.high)}. {meaning}"
    )


def q_verdict(settings: UpliftSettings) -> str:
    likely, uplift, best = (
        models.second_test(settings, name).q_coefficient for name in models.RANKINGS[1:]
    )
    if likely is None or uplift is None or best is None:
        return (
            "**There is no Q here.** It needs a buyer in each group, and someone who does not buy."
        )
    return (
        f"**Q is {number(uplift, 2)} for uplift and {number(likely, 2)} for likely buyers.** "
        f"Even the perfect model scores only {number(best, 2)}. To reach 1 takes "
        "hindsight: knowing who went on to buy."
    )


def luck_verdict(leads: Floats) -> str:
    """`leads` is the uplift ranking's profit minus the likely buyers', in each world."""
    lead = float(leads.mean())
    if abs(lead) <= max(NEGLIGIBLE, EVIDENCE * leads.std(ddof=1) / len(leads) ** 0.5):
        return "**Neither model is reliably ahead.** Any gap between them in one world is luck."
    winner = "Uplift beats likely buyers" if lead > 0 else "Likely buyers beat uplift"
    return (
        f"**{winner} in {int((leads * lead > 0).sum())} of {len(leads)} worlds**, by "
        f"{dollars(abs(lead), signed=False)} on average. That is not luck."
    )
