import re

import pandas as pd

from causal_demo.lessons.hidden_confounder import LESSON, models, remedies, sentences
from tests.claims import (
    LUCK,
    Reader,
    Screen,
    number_in,
    outweighs_noise,
    quick_or_thorough,
    same,
    worlds_to_read,
)

READER = Reader(LUCK)
form = READER.form
NOISE = "noise(?: and the trees’ rough steps)?"
REMEDIES = {
    "a doubly robust model": "doubly_robust",
    "the worst-case rule": "bound",
    "the rating": "proxy",
    "the pilot": "pilot",
    "the nudge": "nudge",
    "a record of condition": "measured",
}


def screen_of(settings):
    found = LESSON.figures(settings)
    _, promised, delivered, best = (
        number_in(figure.value) for figure in LESSON.view().headline(settings, found)
    )
    bias, photos = settings.confounding * settings.hidden_effect, 5_000 * found["share_treated"]
    is_bias = outweighs_noise(round(round(bias * photos, 9), -1), promised - delivered)
    if promised == delivered and abs(bias * photos) <= 5:
        is_bias = outweighs_noise(round(round(bias, 9), 2), round(found["bias"], 2))
    return Screen(
        settings=settings,
        promised=promised,
        delivered=delivered,
        best=best,
        photos=photos,
        noise=found["delivered_noise"],
        bias=bias,
        is_bias=is_bias,
    )


def is_next_to_nothing(s):
    return 0 < abs(s.delivered) < 3 * s.noise and s.delivered <= s.promised / 4


@form(
    "The model orders no photos, and at this cost there is nothing to miss.",
    "The model orders no photos, and misses #.",
)
def _(s, missed=0):
    return s.photos == 0 and missed == s.best


@form("The model promises # and (delivers|loses) #.")
def _(s, promised, verb, size):
    delivered = size if verb == "delivers" else -size
    return size > 0 and (promised, delivered) == (s.promised, s.delivered)


@form("The model promises # and delivers nothing( but noise)?.")
def _(s, promised, noise):
    return promised == s.promised and (is_next_to_nothing(s) if noise else s.delivered == 0)


@form(
    "Staff (photographed only|favoured) (mint|worn) items(?: for photos)?, and condition is not "
    "in the data. So the model (credits|blames) each photo for # that is due to condition."
)
def _(s, how, kind, verb, size):
    sign, favour = 1 if verb == "credits" else -1, s.settings.confounding
    is_told = (kind == "mint") == (favour > 0) and (how == "favoured") == (abs(favour) < 1)
    is_shown = sign * (s.promised - s.delivered) >= 0
    return is_told and is_shown and s.is_bias and size and same(sign * size, s.bias, 0.0051)


@form(
    f"Condition shifts a photo’s predicted gain by #, but here that is lost in the {NOISE}.",
    "Here that shifts the model by # an item, which is lost in the noise.",
)
def _(s, size):
    return size and same(size, s.bias, 0.0051) and not s.is_bias


@form("Being flat, it sees all items alike.")
def _(s):
    return s.settings.model == "linear" and s.photos in (0, 5_000)


@form(
    "Nothing hidden misleads it here. But a flat model gives every item the same gain, so it "
    "cannot pick the ones that a photo helps."
)
def _(s):
    return abs(s.bias) < 0.0051 and s.photos in (0, 5_000)


@form(
    "(Condition barely moves the price|Staff chose as if by lottery), so nothing hidden misleads "
    f"the model. Any gap is {NOISE}."
)
def _(s, why):
    cause = s.settings.confounding if "lottery" in why else s.settings.hidden_effect
    return abs(s.bias) < 0.0051 and abs(cause) <= 0.1


@form("(No photo|Some photos) would have paid")
def _(s, which):
    return (which == "Some photos") == (s.best > 0) and s.right == (int(s.best > 0),)


@form("The photos (earn|lose) #")
def _(s, verb, size):
    ballot = [
        s.delivered >= 0.75 * s.promised,
        0.25 * s.promised < s.delivered < 0.75 * s.promised,
        0 <= s.delivered <= 0.25 * s.promised,
        s.delivered < 0,
    ]
    return s.delivered == (size if verb == "earn" else -size) and ballot[s.right[0]]


@form("The photos earn (next to )?nothing")
def _(s, nearly):
    return s.right == (2,) and (is_next_to_nothing(s) if nearly else s.delivered == 0)


READER.no_result(
    "Staff and buyers could both see an item’s condition. It is not in the data.",
    "To be sure, let a coin choose the photos in a small pilot.",
)


@form("Here that does not mislead the model. Its score could not have told you so.")
def _(s):
    return abs(s.bias) < 0.0051


@form(
    "So the model takes condition’s effect for the photo’s: an error of # an item. "
    "Its score gives no warning."
)
def _(s, size):
    return s.is_bias and same(size, s.bias, 0.0051)


@form(
    "(?:Here the|The) score (holds up when you act|falls as soon as you act|falls if you order no "
    "photos|falls if you order all the photos). R² is # on past items, # if you order no photos, "
    "and # if you order one for every item."
)
def _(s, claim, *scores):
    falls = [scores[0] - score > 0.045 for score in scores[1:]]
    said = [any(word in claim for word in ("as soon", which)) for which in ("no ", "all the")]
    return falls == said and list(scores) == s.scores


@form(
    "The score hardly moves, because condition is worth only #. "
    "That also caps the error in a photo’s gain."
)
def _(s, worth):
    is_capped = s.sweep.bias.abs().max() < 1.2 * worth + 0.01
    return (
        worth == s.settings.hidden_effect
        and s.sweep.r2.max() - s.sweep.r2.min() < 0.02
        and is_capped
    )


@form(
    "The worse the advice, the better the score. As confounding goes from 0 to 1, R² rises from # "
    "to #, and the error in a photo’s gain from # to #."
)
def _(s, *said):
    ends = s.sweep.iloc[[5, 10]].round(2)
    return said[0] < said[1] and said[2] < said[3] and list(said) == [*ends.r2, *ends.bias.abs()]


def winners(s):
    return {k for k in REMEDIES.values() if s.bars.get(k, 0) >= 0.8 * s.bars["best_possible"]}


@form("At this cost photos hardly ever pay. The most a remedy can do is stop a loss.")
def _(s):
    return max(s.bars.values()) == 0


@form("Here there is little to fix. The model already earns most of what is possible.")
def _(s):
    return s.bars["model"] >= 0.8 * s.bars["best_possible"] > 0


@form("No remedy recovers 80% of the possible profit here.")
def _(s):
    return not winners(s)


@form("At least 80% of the possible profit comes back with ([a-z, -]+).")
def _(s, names):
    return {REMEDIES[name] for name in re.split(", | or ", names)} == winners(s)


@form("So here a better model is enough.")
def _(s):
    return "doubly_robust" in winners(s)


@form("Recording condition is no help, as no two like items were treated differently.")
def _(s):
    return "measured" not in s.bars and abs(s.settings.confounding) >= 0.99


@form("The nudge is followed too seldom to give an answer.")
def _(s):
    return "nudge" not in s.bars and s.settings.nudge_followed < 0.3


@form(
    "The model orders no photos in any of these worlds, and misses # on average.",
    "The model orders no photos in any of these worlds, and at this cost there is nothing to miss.",
)
def _(s, missed=0):
    return not s.dots.share_treated.any() and same(missed, s.dots.best_possible.mean(), 5)


def worlds(random):
    tried = worlds_to_read(LESSON.defaults, LESSON.presets, random, [("model", "boosted")])
    return [LESSON.defaults.changed({"model": "linear", "confounding": 0}), *tried]


@quick_or_thorough
def test_the_verdict_and_the_slides_are_true_of_their_figures(effort):
    steps = LESSON.view().slides
    for settings in worlds(150 * effort):
        answer = steps.answer(settings)
        screen = screen_of(settings).beside(right=answer.right)
        for text in (answer.verdict, answer.title, *steps.explanation(settings).points):
            READER.check(text, screen)
        assert answer.verdict == LESSON.run(settings).verdict


@quick_or_thorough
def test_the_fix_names_every_winning_bar(effort):
    for settings in worlds(15 * effort):
        board = remedies.scoreboard(settings)
        bars = {name: round(made.delivered, -1) for name, made in board.items() if made}
        said = sentences.remedies_verdict(settings, board)
        READER.check(said, Screen(settings=settings, bars=bars))


@quick_or_thorough
def test_the_score_and_luck_tabs_are_true_of_their_charts(effort):
    for settings in worlds(20 * effort)[-20 * effort :]:
        forecasts = [
            models.fit(settings).held_out,
            *(models.forecast_if(settings, n) for n in (0, 1)),
        ]
        scores, sweep = [f.r2 for f in forecasts], models.as_confounding_grows(settings)
        dots = pd.DataFrame(LESSON.many_worlds(settings, 6))
        screen = Screen(
            settings=settings,
            scores=[round(score, 2) for score in scores],
            sweep=sweep,
            dots=dots,
            errors={"The promise": (dots.promised - dots.delivered).to_numpy()},
            unit=10,
        )
        READER.check(sentences.forecast_verdict(*scores), screen)
        READER.check(sentences.growth_verdict(settings, sweep), screen)
        READER.check(sentences.luck_verdict(dots), screen)
