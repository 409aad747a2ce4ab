from itertools import product

import pandas as pd
import pytest

from causal_demo.lessons.campaigns import LESSON, models, sentences
from causal_demo.lessons.campaigns.settings import CLEAN, MESSES, SUBGROUPS, UNIVERSES
from causal_demo.lessons.campaigns.universes import universes
from tests.claims import (
    LUCK,
    MISSES,
    Reader,
    Screen,
    number_in,
    numbers_in,
    quick_or_thorough,
    same,
    worlds_to_read,
)

READER = Reader(LUCK, MISSES)
form = READER.form


def screen_of(settings):
    claim, truth, estimate = LESSON.view().headline(settings, LESSON.figures(settings))
    is_partial = "only" in estimate.label
    target = number_in(truth.note if is_partial else truth.value)
    rollout = models.evaluate(settings.pick(models.Company)).rollout
    return Screen(
        settings=settings,
        claim=number_in(claim.value),
        truth=number_in(truth.value),
        estimate=number_in(estimate.value),
        compared=number_in(estimate.label) if is_partial else 100,
        interval=(*numbers_in(estimate.note)[-2:], target),
        at_share=round(rollout.truth_at(settings.share), 2),
        hunch=settings.unrecorded,
        messes={mess for mess in MESSES if getattr(settings, mess)},
    )


def holds(s):
    low, high, truth = s.interval
    return low <= truth <= high


@form("(In a clean test|Despite the mess), team A’s # is close to the true #.")
def _(s, test, claim, truth):
    is_close = round(abs(claim - truth), 2) <= 1.5
    return (claim, truth) == (s.claim, s.truth) and is_close and ("mess" in test) == bool(s.messes)


@form("Team A claims # a user, # too (much|little)(, by luck alone)?.")
def _(s, claim, size, side, luck):
    is_sized = same(s.claim - s.truth, size if side == "much" else -size)
    is_fair = s.messes <= {"small_control"} and not s.hunch
    return claim == s.claim and is_sized and bool(luck) == is_fair


@form("From the same logs, a model that compares like with like finds #, and")
def _(s, estimate):
    return estimate == s.estimate and s.compared == 100


@form("(?:[Ii]ts|The) interval holds the truth(, but only by luck)?.")
def _(s, luck):
    return holds(s) and bool(luck) == s.hunch


@form("(?:[Ii]ts|The) interval misses the truth(?=,)")
def _(s):
    return not holds(s)


@form("(?:its|The) interval lies above the truth, misled by the hunch.")
def _(s):
    return s.hunch and s.interval[0] > s.interval[2]


@form("The switches keep these users and their luck, so try another world.")
def _(s):
    return not holds(s) and not s.hunch


@form(
    "Team A favoured users who were about to buy, and no table says who they were. "
    "The model books their spending to A."
)
def _(s):
    return s.hunch


@form("It is # too high and cannot know it: its interval misses the true #.")
def _(s, size, truth):
    return same(size, s.estimate - s.truth) and truth == s.truth < s.interval[0]


@form(
    "(Everyone in the UK|Some nearly always) got A, so for # of users no comparison exists, and "
    "the model says so. It answers only for the rest, where"
)
def _(s, who, left_out):
    return ("UK" in who) == s.settings.hard_rule and 0 < left_out == 100 - s.compared


@form("That is for everybody; at #, A adds #.")
def _(s, share, adds):
    return s.compared == 100 and same(share, 100 * s.settings.share) and adds == s.at_share


@form("Sent to # of all users, A adds #.")
def _(s, share, adds):
    return same(share, 100 * s.settings.share) and adds == s.at_share


@form("Campaign A really (adds|loses) # a user")
def _(s, verb, size):
    gap = round(s.truth - s.claim, 2)
    is_right = (gap > 1.5, abs(gap) <= 1.5, gap < -1.5)[s.right[0]]
    return is_right and s.truth == (size if verb == "adds" else -size)


@form(
    "Team A’s two groups differ in more than A: in ([\\w, ]+).",
    "On the record, team A’s two groups differ only in A.",
)
def _(s, ways=""):
    switches = {
        "history": s.settings.unlike_control or s.settings.hard_rule,
        "who got B": s.settings.conflicting or s.settings.contaminated,
        "season": s.settings.no_control,
    }
    return all((way in ways) == is_so for way, is_so in switches.items())


@form(
    r"Within each month, a model holds history and B fixed \(the boxes\). It finds #"
    "(, for those who have a match)?."
)
def _(s, estimate, some):
    return estimate == s.estimate and bool(some) == (s.compared < 100)


@form(
    "Users’ plans to buy are not on record. Here they "
    "(guided team A, so the model is misled|did not guide team A, so they do no harm)."
)
def _(s, what):
    return s.hunch == what.startswith("guided")


@form(
    "Alone, “([^”]+)” does most harm here: # a user. With your switches, # of users get both "
    "campaigns in a round, and both teams count what they spend."
)
def _(s, mess, size, both):
    return size == s.bars[mess] == max(s.bars.values()) and same(both, s.both, 0.5)


@form(
    r"No comparison exists for [\w ]+: (they never went without A|too few got each mix of "
    "campaigns). A model would still print a number for them, but it would be a guess."
)
def _(s, why):
    is_ruled = s.settings.hard_rule and s.settings.subgroup == "uk"
    return s.row[-1] == "no comparison" and ("never" in why) == is_ruled


@form(
    r"Giving (A alone|B alone|both campaigns) to [\w %]+ changes their (spend|chance of buying) "
    "by #(?: points)?, against a true #(?: points)?."
)
def _(s, given, what, effect, truth):
    is_asked = given.lower().split()[0] == s.settings.universe
    is_asked &= (what == "spend") == (s.settings.outcome == "spend")
    return is_asked and (effect, truth) == (number_in(s.row[3]), number_in(s.row[1]))


@form(
    "In the model, the teams’ separate effects add up to #(?: points)?, and together they bring "
    "#(?: points)?."
)
def _(s, apart, together):
    a, b, both = s.plug_ins
    return same(apart, a + b, 1.01 * s.unit) and together == both


@form("Its 95% interval holds the truth(?: for those it compares)? in # of #.")
def _(s, held, total):
    return (held, total) == (s.dots.eval("low <= true_effect_compared <= high").sum(), len(s.dots))


def worlds(random):
    return worlds_to_read(LESSON.defaults, LESSON.presets, random)


def check_the_first_screen(settings):
    steps = LESSON.view().slides
    answer = steps.answer(settings)
    screen = screen_of(settings).beside(right=answer.right)
    for text in (answer.verdict, answer.title, *steps.explanation(settings).points):
        READER.check(text, screen)
    assert "interval" in answer.verdict
    assert answer.verdict == LESSON.run(settings).verdict


@quick_or_thorough
def test_the_verdict_and_the_slides_are_true_of_their_figures(effort):
    ruled = LESSON.defaults.changed({"hard_rule": True, "share": 0.8})
    for settings in (ruled, *worlds(15 * effort)):
        check_the_first_screen(settings)


@pytest.mark.parametrize("step", [5, pytest.param(1, marks=pytest.mark.slow)])
def test_in_the_opening_world_every_miss_is_told_and_explained(step):
    for switches in list(product([False, True], repeat=len(MESSES)))[1::step]:
        check_the_first_screen(LESSON.defaults.changed(dict(zip(MESSES, switches, strict=True))))


@quick_or_thorough
def test_the_fix_is_true_of_its_table(effort):
    for world in worlds(4 * effort)[-4 * effort :]:
        played = universes(world)
        scale, decimals = (1, 2) if world.outcome == "spend" else (100, 1)
        for place, universe in product(range(len(SUBGROUPS)), UNIVERSES):
            settings = world.changed({"subgroup": list(SUBGROUPS)[place], "universe": universe})
            line = sentences.subgroup_table(settings, played).splitlines()[2 + place]
            screen = Screen(settings=settings, row=line.strip("| ").split(" | "))
            if group := played.subgroups[settings.subgroup]:
                effect = group.effects[universe]
                ends = (effect.robust.low, effect.robust.high, effect.truth)
                screen = screen.beside(
                    interval=[round(scale * end, decimals) for end in ends],
                    plug_ins=[round(scale * e.plug_in, decimals) for e in group.effects.values()],
                    hunch=world.unrecorded and universe != "b",
                    unit=10**-decimals,
                )
            READER.check(sentences.universe_verdict(settings, group), screen)


@quick_or_thorough
def test_the_why_and_luck_tabs_are_true_of_their_charts(effort):
    clean = LESSON.defaults.changed(CLEAN | {"rows": 1_000})
    for settings in (clean, *worlds(effort)[-effort:]):
        errors, both = models.claim_errors(settings), LESSON.figures(settings)["got_both"]
        bars = {settings.controls()[mess].label: round(abs(errors[mess]), 2) for mess in MESSES}
        said = sentences.messes_verdict(settings, errors, both)
        READER.check(said, Screen(bars=bars, both=100 * both))
        dots = pd.DataFrame(LESSON.many_worlds(settings, 5))
        errors = {
            "Team A’s claim": (dots.claimed - dots.true_effect).to_numpy(),
            "The causal model": (dots.estimate - dots.true_effect_compared).to_numpy(),
        }
        READER.check(sentences.luck_verdict(dots), Screen(dots=dots, errors=errors, unit=0.01))
