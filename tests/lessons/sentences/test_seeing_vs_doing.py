import pandas as pd
import pytest

from causal_demo.lessons.luck import bias_or_noise
from causal_demo.lessons.seeing_vs_doing import LESSON, sentences
from causal_demo.lessons.seeing_vs_doing.settings import HomeSettings
from causal_demo.lessons.seeing_vs_doing.teaser import teaser
from tests.claims import (
    LUCK,
    MISSES,
    Reader,
    Screen,
    number_in,
    numbers_in,
    outweighs_noise,
    quick_or_thorough,
    same,
    worlds_to_read,
)

READER = Reader(LUCK, MISSES)
form = READER.form
NOISE = "noise(?: and the trees’ rough steps)?"


def screen_of(settings, headline):
    model, truth, causal = (number_in(figure.value) for figure in headline)
    follows = settings.competition_to_marketing
    # The omitted-variable formula, and the product along the road that is held fixed.
    rivals = 10_000 * settings.competition_to_sales * follows / (1 + follows**2)
    visits = 10_000 * settings.marketing_to_visits * settings.visits_to_sales
    confounding, blocked = rivals * (not settings.sees_competition), -visits * settings.sees_visits
    faults = [fault if abs(fault) > 5 + 1e-9 else 0 for fault in (confounding, blocked)]
    return Screen(
        settings=settings,
        model=model,
        truth=truth,
        causal=causal,
        gap=model - truth,
        rivals=rivals,
        confounding=faults[0],
        blocked=faults[1],
        is_bias=outweighs_noise(round(round(sum(faults), 9), -1), model - truth),
        interval=(*numbers_in(headline[2].note)[-2:], truth),
    )


def lesson_screen(settings):
    return screen_of(settings, LESSON.view().headline(settings, LESSON.figures(settings)))


@form("The (?:model|forecast) is # too (high|low)")
def _(s, size, side):
    return size > 0 and s.gap == (size if side == "high" else -size)


@form("The (?:model|forecast) is on the mark")
def _(s):
    return s.gap == 0


READER.no_result(".")


@form(", mostly by chance.")
def _(s):
    return not s.is_bias


@form(", by chance.")
def _(s):
    return s.gap == 0 or not (s.confounding or s.blocked) or abs(s.confounding + s.blocked) <= 5


@form(f", which is only {NOISE}.")
def _(s):
    return not s.confounding and not s.blocked


@form(
    "Here nothing misleads the model. Neither fault is at work: competition does not pass for "
    "marketing, and no effect of visits is hidden."
)
def _(s):
    return not s.confounding and not s.blocked


@form(
    r"Two faults at once. Competition passes for marketing \(#, confounding\), and holding visits "
    r"fixed hides what they bring \(#, a blocked mediator\). They (add up|pull opposite ways)."
    "(?= The model is (?:on the mark|[^ ]+ too [a-z]+)([,]?))"
)
def _(s, confounding, blocked, how, but):
    is_sized = same(confounding, s.confounding, 5.01) and same(blocked, s.blocked, 5.01)
    adds = confounding * blocked > 0 if how == "add up" else confounding * blocked < 0
    return is_sized and adds and s.is_bias != bool(but)


@form(f"(Confounding|A blocked mediator) is worth # here, and is lost in the {NOISE}.")
def _(s, fault, size):
    return size and same(size, s.confounding if fault == "Confounding" else s.blocked, 5.01)


@form(
    "Stores with strong rivals spend (more|less) and sell (more|less). Blind to competition, the "
    "model (credits|blames) marketing for the rivals’ doing. This is confounding."
)
def _(s, spend, sell, verb):
    arrows = (s.settings.competition_to_marketing > 0, s.settings.competition_to_sales > 0)
    is_told = arrows == (spend == "more", sell == "more") and (s.gap > 0) == (verb == "credits")
    return is_told and s.is_bias and not s.blocked


@form(
    "It asks what marketing does while visits stay the same, but marketing acts on sales by "
    "changing visits. This is a blocked mediator."
)
def _(s):
    return s.is_bias and not s.confounding


@form("The inputs are right, but a straight line cannot bend. The model promises # at any budget.")
def _(s, promise):
    is_straight = s.settings.model == "linear" and s.settings.diminishing_returns
    return is_straight and promise == s.model and not s.confounding and not s.blocked


@form(r"The first \$1,000 on the chart really changes sales by #, and the last by #.")
def _(s, first, last):
    lines = LESSON.view().slides.picture("reveal", s.settings).tables["lines"]
    truth = lines[lines.role == "truth"].set_index("x").y
    drawn = (truth[-1_500.0] - truth[-2_500.0], truth[2_500.0] - truth[1_500.0])
    return same(first, drawn[0], 5.01) and same(last, drawn[1], 5.01)


@form("The causal interval misses the truth(?=,)")
def _(s):
    low, high, truth = s.interval
    return not low <= truth <= high


@form("Now the forecast is good advice. Budgets no longer follow competition, as in an experiment.")
def _(s):
    return s.settings.competition_to_marketing == 0 and abs(s.gap) < s.truth / 4


@form("Budgets barely follow competition, so it is hardly misled.")
def _(s):
    return not s.is_bias and 0 < abs(s.confounding) < s.truth / 4


@form(
    "The forecast promises too much. Stores with weak rivals spend more, and would have sold more "
    "anyway. Marketing gets the credit."
)
def _(s):
    return s.gap > 0 and s.is_bias and s.settings.competition_to_marketing < 0


@form(
    "The forecast (says marketing hurts. It helps|sells marketing short). Stores with strong "
    "rivals spend more, and the rivals take their sales. Marketing gets the blame."
)
def _(s, claim):
    is_so = s.model < 0 < s.truth if "hurts" in claim else 0 <= s.model < s.truth
    return is_so and s.is_bias and s.settings.competition_to_marketing > 0


@form(
    r"Here the best predictor \(([a-z, ]+)\) also comes closest to the effect, within #. "
    "Its score could not have told you that."
)
def _(s, name, miss):
    return s.scores[name] == s.scores.max() and miss == s.misses[name] == s.misses.min()


@form(
    "The best predictor sees ([a-z, ]+), and misses the effect by #. "
    "The best adviser sees ([a-z, ]+), and misses by #."
)
def _(s, predictor, miss, adviser, least):
    is_best = s.scores[predictor] == s.scores.max() and least == s.misses.min() < miss
    return is_best and (miss, least) == (s.misses[predictor], s.misses[adviser])


@form("Sales (rise by|fall by|hardly move:) #")
def _(s, way, size):
    right = {"rise by": 0, "hardly move:": 1, "fall by": 2}[way]
    is_so = (s.truth > 250, abs(s.truth) <= 250, s.truth < -250)[right]
    return is_so and s.right == (right,) and s.truth == (-size if right == 2 else size)


READER.no_result(
    "The road through visits is cause and effect. Hold visits fixed, and you block it.",
    "The road back through competition is not.",
)


@form("Here it misleads nobody.", "Ignore it, and you are off by # on average.")
def _(s, size=0):
    return same(size, s.rivals, 5.01)


@form("So hold only competition fixed. That finds #, and the truth is #.")
def _(s, found, truth):
    return (found, truth) == (s.causal, s.truth)


def worlds(random):
    tried = worlds_to_read(LESSON.defaults, LESSON.presets, random, [("model", "boosted")])
    blind = LESSON.defaults.changed({"sees_competition": False, "sees_visits": False})
    return tried + [blind.changed({"competition_to_marketing": n / 100}) for n in range(-3, 4)]


def test_the_home_page_is_true_at_every_step_of_its_slider():
    for step in range(-100, 101):
        home = HomeSettings(step / 100)
        shown = teaser(home, home)
        causal = shown.figures[2]._replace(note="0 to 0")
        READER.check(shown.verdict, screen_of(home.in_the_lesson(), [*shown.figures[:2], causal]))


@quick_or_thorough
def test_the_verdict_the_fix_and_the_slides_are_true_of_their_figures(effort):
    steps = LESSON.view().slides
    for settings in worlds(100 * effort):
        answer, models = steps.answer(settings), sentences.contest(settings)
        models.index = models.model.str.lower()
        screen = lesson_screen(settings).beside(
            right=answer.right, scores=models.r2.round(2), misses=(10_000 * models.error).round(-1)
        )
        said = [answer.verdict, answer.title, sentences.contest_verdict(models)]
        for text in (*said, *steps.explanation(settings).points):
            READER.check(text, screen)
        low, high, truth = screen.interval
        assert ("interval misses" in answer.verdict) == (not low <= truth <= high)
        assert answer.verdict == LESSON.run(settings).verdict


@quick_or_thorough
def test_the_luck_tab_is_true_of_its_dots(effort):
    for settings in worlds(10 * effort)[-10 * effort - 7 :]:
        dots = 10_000 * pd.DataFrame(LESSON.many_worlds(settings.changed({"model": "linear"}), 8))
        for key in ("pdp_slope", "adjusted_slope"):
            errors = (dots[key] - dots.true_effect).to_numpy()
            said = bias_or_noise("It", errors / 1e4, lambda x: sentences.dollars(x, signed=False))
            READER.check(said, Screen(errors={"It": errors}, unit=10))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("The model is $1,500 too high.", "is false"),
        ("Confounding is worth −$1,500 here, and is lost in the noise.", "is false"),
        ("The model is splendid.", "No form fits"),
    ],
)
def test_a_wrong_direction_a_wrong_cause_or_an_unknown_form_is_caught(text, complaint):
    with pytest.raises(AssertionError, match=complaint):
        READER.check(text, lesson_screen(LESSON.defaults).beside(gap=-1500))
