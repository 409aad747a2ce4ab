"""What the hidden-confounder lesson says about its figures."""

import pandas as pd

from causal_demo.lessons.hidden_confounder.models import NEW_ITEMS
from causal_demo.lessons.hidden_confounder.remedies import Scoreboard
from causal_demo.lessons.hidden_confounder.settings import HiddenSettings
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.luck import EVIDENCE, Gap, bias_or_noise
from causal_demo.words import listed, money, number, percent, shown_gap

# The page rounds profits to tens of dollars, and gains per item to cents.
NEGLIGIBLE_PROFIT = 5
NEGLIGIBLE_BIAS = 0.005
MOST = 0.8
LITTLE = 0.25
# A fall in R² that is worth a mention.
FALL = 0.05
_REMEDIES = {
    "doubly_robust": "a doubly robust model",
    "bound": "the worst-case rule",
    "proxy": "the rating",
    "pilot": "the pilot",
    "nudge": "the nudge",
    "measured": "a record of condition",
}


def dollars(profit: float, *, signed: bool = True) -> str:
    return money(profit, -1, signed=signed)


def is_nothing(figures: Figures) -> bool:
    """Whether the delivered profit is within noise of zero, and little of the promise or prize."""
    delivered = round(figures["delivered"], -1)
    is_noise = abs(delivered) < EVIDENCE * figures["delivered_noise"]
    is_little = delivered <= LITTLE * round(figures["promised"], -1)
    return delivered == 0 or (is_noise and is_little and delivered < figures["best_possible"] / 2)


def is_biased(settings: HiddenSettings) -> bool:
    return abs(settings.world.bias) > NEGLIGIBLE_BIAS


def is_misled(settings: HiddenSettings, figures: Figures) -> bool:
    """Whether condition, more than noise, parts the promise from the profit.

    Where there is next to no promise, the gap is that between the chart's lines.
    """
    bias, photos = settings.world.bias, figures["share_treated"] * NEW_ITEMS
    gap = Gap.between(figures["promised"], figures["delivered"], -1, bias=bias * photos)
    if not gap.bias and not gap.shown:
        gap = Gap.between(figures["bias"], 0, 2, bias=bias)
    return is_biased(settings) and gap.is_bias


def verdict(settings: HiddenSettings, figures: Figures) -> str:
    return f"**{_outcome(figures)}** {_cause(settings, figures)}"


def _outcome(figures: Figures) -> str:
    delivered, best = figures["delivered"], figures["best_possible"]
    if figures["share_treated"] == 0:
        if best < NEGLIGIBLE_PROFIT:
            return "The model orders no photos, and at this cost there is nothing to miss."
        return f"The model orders no photos, and misses {dollars(best, signed=False)}."
    came = f"{'delivers' if delivered > 0 else 'loses'} {dollars(abs(delivered), signed=False)}"
    if is_nothing(figures):
        came = "delivers nothing but noise" if round(delivered, -1) else "delivers nothing"
    return f"The model promises {dollars(figures['promised'], signed=False)} and {came}."


def _cause(settings: HiddenSettings, figures: Figures) -> str:
    bias = settings.world.bias
    noise = "noise and the trees’ rough steps" if settings.model == "boosted" else "noise"
    also = " Being flat, it sees all items alike." if settings.model == "linear" else ""
    if is_misled(settings, figures):
        kind, blame = ("mint", "credits") if bias > 0 else ("worn", "blames")
        chose = (
            f"photographed only {kind} items"
            if abs(settings.confounding) == 1
            else f"favoured {kind} items for photos"
        )
        return (
            f"Staff {chose}, and condition is not in the data. So the model {blame} each photo "
            f"for {money(abs(bias), 2)} that is due to condition.{also}"
        )
    if is_biased(settings):
        return (
            f"Condition shifts a photo’s predicted gain by {money(bias, 2, signed=True)}, but "
            f"here that is lost in the {noise}.{also}"
        )
    if settings.model == "linear":
        return (
            "Nothing hidden misleads it here. But a flat model gives every item the same gain, "
            "so it cannot pick the ones that a photo helps."
        )
    why = (
        "Condition barely moves the price"
        if settings.hidden_effect < abs(settings.confounding)
        else "Staff chose as if by lottery"
    )
    return f"{why}, so nothing hidden misleads the model. Any gap is {noise}."


def delivered_note(figures: Figures) -> str:
    if figures["share_treated"] == 0:
        return "no photos, no change"
    if is_nothing(figures):
        return "nothing, give or take noise"
    return "what those photos earn"


def share_of_items(figures: Figures) -> str:
    share = figures["share_treated"]
    return "under 1%" if 0 < share < 0.01 else percent(share)


def promised_note(figures: Figures) -> str:
    return f"from photos of {share_of_items(figures)} of items"


def forecast_verdict(past: float, nobody: float, everybody: float) -> str:
    """Given the model's R² on past items and in both new worlds."""
    scores = (
        f"R² is {number(past, 2)} on past items, {number(nobody, 2)} if you order no photos, and "
        f"{number(everybody, 2)} if you order one for every item."
    )
    falls = [shown_gap(past, score, 2) >= FALL for score in (nobody, everybody)]
    if not any(falls):
        return f"**Here the score holds up when you act.** {scores}"
    if all(falls):
        return f"**The score falls as soon as you act.** {scores}"
    return f"**The score falls if you order {'no' if falls[0] else 'all the'} photos.** {scores}"


def growth_verdict(settings: HiddenSettings, sweep: pd.DataFrame) -> str:
    none, full = sweep.iloc[len(sweep) // 2], sweep.iloc[-1]
    if full["r2"] - none["r2"] < 0.01:
        return (
            f"**The score hardly moves**, because condition is worth only "
            f"{money(settings.hidden_effect, 2)}. That also caps the error in a photo’s gain."
        )
    return (
        f"**The worse the advice, the better the score.** As confounding goes from 0 to 1, R² "
        f"rises from {number(none['r2'], 2)} to {number(full['r2'], 2)}, and the error in a "
        f"photo’s gain from {money(abs(none['bias']), 2)} to {money(full['bias'], 2)}."
    )


def remedy_names(settings: HiddenSettings) -> dict[str, str]:
    return {
        "model": "The model as it is",
        "doubly_robust": "A doubly robust model",
        "bound": "Allow for the worst case",
        "proxy": "Add the seller’s rating",
        "pilot": f"Run a pilot on {settings.pilot_size:,} items",
        "nudge": "Nudge staff at random",
        "measured": "Record the condition",
        "best_possible": "Best possible",
    }


def remedies_verdict(settings: HiddenSettings, board: Scoreboard) -> str:
    earned = {name: round(made.delivered, -1) for name, made in board.items() if made}
    best = earned["best_possible"]
    if best < NEGLIGIBLE_PROFIT:
        return "**At this cost photos hardly ever pay.** The most a remedy can do is stop a loss."
    if earned["model"] >= MOST * best:
        return "**Here there is little to fix.** The model already earns most of what is possible."
    winners = [words for name, words in _REMEDIES.items() if earned.get(name, 0) >= MOST * best]
    lead = f"**No remedy recovers {percent(MOST)} of the possible profit here.**"
    if winners:
        remedies = listed(winners, "or")
        lead = f"**At least {percent(MOST)} of the possible profit comes back** with {remedies}."
    if _REMEDIES["doubly_robust"] in winners:
        lead += " So here a better model is enough."
    if board["measured"] is None:
        lead += " Recording condition is no help, as no two like items were treated differently."
    if board["nudge"] is None:
        lead += " The nudge is followed too seldom to give an answer."
    return lead


def luck_verdict(worlds: pd.DataFrame) -> str:
    if worlds["share_treated"].max() == 0:
        missed = worlds["best_possible"].mean()
        cost = f"misses {dollars(missed, signed=False)} on average"
        if missed < NEGLIGIBLE_PROFIT:
            cost = "at this cost there is nothing to miss"
        return f"**The model orders no photos in any of these worlds**, and {cost}."
    gaps = (worlds["promised"] - worlds["delivered"]).to_numpy()
    return bias_or_noise("The promise", gaps, lambda size: dollars(size, signed=False))
