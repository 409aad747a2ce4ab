"""The search for terms: grow them a factor at a time, then average over which belong."""

from collections import Counter
from functools import lru_cache
from math import factorial, log
from typing import NamedTuple

import numpy as np

from causal_demo.arrays import Array, Floats
from causal_demo.methods.models.averaging import average_models
from causal_demo.methods.models.ridge import cross_products
from causal_demo.methods.models.shapes import ShapeLibrary

MOST_FACTORS = 4
MOST_TERMS = 130
PARENTS_PER_ROUND = 24
OFFERS_PER_ROUND = 110
# Caps that keep one strong feature from taking all the offers.
OFFERS_PER_PARENT_AND_FEATURE, OFFERS_PER_FEATURE = 4, 14
RUNNERS_UP = 50
SEARCH_STEPS, AVERAGING_STEPS = 60, 400
# A round that raises the log likelihood by less than this found nothing. Two in a row end it all.
LEAST_GAIN = 4
# A parent's place in the queue, in turns: chosen terms go early, and unused features late.
CHOSEN_DELAY, UNUSED_DELAY = -0.7, 0.6

# The prior. A term's size is in standard deviations of the outcome; an effect's is a share of that.
TERM_SIZE, EFFECT_SIZE = 0.4, 0.5
# How many one-factor terms to expect before any is found, and the ratio for each further factor.
BASELINE_TERMS, EFFECT_TERMS, PER_EXTRA_FACTOR = 2.0, 0.6, 0.5
# How many factors' worth of belief is kept for features that have not been used yet.
OPEN_MINDEDNESS = 8


class Term(NamedTuple):
    root: int
    factors: tuple[int, ...] = ()  # Places in the shape library, in order.

    def times(self, factor: int) -> "Term":
        return Term(self.root, tuple(sorted((*self.factors, factor))))

    def parts(self) -> list["Term"]:
        """The term without each of its factors in turn."""
        factors = self.factors
        return [Term(self.root, factors[:i] + factors[i + 1 :]) for i in range(len(factors))]


class Search:
    """The state of one search: the terms in play, and what they leave unexplained."""

    def __init__(
        self,
        library: ShapeLibrary,
        columns: Array,
        roots: Array,
        outcome: Floats,
        stream: np.random.Generator,
    ) -> None:
        self.library, self.stream, self.features = library, stream, len(columns)
        self.roots = np.ascontiguousarray(roots.T, dtype=np.float32)
        self.outcome = self.residual = outcome.astype(np.float32)
        self.shape_values = lru_cache(maxsize=400)(lambda place: library.shape(place)(columns))
        # Lists, which are quicker than arrays to read one item at a time.
        self.feature_of, self.log_prior = library.feature.tolist(), library.log_prior.tolist()
        self.family_starts = np.flatnonzero(np.diff(library.family, prepend=-1))
        self.twins = lru_cache(maxsize=None)(library.twins)
        self.bare = [Term(root) for root in range(len(self.roots))]
        self.is_baseline = (np.ptp(roots, axis=0) == 0).tolist()
        self.chosen = list(self.bare)
        self.runners_up: list[Term] = []
        self.visits: Counter[Term] = Counter()
        self.lines = [place for place, kind in enumerate(library.kind) if kind == "line"]

    def run(self, rounds: int) -> dict[Term, float]:
        idle = 0
        for turn in range(rounds):
            noise = self._noise()
            offers = self._offers(noise)
            pool = list(dict.fromkeys([*self.chosen, *self.runners_up, *offers, *self._variants()]))
            is_last = turn == rounds - 1 or idle >= 1
            fitted = self._fit(pool, noise, AVERAGING_STEPS if is_last else SEARCH_STEPS)
            gain = len(self.outcome) / 2 * np.log(noise / self._noise())
            idle = idle + 1 if gain < LEAST_GAIN else 0
            if is_last and (idle or turn == rounds - 1):
                break
        return fitted

    def _noise(self) -> float:
        return float(np.mean(self.residual**2)) + 1e-7

    def _values(self, terms: list[Term], extra: int = 0) -> Array:
        values = self.roots[[term.root for term in terms] + [0] * extra]
        for row, term in zip(values, terms, strict=False):
            for factor in term.factors:
                row *= self.shape_values(factor)
        return values

    def _offers(self, noise: float) -> list[Term]:
        """The most promising new terms: some parents, each times its best few shapes."""
        parents = self._parents()
        gains = self.library.gains(self._values(parents), self.residual, noise / TERM_SIZE**2)
        prior = self.library.log_prior + np.log(self._feature_shares()[self.library.feature])
        merit = gains / (2 * noise) + prior[:, None]
        merit -= [len(parent.factors) for parent in parents]
        # One offer per family, or the list would fill with the same step at neighbouring knots.
        is_top = merit == np.maximum.reduceat(merit, self.family_starts)[self.library.family]
        shapes, owners = np.nonzero(is_top)
        order = np.argsort(-merit[shapes, owners], kind="stable")[: 30 * OFFERS_PER_ROUND]
        offers: list[Term] = []
        per_pair = [[0] * self.features for _ in parents]
        per_feature = [0] * self.features
        for shape, owner in zip(shapes[order].tolist(), owners[order].tolist(), strict=True):
            feature = self.feature_of[shape]
            if (
                per_pair[owner][feature] < OFFERS_PER_PARENT_AND_FEATURE
                and per_feature[feature] < OFFERS_PER_FEATURE
            ):
                per_pair[owner][feature] += 1
                per_feature[feature] += 1
                offers.append(parents[owner].times(shape))
                if len(offers) == OFFERS_PER_ROUND:
                    break
        return offers

    def _parents(self) -> list[Term]:
        """The roots, then the least tried of the chosen terms, their parts and plain features."""
        stems = [t.factors for term in self.chosen for t in (term, *term.parts())]
        near = {
            Term(root, stem): 0.0
            for stem in stems
            for root in range(len(self.roots))
            if 0 < len(stem) < MOST_FACTORS
        }
        near |= {
            t: CHOSEN_DELAY for term in self.chosen for t in (term, *term.parts()) if t in near
        }
        far = {Term(0, (line,)): UNUSED_DELAY for line in self.lines}
        turns = {
            t: self.visits[t] + delay + self.stream.random() for t, delay in (far | near).items()
        }
        parents = sorted(turns, key=turns.__getitem__)[:PARENTS_PER_ROUND]
        self.visits.update(parents)
        return self.bare + parents

    def _variants(self) -> list[Term]:
        """Chosen terms with a factor dropped or swapped for a like one, or under another root."""
        variants = []
        family = self.library.family
        for term in self.chosen[len(self.bare) :]:
            variants += [Term(root, term.factors) for root in range(len(self.roots))]
            for part, factor in zip(term.parts(), term.factors, strict=True):
                alike = [
                    factor + step for step in (-2, -1, 1, 2) if 0 <= factor + step < len(family)
                ]
                alike = [other for other in alike if family[other] == family[factor]]
                alike += self.twins(factor)
                variants += [part, *(part.times(other) for other in alike)]
        fresh = list(dict.fromkeys([*self.chosen, *variants]))[len(self.chosen) :]
        return [fresh[i] for i in self.stream.permutation(len(fresh))[:OFFERS_PER_ROUND]]

    def _uses(self) -> Array:
        factors = [factor for term in self.chosen for factor in term.factors]
        return np.bincount(self.library.feature[factors], minlength=self.features)

    def _feature_shares(self) -> Floats:
        """The prior chance that the next factor is of each feature."""
        uses = self._uses()
        return (uses + OPEN_MINDEDNESS / self.features) / (int(uses.sum()) + OPEN_MINDEDNESS)

    def _log_odds(self, pool: list[Term]) -> Floats:
        """Kinds of term and features that have proved useful are likelier to be useful again."""
        chosen = set(self.chosen)
        kinds = Counter((self.is_baseline[root], len(factors)) for root, factors in self.chosen)
        uses, spare = self._uses().tolist(), OPEN_MINDEDNESS / self.features
        total = sum(uses) + OPEN_MINDEDNESS

        def log_odds(term: Term) -> float:
            own = term in chosen  # A term is no evidence for itself.
            is_baseline, order = self.is_baseline[term.root], len(term.factors)
            expected = BASELINE_TERMS if is_baseline else EFFECT_TERMS
            expected *= PER_EXTRA_FACTOR ** (order - 1)
            chance, of_shapes = (kinds[is_baseline, order] - own + expected) * factorial(order), 0.0
            for factor in term.factors:
                chance *= (uses[self.feature_of[factor]] - own + spare) / total
                of_shapes += self.log_prior[factor]
            return min(log(chance) + of_shapes, 0)

        return np.array([log_odds(term) if term.factors else np.inf for term in pool])

    def _fit(self, pool: list[Term], noise: float, steps: int) -> dict[Term, float]:
        values = self._values(pool, extra=1)
        values[-1] = self.outcome
        gram = cross_products(values.T)
        sizes = np.array(
            [TERM_SIZE * (1 if self.is_baseline[t.root] else EFFECT_SIZE) for t in pool]
        )
        ridge = noise / sizes**2
        ridge[: len(self.bare)] = 1e-3  # The roots themselves are all but free.
        start = np.arange(len(pool)) < len(self.chosen)
        odds, rows = self._log_odds(pool), len(self.outcome)
        average = average_models(gram, rows, ridge, odds, start, steps, self.stream)
        self.residual = self.outcome - average.coefficients.astype(np.float32) @ values[:-1]
        self.chosen = [pool[i] for i in np.flatnonzero(average.best)][:MOST_TERMS]
        likeliest = np.argsort(-average.inclusion * ~average.best, kind="stable")[:RUNNERS_UP]
        self.runners_up = [pool[i] for i in likeliest if average.inclusion[i] > 0]
        kept = np.flatnonzero(average.inclusion > 1e-3)
        return {pool[i]: float(average.coefficients[i]) for i in kept}
