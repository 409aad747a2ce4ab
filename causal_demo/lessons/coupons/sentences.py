"""What the coupon lesson says about its figures."""

import numpy as np
import pandas as pd

from causal_demo.lessons.coupons import models
from causal_demo.lessons.coupons.helping import Experiment
from causal_demo.lessons.coupons.settings import CouponSettings
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.luck import holds_as_shown, why_missed
from causal_demo.simulation.coupons import COUPONS
from causal_demo.words import counted, listed, money, percent, shown_gap

NAMES = {
    "history": "As in the past",
    "flat": "One coupon for all",
    "band": "Best in each band",
    "own": "Your policy",
    "causal": "Causal model",
    "best_possible": "Best possible",
}


def lead(found: Figures, name: str, over: str = "flat") -> int:
    """One policy's lead over another, in the whole dollars that the page shows."""
    return int(shown_gap(found[name], found[over]))


def share_of_gain(found: Figures, earnings: float) -> float:
    return shown_gap(earnings, found["flat"]) / shown_gap(found["best_possible"], found["flat"])


def verdict(settings: CouponSettings, found: Figures) -> str:
    bands = bands_verdict(settings, found)
    return f"{bands} {own_verdict(found)}" if settings.has_own_policy else bands


def bands_verdict(settings: CouponSettings, found: Figures) -> str:
    gap, causal = lead(found, "band"), lead(found, "causal")
    model = f"The causal model {'gains' if causal >= 0 else 'loses'} {money(abs(causal))}."
    if settings.bands == 1:
        return f"**One band is one coupon for all.** Add bands to start targeting. {model}"
    if gap == 0:
        return f"**The bands earn no more than one coupon for all.** {model}"
    if gap > 0:
        share = percent(share_of_gain(found, found["band"]))
        return (
            f"**Here the bands win {money(gap)} per customer** over one coupon for all, which is "
            f"{share} of the possible gain. {model}"
        )
    if settings.predictor == "perfect":
        reason = "Bands of the outcome itself hide what a coupon did to that outcome."
    elif settings.sees_coupon:
        reason = "The coupon’s effect went into choosing the band, and little shows inside it."
    else:
        reason = "Bands sort customers by what they are worth, and not by how they respond."
    return f"**The bands lose {money(-gap)} per customer** to one coupon for all. {reason} {model}"


def flattening(settings: CouponSettings) -> str:
    truth = np.ptp(models.shop(settings).truth.mean(axis=0))
    inside = models.bands(settings).response()
    return (
        f"In truth the best coupon beats the worst by **{money(float(truth))}**. Inside the bands, "
        f"the gap looks like **{money(float(np.nanmax(inside) - np.nanmin(inside)))}**."
    )


def thinnest_winner(settings: CouponSettings) -> str:
    table = models.bands(settings)
    support = table.counts[np.arange(settings.bands), table.winners]
    band = int(np.where(support > 0, support, support.max() + 1).argmin())
    return (
        f"In band {band + 1} the winner, "
        f"{money(COUPONS[table.winners[band]])}, rests on "
        f"{counted(int(support[band]), 'customer')}."
    )


def scoreboard_verdict(found: Figures) -> str:
    def takes(name: str, finds: str, loses: str) -> str:
        gap = lead(found, name)
        if gap < 0:
            return f"{loses} **{money(-gap)}** instead"
        return (
            f"{finds} **{percent(share_of_gain(found, found[name])) if gap else 'none'}** of that"
        )

    return (
        f"Perfect targeting would add {money(lead(found, 'best_possible'))} per customer to one "
        f"coupon for all. The causal model {takes('causal', 'finds', 'loses')}. "
        f"The bands {takes('band', 'find', 'lose')}."
    )


def own_verdict(found: Figures) -> str:
    def against(name: str, words: str) -> str:
        gap = lead(found, "own", name)
        return (
            f"{money(abs(gap))} {'more' if gap > 0 else 'less'} than {words}"
            if gap
            else f"the same as {words}"
        )

    return (
        f"**Your policy earns {money(found['own'])}:** "
        f"{against('flat', 'one coupon for all')}, and {against('causal', 'the causal model')}."
    )


def coupons_by_age(settings: CouponSettings) -> pd.DataFrame:
    """How many customers of each age got each coupon."""
    table = models.customers(settings)
    return table.groupby(["age", "coupon"]).size().reset_index(name="customers")


def overlap_verdict(seen: pd.DataFrame) -> str:
    kinds = seen.groupby("age").size()
    mixed = kinds.index[kinds > 1]
    if len(mixed) <= 3:
        noun = "age" if len(mixed) == 1 else "ages"
        ages = f"Only at {noun} {listed(map(str, mixed))}" if len(mixed) else "At no age"
        return (
            f"**{ages} did two different coupons ever go out.** The causal model has to guess "
            "the rest from other ages (it extrapolates), and nothing in the data can check it."
        )
    compared = seen["customers"][seen["age"].isin(kinds.index[kinds == len(COUPONS)])].sum()
    if not compared:
        return "**At no age did all four coupons go out.** The causal model still has to guess."
    return (
        f"**{percent(compared / seen['customers'].sum())} of customers are of an age at which all "
        "four coupons went out.** For them the causal model can compare, and need not guess."
    )


def experiment_verdict(test: Experiment) -> str:
    change = round(test.blind_bands.half_width / test.no_bands.half_width - 1, 2)
    width = f"{percent(abs(change))} {'narrower' if change < 0 else 'wider'} than"
    blind = (test.blind_bands.low, test.blind_bands.high, test.truth)
    miss = f" The blind bands’ interval misses the truth, {why_missed(*blind)}."
    return (
        f"The true effect is {money(test.truth)}. Bands that are blind to the coupon find "
        f"**{money(test.blind_bands.value)}**, with an interval "
        f"{width if change else 'as wide as'} without bands. Bands that see it find "
        f"**{money(test.seeing_bands.value)}**.{'' if holds_as_shown(*blind, 0) else miss}"
    )


def luck_verdict(worlds: pd.DataFrame) -> str:
    def record(name: str) -> tuple[int, str]:
        gaps = worlds[name] - worlds["flat"]
        return int((gaps < -1e-9).sum()), money(gaps.mean(), signed=True)

    (lost, bands), (causal_lost, causal) = record("band"), record("causal")
    return (
        f"**The bands lose to one coupon for all in {lost} of {len(worlds)} worlds**, and average "
        f"{bands} against it. The causal model loses in {causal_lost or 'none'}, and averages "
        f"{causal}."
    )
