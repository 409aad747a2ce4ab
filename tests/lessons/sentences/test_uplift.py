from itertools import cycle

import numpy as np
import pandas as pd

from causal_demo.lessons.uplift import LESSON, models, sentences
from causal_demo.simulation.uplift import DO_NOT_DISTURB, PERSUADABLE, SURE_THING
from tests.claims import Reader, Screen, number_in, quick_or_thorough, same, worlds_to_read

READER = Reader()
form = READER.form


def screen_of(settings):
    found = LESSON.figures(settings)
    headline = LESSON.view().headline(settings, found)
    random, likely, uplift, best = (number_in(figure.value) for figure in headline)
    picks = models.reached(settings, "likely_buyers", settings.budget)
    return Screen(
        settings=settings,
        random=random,
        likely=likely,
        uplift=uplift,
        best=best,
        peak=(round(100 * found["best_share"]), round(found["profit_at_best_share"], -1)),
        picks=100 * picks / max(picks.sum(), 1),
    )


@form("At its best, a perfect model contacts # and earns #.")
def _(s, *peak):
    return peak == s.peak and peak[1] >= s.best


@form(
    "Contact nobody. (?:There are no persuadables to win over|A contact costs #, and even the "
    "most promising 1% do not bring back more than that), so no ranking makes a profit."
)
def _(s, cost):
    is_why = s.settings.persuadables == 0 if cost is None else cost == s.settings.cost
    return is_why and max(s.random, s.likely, s.uplift, s.best, s.peak[1]) <= 0


@form("When you contact (everybody|nobody), the ranking makes no difference.")
def _(s, who):
    return s.settings.budget == (who == "everybody") and s.random == s.likely == s.uplift == s.best


@form("No ranking can beat a random pick.")
def _(s):
    return max(s.likely, s.uplift, s.best) <= s.random


@form("At this budget and margin, even the best one adds less than #.")
def _(s, most):
    found = LESSON.figures(s.settings)
    return found["best_possible"] - found["random"] < most


@form("The data says nothing about whom a contact would move, and no model can make up for that.")
def _(s):
    return s.settings.clarity == 0


@form("At this budget, neither model makes a profit.")
def _(s):
    return max(s.likely, s.uplift) <= 0


@form("Here a random pick beats both models.")
def _(s):
    return s.random > max(s.likely, s.uplift)


@form("The test was too small for these clues.")
def _(s):
    return s.uplift - s.random < 0.8 * (s.best - s.random)


@form("Ranking by uplift earns # less than a perfect model.")
def _(s, gap):
    return 0 < gap == s.best - s.uplift


@form("Ranking by uplift earns # more.")
def _(s, gap):
    return 0 < gap == s.uplift - s.likely


@form(
    "There are no likely buyers to chase. Nobody in the test bought when left alone, so that "
    "ranking is a blind pick. Ranking by uplift earns #."
)
def _(s, earned):
    return (
        earned == s.uplift and not models.past_test(s.settings).query("contacted == 0").bought.any()
    )


@form("Chasing likely buyers (does worse than picking at random|leaves money behind).")
def _(s, fault):
    return s.likely < s.uplift and ("worse" in fault) == (s.likely < s.random)


@form("Of its picks, # buy either way, # are put off and # are won over.")
def _(s, *shares):
    return np.allclose(shares, s.picks[[SURE_THING, DO_NOT_DISTURB, PERSUADABLE]], atol=0.501)


@form(
    "Here prediction is good enough. Chasing likely buyers earns (?:# of what the uplift model "
    "does|as much as the uplift model, or more). Of its picks, # are persuadable, against # of "
    "everyone. Only a test could have told you so."
)
def _(s, share, picked, everyone):
    is_sized = s.likely >= s.uplift
    if share is not None:
        is_sized = share >= 80 and same(share, 100 * s.likely / s.uplift, 0.501)
    is_counted = np.allclose(
        (picked, everyone), (s.picks[PERSUADABLE], 100 * s.settings.persuadables), atol=0.501
    )
    return is_sized and is_counted and s.likely >= max(s.random, 0)


@form(
    "With this test of # customers, the uplift model keeps (?:#|none) of a perfect model’s gain "
    "over random."
)
def _(s, rows, share):
    kept = 100 * (s.uplift - s.random) / (s.best - s.random)
    return rows == s.settings.rows and (kept <= 0 if share is None else same(share, kept, 0.501))


@form("The likeliest buyers earn (?:# (more|less) than|about as much as) a random pick")
def _(s, gap, way):
    lead = s.likely - s.random
    is_sized = abs(lead) <= 500 if way is None else 500 < gap == (lead if way == "more" else -lead)
    return is_sized and s.right == (["more", None, "less"].index(way),)


@form("# won over, # put off: (?:# sales? (more|fewer)|no change).")
def _(_, won, lost, net, way):
    return won - lost == {"more": net, "fewer": net and -net, None: 0}[way]


@form(
    "A lift of # points, with a 95% interval from # to #. (With so few people, the contact might "
    "do nothing at all|Now the test is large enough to show that the contact helps)."
)
def _(_, lift, low, high, meaning):
    return low < lift < high and (low > 0) == meaning.startswith("Now")


@form("There is no Q here. It needs a buyer in each group, and someone who does not buy.")
def _(s):
    return None in s.q


@form(
    "Q is # for uplift and # for likely buyers. Even the perfect model scores only #. "
    "To reach 1 takes hindsight: knowing who went on to buy."
)
def _(s, uplift, likely, best):
    return [likely, uplift, best] == [round(q, 2) for q in s.q] and best < 1


@form("Neither model is reliably ahead. Any gap between them in one world is luck.")
def _(s):
    return abs(s.leads.mean()) <= max(5, 3 * s.leads.sem())


@form(
    "(Uplift beats likely buyers|Likely buyers beat uplift) in # of # worlds, by # on average. "
    "That is not luck."
)
def _(s, winner, wins, total, size):
    leads = s.leads if winner.startswith("Uplift") else -s.leads
    is_clear = leads.mean() > 3 * leads.sem() and same(size, leads.mean(), 5)
    return is_clear and (wins, total) == ((leads > 0).sum(), len(leads))


def worlds(random):
    tried = worlds_to_read(LESSON.defaults, LESSON.presets, random)
    sizes = cycle([50, 500, 5_000])
    return tried + [s.changed({"rows": next(sizes)}) for s in tried if s.rows < 50]


@quick_or_thorough
def test_the_verdict_and_the_slides_are_true_of_their_figures(effort):
    for settings in worlds(40 * effort):
        answer = LESSON.view().slides.answer(settings)
        screen = screen_of(settings).beside(right=answer.right)
        tallies = [sentences.tally(settings, ranking) for ranking in ("likely_buyers", "uplift")]
        for text in (LESSON.run(settings).verdict, answer.title, answer.verdict, *tallies):
            READER.check(text, screen)


@quick_or_thorough
def test_the_tabs_are_true_of_their_charts(effort):
    for size in range(10, 201, 10):
        READER.check(sentences.toy_verdict(size), Screen())
    for settings in worlds(6 * effort)[-6 * effort :]:
        dots = pd.DataFrame(LESSON.many_worlds(settings, 5))
        q = [models.second_test(settings, name).q_coefficient for name in models.RANKINGS[1:]]
        screen = Screen(leads=dots.uplift - dots.likely_buyers, q=q)
        READER.check(sentences.q_verdict(settings), screen)
        READER.check(sentences.luck_verdict(screen.leads.to_numpy()), screen)
