"""Arms against a control: a cross-fitted, doubly robust comparison."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from causal_demo.arrays import Array, Flags, Floats, Integers
from causal_demo.errors import DataError
from causal_demo.methods.checks.overlap import (
    balance_table,
    comparable_rows,
    find_gaps,
    judge_comparison,
    judge_overlap,
    overlap_table,
    shares_of,
)
from causal_demo.methods.contrast import Contrast, Residuals
from causal_demo.methods.decisions.allocation import best_arms
from causal_demo.methods.decisions.contacts import by_lot
from causal_demo.methods.decisions.plans import ContactPlan, Mix
from causal_demo.methods.decisions.ranking import Ranking
from causal_demo.methods.decisions.targeting import (
    LEARNED,
    Targeting,
    choose_targeting,
    judge_priority,
    score_priority,
)
from causal_demo.methods.decisions.terms import Costs, Terms, terms_for
from causal_demo.methods.designs.adjusted import Analysis
from causal_demo.methods.designs.inputs import Inputs
from causal_demo.methods.designs.protocol import Ability
from causal_demo.methods.designs.scores import Scores
from causal_demo.methods.designs.strata import known_odds
from causal_demo.methods.estimate import Estimate, estimate_mean
from causal_demo.methods.luck import Luck
from causal_demo.methods.models.outcomes import OutcomeModels
from causal_demo.methods.models.propensities import PropensityModels
from causal_demo.methods.progress import Progress, portion
from causal_demo.methods.question import Estimand
from causal_demo.methods.review.new_rows import NewRows
from causal_demo.tables.labels import label_key, quoted, read_labels
from causal_demo.tables.study import Study
from causal_demo.words import Verdict


@dataclass(frozen=True, eq=False, repr=False)
class ArmsAnalysis(Analysis):
    design = "arms"
    raw_name = "difference"
    cost_unit = "contact"

    scores: Scores
    outcomes: OutcomeModels | None
    chances: PropensityModels | None

    @staticmethod
    def suits(study: Study) -> bool:
        return bool(study.arms)

    @classmethod
    def fit(cls, inputs: Inputs, progress: Progress | None) -> Self:
        study, models = inputs.study, inputs.models
        outcomes = chances = None
        if study.features and not study.randomized:
            learning = portion(progress, "Learning who was treated", 0, 0.35)
            chances = PropensityModels.fit(study, models.treatment, learning)
        if study.features:
            learning = portion(progress, "Learning the outcome", 0.35 if chances else 0, 1)
            outcomes = OutcomeModels.fit(study, study.outcome, models.outcome, learning)
        predictions, propensities = known_odds(study, outcomes.held_out if outcomes else None)
        propensities = chances.held_out if chances else propensities
        scores = Scores(study, predictions, propensities, find_gaps(study), inputs.rebalances)
        return cls(inputs, scores, outcomes, chances)

    @property
    def abilities(self) -> frozenset[Ability]:
        has: dict[Ability, bool] = {
            "ranking": True,
            "recommend": self.trusted,
            "balance": bool(self.study.features),
            # In a lottery everyone had the same odds, so there is no overlap to draw.
            "overlap": self.chances is not None,
            "best_mix": self.trusted and len(self.arms) > 1 and not self.inputs.case.is_counted,
        }
        return super().abilities | {ability for ability in has if has[ability]}

    @cached_property
    def contrasts(self) -> dict[int, Contrast]:
        answered = [place for place, (is_answered, _) in self._overlap.items() if is_answered]
        if not answered:
            raise DataError(self._overlap[1][1])
        return {place: self._contrast(place, self.question.estimand) for place in answered}

    @property
    def arms(self) -> list[Hashable]:
        return [self.study.arms[place] for place in self.contrasts]

    @property
    def control(self) -> Hashable:
        return self.study.arms[0]

    def raw(self, arm: object = None) -> float:
        control, treated = self.contrasts[self._place(arm)].sides
        return float(self.study.outcome[treated].mean() - self.study.outcome[control].mean())

    def action_name(self, arm: object = None) -> str:
        """A label that says nothing by itself, such as 1 or yes, comes with its column's name."""
        arm = self.arms[self._position(arm)] if arm is None else arm
        key = label_key(arm)
        if any(map(str.isalpha, key)) and key not in ("yes", "no", "y", "n"):
            return quoted(arm)
        return f"{quoted(self.treatment_name)} = {key if isinstance(arm, float) else arm}"

    def comparison(self, arm: object = None) -> Verdict:
        if not self.trusted:
            return Verdict("No.", self.doubts[0].text)
        place = self._place(arm)
        return judge_comparison(
            self.study,
            self.contrasts[place],
            self.question.estimand,
            self._overlap[place][1],
            self.balance(arm),
        )

    def overlap(self, arm: object = None) -> pd.DataFrame:
        return overlap_table(self.study, self.scores.propensities, self._place(arm))

    def balance(self, arm: object = None) -> pd.DataFrame:
        place = self._place(arm)

        def gaps() -> pd.DataFrame:
            weights = self.scores.inverse_weights(place, self.question.estimand)
            return balance_table(self.study, weights, place)

        return self._once(("balance", place), gaps).copy()

    def ranking(
        self,
        by: Literal["uplift", "likely_buyers"] | ArrayLike = "uplift",
        arm: object = None,
        *,
        sign: int | None = None,
    ) -> Ranking:
        place, sign = self._place(arm), sign or self.question.sign
        if isinstance(by, str):
            kind, priority = by, self._learned_priority(by, place, sign)
        else:
            kind, priority = "score", score_priority(self._per_row(by))
        return judge_priority(self.study, self._contrast(place, "ate"), kind, priority, sign)

    def targeting(
        self, arm: object = None, score: str | None = None, progress: Progress | None = None
    ) -> Targeting:
        """Each ranking's held-out curve, and the one, if any, that the advice follows."""
        return self._targeting(self._place(arm), self.question.sign, score, progress)

    def plan(
        self,
        terms: Terms,
        arm: object = None,
        score: str | None = None,
        progress: Progress | None = None,
    ) -> ContactPlan:
        self._require_trust()
        label = self.arms[self._position(arm)]
        return ContactPlan.of(self.targeting(arm, score, progress), label, terms)

    def recommend(
        self,
        table: pd.DataFrame | None = None,
        *,
        costs: Costs = 0.0,
        margin: float = 1.0,
        budget: float = np.inf,
        score: str | None = None,
    ) -> pd.Series:
        sign, terms = self._terms(costs, margin, budget)
        self._check_advisable(table)
        if table is not None:
            self._read(table).warn()
        gains = self._gains(table, sign, score)
        order = np.arange(len(gains))
        if budget < np.inf:
            order = by_lot(self.table if table is None else table, self.study.seed)
        chosen = np.empty(len(gains), dtype=np.intp)
        chosen[order] = self._choose(gains.iloc[order], terms)[0]
        return pd.Series(pd.Index([self.control, *self.arms])[chosen], gains.index)

    def policy_value(
        self, policy: ArrayLike, *, costs: Costs = 0.0, margin: float = 1.0
    ) -> Estimate:
        (sign, terms), labels = self._terms(costs, margin), read_labels(self._per_row(policy))
        places = [0 if key == label_key(self.control) else self._place(key) for key in labels.keys]
        chosen = np.array([*places, 0])[labels.codes]
        profits, lucks = np.zeros(len(chosen)), []
        for place, arm in zip(self.contrasts, self.arms, strict=True):
            contrast = self._contrast(place, "ate")
            rows = (chosen == place) & contrast.rows
            profits[rows] = sign * terms.worth * contrast.scores[rows] - terms.cost_of(arm)
            lucks.append(contrast.luck.times(sign * terms.worth * rows))
        return estimate_mean(profits, self.study.cluster, luck=reduce(Luck.joined, lucks))

    def best_mix(self, terms: Terms, score: str | None = None) -> Mix:
        costs = {arm: terms.cost_of(arm) for arm in self.arms}
        policy = self.recommend(costs=costs, margin=terms.worth, budget=terms.budget, score=score)
        profit = self.policy_value(policy, costs=costs, margin=terms.worth)
        return Mix(policy.value_counts().to_dict(), profit, len(self.study.outcome))

    @cached_property
    def _overlap(self) -> dict[int, tuple[bool, str]]:
        """By place: whether the arm can be answered, and a sentence on who has no comparison."""
        study, estimand = self.study, self.question.estimand
        return {
            place: judge_overlap(study, place, self._contrast(place, estimand), estimand)
            for place in range(1, len(study.arms))
        }

    def _own_notes(self) -> list[str]:
        return [sentence for _, sentence in self._overlap.values() if sentence]

    def _contrast(self, place: int, estimand: Estimand) -> Contrast:
        return self._once(
            ("contrast", place, estimand), lambda: self.scores.contrast(place, estimand)
        )

    def _capped_contrast(self, place: int, low: float, high: float) -> Contrast:
        study = replace(self.study, outcome=np.clip(self.study.outcome, low, high))
        predictions = np.clip(self.scores.predictions, low, high)
        capped = replace(self.scores, study=study, predictions=predictions)
        return capped.contrast(place, self.question.estimand)

    def _predict(self, new: NewRows, progress: Progress | None = None) -> pd.DataFrame:
        effects = super()._predict(new, progress)
        return effects.clip(-1, 1) if self.study.is_yes_no else effects

    def _residuals(self, place: int) -> Residuals:
        return self.scores.residuals(place)

    def _rival_effects(self, matrix: Array | None) -> Floats:
        assert self.outcomes is not None
        candidates = self.outcomes.candidates
        predicted = candidates.held_out if matrix is None else candidates.predict(matrix)
        return predicted - predicted[:, :1]

    def _comparable(self, matrix: Array) -> Flags:
        if self.chances is None:
            return np.ones((len(matrix), len(self.study.arms)), dtype=bool)
        chances = self.chances.predict(matrix)
        return comparable_rows(chances, shares_of(self.study), matrix, self.scores.gaps, "ate")

    def _choose(self, gains: pd.DataFrame, terms: Terms) -> tuple[Integers, Sequence[str]]:
        costs = np.array([terms.cost_of(arm) for arm in gains])
        chosen = best_arms(terms.worth * gains.to_numpy(), costs, terms.budget)
        return chosen, [str(label) for label in (self.control, *gains)]

    def _gains(self, table: pd.DataFrame | None, sign: int, score: str | None) -> pd.DataFrame:
        """The effects, replaced by what the chosen ranking warrants where that is not uplift."""
        gains = super()._gains(table, sign, score)
        for column, place in enumerate(self.contrasts):
            known = gains.iloc[:, column].notna().to_numpy()
            if not known.any() or (found := self._targeting(place, sign, score)).chosen == "uplift":
                continue
            warranted: Floats | float = found.average.value
            if found.by_rank and found.chosen == "score":
                own = self._column(self.table if table is None else table, str(score))
                warranted = found.by_rank.predict(score_priority(own))
            elif found.by_rank:
                warranted = found.by_rank.predict(self._untreated_outcomes(table))
            gains.iloc[:, column] = np.where(known, warranted, np.nan)
        return gains

    def _untreated_outcomes(self, table: pd.DataFrame | None) -> Floats:
        if table is None:
            held_out = np.full(len(self.table), np.nan)
            held_out[self._positions] = self.scores.predictions[:, 0]
            return held_out
        assert self.outcomes is not None
        return self.outcomes.predict(self._read(table).matrix)[:, 0]

    def _targeting(
        self, place: int, sign: int, score: str | None, progress: Progress | None = None
    ) -> Targeting:
        def choose() -> Targeting:
            contrast, priorities, heterogeneity = self._contrast(place, "ate"), {}, None
            if not contrast.rows.any():
                label = quoted(self.study.arms[place])
                raise DataError(f"Nobody could have had both {label} and the control.")
            if self.study.features:
                heterogeneity = self._effect_models(progress)[place].p_value
                priorities = {by: self._learned_priority(by, place, sign) for by in LEARNED}
            if score:
                priorities["score"] = score_priority(self._per_row(self._column(self.table, score)))
            if progress:
                progress(1, "Judging the rankings")
            return choose_targeting(
                self.study, contrast, self._residuals(place), priorities, heterogeneity, sign
            )

        return self._once(("targeting", place, sign, score), choose)

    def _learned_priority(self, by: str, place: int, sign: int) -> Floats:
        if by == "uplift":
            return sign * self._effect_models()[place].held_out
        if by == "likely_buyers":
            return self.scores.predictions[:, 0]
        raise DataError('Rank by "uplift", by "likely_buyers", or by a number per row.')

    def _terms(self, costs: Costs, margin: float, budget: float = np.inf) -> tuple[int, Terms]:
        """The direction that is wanted, which a negative margin turns round, and the prices."""
        terms = terms_for(self.study.arms, self.arms, costs, abs(margin), budget)
        return self.question.sign * (-1 if margin < 0 else 1), terms
