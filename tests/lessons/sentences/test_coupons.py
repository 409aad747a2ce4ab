import pandas as pd

from causal_demo.lessons.coupons import LESSON, helping, models, sentences
from causal_demo.lessons.coupons.settings import BAND_DIALS
from tests.claims import (
    MISSES,
    Reader,
    Screen,
    number_in,
    numbers_in,
    quick_or_thorough,
    same,
    worlds_to_read,
)

READER = Reader(MISSES)
form = READER.form


def screen_of(settings):
    headline = LESSON.view().headline(settings, LESSON.figures(settings))
    flat, band, own, causal = (number_in(figure.value) for figure in headline)
    best = number_in(headline[3].note)
    return Screen(settings=settings, flat=flat, band=band, own=own, causal=causal, best=best)


def is_share_of_gain(s, share, earned):
    return earned > s.flat and same(share, 100 * (earned - s.flat) / (s.best - s.flat), 0.501)


@form("One band is one coupon for all. Add bands to start targeting.")
def _(s):
    return s.settings.bands == 1 and s.band == s.flat


@form("The bands earn no more than one coupon for all.")
def _(s):
    return s.band == s.flat


@form("Here the bands win # per customer over one coupon for all, which is # of the possible gain.")
def _(s, gap, share):
    return gap == s.band - s.flat and is_share_of_gain(s, share, s.band)


@form("The bands lose # per customer to one coupon for all.")
def _(s, gap):
    return 0 < gap == s.flat - s.band


@form("Bands of the outcome itself hide what a coupon did to that outcome.")
def _(s):
    return s.settings.predictor == "perfect"


@form("The coupon’s effect went into choosing the band, and little shows inside it.")
def _(s):
    return s.settings.sees_coupon


READER.no_result("Bands sort customers by what they are worth, and not by how they respond.")


@form("The causal model (gains|loses) #.")
def _(s, verb, gap):
    return s.causal - s.flat == (gap if verb == "gains" else -gap)


@form("Your policy earns #:")
def _(s, earned):
    return earned == s.own


@form("(?:# (more|less) than|the same as) (one coupon for all|the causal model)(?:, and|.)")
def _(s, gap, way, other):
    lead = s.own - (s.causal if "causal" in other else s.flat)
    return lead == {"more": gap, "less": gap and -gap, None: 0}[way]


@form("The bands earn (?:# (more|less)|about the same) per customer")
def _(s, gap, way):
    lead = s.band - s.flat
    is_sized = abs(lead) <= 2 if way is None else 2 < gap == (lead if way == "more" else -lead)
    return is_sized and s.right == (["more", None, "less"].index(way),)


@form("Perfect targeting would add # per customer to one coupon for all.")
def _(s, gap):
    return gap == s.best - s.flat


@form("The (causal model|bands) (?:finds? (?:#|none) of that|loses? # instead).")
def _(s, who, share, loss):
    earned = s.band if who == "bands" else s.causal
    if share is not None:
        return is_share_of_gain(s, share, earned)
    return s.flat - earned == (loss or 0)


@form(
    r"(Only at ages? [\d, and]+|At no age) did two different coupons ever go out. The causal "
    r"model has to guess the rest from other ages \(it extrapolates\), and nothing in the data "
    "can check it."
)
def _(s, ages):
    return numbers_in(ages) == list(s.kinds.index[s.kinds > 1])


@form("At no age did all four coupons go out. The causal model still has to guess.")
def _(s):
    return s.kinds.max() < 4


@form(
    "# of customers are of an age at which all four coupons went out. For them the causal model "
    "can compare, and need not guess."
)
def _(s, share):
    return same(share, 100 * (s.ages.map(s.kinds) == 4).mean(), 0.501)


@form(
    "The true effect is #. Bands that are blind to the coupon find #, with an interval "
    "(?:# (narrower|wider) than|as wide as) without bands. Bands that see it find #."
)
def _(s, truth, blind, change, way, seeing):
    test = s.test
    said = {"narrower": change and -change, "wider": change, None: 0}[way]
    ratio = test.blind_bands.half_width / test.no_bands.half_width
    values = [round(v) for v in (test.truth, test.blind_bands.value, test.seeing_bands.value)]
    return [truth, blind, seeing] == values and same(said, 100 * (ratio - 1), 0.501)


@form("The blind bands’ interval misses the truth(?=,)")
def _(s):
    low, high, truth = s.interval
    return not low <= truth <= high


@form(
    "The bands lose to one coupon for all in # of # worlds, and average # against it. "
    "The causal model loses in (?:#|none), and averages #."
)
def _(s, lost, total, mean, causal_lost, causal_mean):
    leads = s.dots[["band", "causal"]].sub(s.dots.flat, axis=0).round(6)
    is_counted = [lost, causal_lost or 0] == list((leads < 0).sum()) and total == len(leads)
    return is_counted and [mean, causal_mean] == list(leads.mean().round())


def worlds(random):
    # Each new shop takes a fit, so every band's dial is left to the random mixes.
    tried = worlds_to_read(LESSON.defaults, LESSON.presets, random)
    dials = set(BAND_DIALS[2:])
    return [s for s in tried if len(s.changes()) > 2 or dials.isdisjoint(s.changes())]


@quick_or_thorough
def test_the_verdict_the_fix_and_the_slides_are_true_of_their_figures(effort):
    for settings in worlds(6 * effort):
        answer, result = LESSON.view().slides.answer(settings), LESSON.run(settings)
        past = models.customers(settings)
        screen = screen_of(settings).beside(
            right=answer.right, ages=past.age, kinds=past.groupby("age").coupon.nunique()
        )
        overlap = sentences.overlap_verdict(sentences.coupons_by_age(settings))
        scores = sentences.scoreboard_verdict(result.figures)
        for text in (result.verdict, answer.title, answer.verdict, scores, overlap):
            READER.check(text, screen)


@quick_or_thorough
def test_the_experiment_and_the_luck_tab_are_true_of_their_charts(effort):
    for seed in range(2 * effort):
        test = helping.experiment(1_000, seed)
        interval = [round(v) for v in (test.blind_bands.low, test.blind_bands.high, test.truth)]
        said = sentences.experiment_verdict(test)
        READER.check(said, Screen(test=test, interval=interval))
        assert ("misses" in said) == (not interval[0] <= interval[2] <= interval[1])
    for settings in worlds(effort)[-effort:]:
        dots = pd.DataFrame(LESSON.many_worlds(settings, 3))
        READER.check(sentences.luck_verdict(dots), Screen(dots=dots))
