"""The result of `analyze`: one fit, and the questions that it answers on demand."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from causal_demo.arrays import Array, Floats
from causal_demo.errors import DataError
from causal_demo.methods.checks.overlap import Estimand, balance_table, overlap_table
from causal_demo.methods.checks.sensitivity import (
    Sensitivity,
    Strength,
    sensitivity_of,
    strength_of,
)
from causal_demo.methods.checks.subgroups import subgroup_effects
from causal_demo.methods.decisions.allocation import best_arms
from causal_demo.methods.decisions.ranking import Ranking, judge_ranking
from causal_demo.methods.designs.dose_curve import dose_curve
from causal_demo.methods.estimate import Estimate, estimate_mean
from causal_demo.methods.fitting import AmountFit, ArmsFit, Models, fit_study, residual_of_amount
from causal_demo.methods.models.effects import FOLD_INFLATION, EffectModel, fit_effects
from causal_demo.methods.progress import Progress, portion
from causal_demo.methods.scores import Contrast, Scores
from causal_demo.tables.features import encode
from causal_demo.tables.labels import label_key, quoted, read_labels, some_of
from causal_demo.tables.roles import as_numbers, column_of
from causal_demo.tables.study import Study


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """Methods that take an `arm` take its label, which may be left out where there is only one.

    Per-row arguments and results line up with the rows of the table that was analysed.
    """

    table: pd.DataFrame
    study: Study
    estimand: Estimand
    models: Models
    fit: ArmsFit | AmountFit
    # By the arm's place in `study.arms`. An arm that nobody has a comparison for is absent.
    contrasts: Mapping[int, Contrast]
    notes: list[str]
    _effect_models: dict[int, EffectModel] = field(default_factory=dict)

    def __repr__(self) -> str:
        return "\n".join([self.effects.to_string(), "", *self.notes])

    @property
    def arms(self) -> list[Hashable]:
        """The labels that have an effect: the arms but the control, or an amount's column name."""
        return [(self.study.arms or (None, self.study.treatment_name))[k] for k in self.contrasts]

    @cached_property
    def effects(self) -> pd.DataFrame:
        """Per arm: the `raw` difference, the `estimate`, its `std_error`, `low` and `high`."""
        rows = [
            {"raw": self.study.raw_difference(k), **contrast.estimate(self.study).as_row()}
            for k, contrast in self.contrasts.items()
        ]
        return pd.DataFrame(rows, index=pd.Index(self.arms, name=self.study.treatment_name))

    def effect(self, arm: object = None) -> Estimate:
        return self.contrasts[self._place(arm)].estimate(self.study)

    def effects_by(self, groups: str | ArrayLike, arm: object = None) -> pd.DataFrame:
        """The effect in each group of a column known before the treatment, or of given labels."""
        is_name = isinstance(groups, str | int)
        column = self._per_row(column_of(self.table, str(groups)) if is_name else groups)
        place = self._place(arm)
        return subgroup_effects(self.study, self.contrasts[place], place, column)

    def predict(self, table: pd.DataFrame, progress: Progress | None = None) -> pd.DataFrame:
        """Each row's own expected effect of each arm: a guess, where `comparable` is false."""
        matrix = encode(self.study.features, table)
        if self.study.features and len(table):
            self.learn_effects(progress)
            rivals = self.fit.rival_effects(matrix)
            effects = [m.predict(matrix, rivals[:, k]) for k, m in self._effect_models.items()]
        else:
            effects = [np.full(len(table), value) for value in self.effects["estimate"]]
        reach = 1 if self.study.is_yes_no and self.study.arms else np.inf
        return self._by_arm(np.clip(np.column_stack(effects), -reach, reach), table.index)

    def comparable(self, table: pd.DataFrame) -> pd.DataFrame:
        """Whether the study holds people like each row both in each arm and in the control."""
        matrix = encode(self.study.features, table)
        if not len(table):
            return self._by_arm(np.empty((0, len(self.contrasts)), dtype=bool), table.index)
        found = self.fit.comparable(matrix)
        return self._by_arm(found[:, list(self.contrasts)], table.index)

    def learn_effects(self, progress: Progress | None = None) -> None:
        """Fit the models of individual effects now. Whatever needs them does so on first use."""
        if not self.study.features:
            raise DataError("Without covariates, people cannot be told apart. Name some.")
        for turn, arm in enumerate(self.contrasts):
            if arm not in self._effect_models:
                span = (turn / len(self.contrasts), (turn + 1) / len(self.contrasts))
                self._effect_models[arm] = fit_effects(
                    self.study,
                    self.fit.residuals(arm),
                    self.fit.rival_effects()[:, arm],
                    portion(progress, "Learning who responds", *span),
                )

    def held_out_effects(self) -> pd.DataFrame:
        """Each analysed row's effect by models that never saw it; NaN with no comparison."""
        self.learn_effects()
        effects = np.full((len(self.table), len(self.contrasts)), np.nan)
        for column, (arm, model) in enumerate(self._effect_models.items()):
            rows = self.fit.contrast(arm, "ate").rows
            effects[self.study.positions[rows], column] = model.held_out[rows]
        return self._by_arm(effects, self.table.index)

    def heterogeneity(self, arm: object = None) -> float:
        """The p-value of "the effect is the same for everyone"."""
        self.learn_effects()
        return self._effect_models[self._place(arm)].p_value

    def recommend(
        self,
        table: pd.DataFrame | None = None,
        *,
        costs: float | Mapping[Hashable, float] = 0.0,
        margin: float = 1.0,
        budget: float = np.inf,
    ) -> pd.Series:
        """Each row's best arm, when a unit of outcome is worth `margin`, within a total `budget`.

        With no `table` it is for the analysed rows, held out, and fit for `policy_value`.
        """
        prices = self._costs(costs)
        _check_margin(margin)
        if not budget >= 0:
            raise DataError(f"The budget cannot be {budget}. Give an amount from 0 up.")
        effects = (
            self.held_out_effects()
            if table is None
            else self.predict(table).where(self.comparable(table))
        )
        chosen = best_arms(margin * effects.to_numpy(), prices[list(self.contrasts)], budget)
        return pd.Series(pd.Index([self.study.arms[0], *self.arms])[chosen], effects.index)

    def policy_value(
        self,
        policy: ArrayLike,
        *,
        costs: float | Mapping[Hashable, float] = 0.0,
        margin: float = 1.0,
    ) -> Estimate:
        """Profit per person, over giving everyone the control, of giving each row the named arm.

        A row with no comparison for its arm counts as left alone, so every policy is averaged over
        the same people. Learn the policy without these outcomes.
        """
        _check_margin(margin)
        prices, labels = self._costs(costs), read_labels(self._per_row(policy))
        control = label_key(self.study.arms[0])
        places = [0 if key == control else self._place(key) for key in labels.keys]
        chosen = np.array([*places, 0])[labels.codes]
        profits = np.zeros(len(chosen))
        for arm in self.contrasts:
            contrast = self.fit.contrast(arm, "ate")
            rows = (chosen == arm) & contrast.rows
            profits[rows] = margin * contrast.scores[rows] - prices[arm]
        return estimate_mean(profits, self.study.cluster)

    def ranking(
        self,
        by: Literal["uplift", "likely_buyers"] | ArrayLike = "uplift",
        arm: object = None,
        *,
        sign: int = 1,
    ) -> Ranking:
        """The held-out uplift curve of contacting by predicted effect, by the outcome expected
        without treatment, or by a score per row (blanks last), among rows with a comparison.

        With a `sign` of -1, the gain is the fall in the outcome.
        """
        place, scores = self._place(arm), self.scores
        kind = by if isinstance(by, str) else None
        if kind == "uplift":
            self.learn_effects()
            priority = sign * self._effect_models[place].held_out
        elif kind == "likely_buyers":
            priority = scores.predictions[:, 0]
        else:
            numbers = None if kind else as_numbers(self._per_row(by))
            if numbers is None or np.isnan(numbers).all():
                raise DataError('Rank by "uplift", by "likely_buyers", or by a number per row.')
            ranks = np.unique(np.nan_to_num(numbers, nan=-np.inf), return_inverse=True)[1]
            priority = ranks.astype(float)
        contrast, cluster = scores.contrast(place, "ate"), self.study.cluster
        return judge_ranking(
            sign * contrast.scores[contrast.rows],
            priority[contrast.rows],
            None if cluster is None else cluster[contrast.rows],
            inflation=FOLD_INFLATION if kind == "uplift" else 1.0,
        )

    def overlap(self, arm: object = None) -> pd.DataFrame:
        """Were the arm and the control given to similar people? Shares by chance of the arm."""
        return overlap_table(self.study, self.scores.propensities, self._place(arm))

    def balance(self, arm: object = None) -> pd.DataFrame:
        """Does weighting make the arm and the control alike? Each covariate's gap."""
        place = self._place(arm)
        return balance_table(self.study, self.scores.inverse_weights(place, self.estimand), place)

    def sensitivity(self, arm: object = None) -> Sensitivity:
        """How strong would a hidden confounder have to be to change the answer?"""
        return sensitivity_of(self.contrasts[self._place(arm)], self.effect(arm))

    def benchmark(
        self, covariate: str, arm: object = None, progress: Progress | None = None
    ) -> Strength:
        """How strong a confounder a known covariate is. It refits the models without it."""
        place, name = self._place(arm), str(column_of(self.table, covariate).name)
        blind = fit_study(self.study.without(name), self.models, progress)
        return strength_of(self.contrasts[place], blind.contrast(place, self.estimand))

    def dose_curve(self) -> pd.DataFrame:
        """For an amount: the adjusted curve with its band, beside the naive ones."""
        if isinstance(self.fit, ArmsFit):
            raise DataError("A curve needs a treatment that is an amount. Read `effects` instead.")
        study, models = self.study, self.models
        return dose_curve(
            study, self.fit.unexplained, lambda v: residual_of_amount(study, v, models)
        )

    @property
    def scores(self) -> Scores:
        if isinstance(self.fit, AmountFit):
            raise DataError("This needs a treatment with arms, not an amount. Name a control.")
        return self.fit.scores

    def _place(self, arm: object) -> int:
        places = dict(zip(map(label_key, self.arms), self.contrasts, strict=True))
        if arm is None and len(places) == 1:
            return next(iter(self.contrasts))
        if label_key(arm) not in places:
            cause = (
                "There are several arms" if arm is None else f"{quoted(arm)} has no estimate here"
            )
            raise DataError(f"{cause}. Name one of {some_of(self.arms, 'or')}.")
        return places[label_key(arm)]

    def _costs(self, costs: float | Mapping[Hashable, float]) -> Floats:
        """The cost of each arm by its place. The control is free."""
        prices = np.full(self.scores.predictions.shape[1], np.nan)
        given = costs if isinstance(costs, Mapping) else dict.fromkeys(self.arms, costs)
        control, *others = map(label_key, self.study.arms)
        unanswered = set(others) - set(map(label_key, self.arms))
        for arm, cost in given.items():
            if label_key(arm) == control:
                if cost != 0:
                    raise DataError("The control is free. Give each arm's cost beyond the control.")
            elif label_key(arm) not in unanswered:
                prices[self._place(arm)] = cost
        if not all(0 <= prices[arm] < np.inf for arm in self.contrasts):
            raise DataError(f"Give a cost from 0 up for each of {some_of(self.arms)}.")
        return prices

    def _per_row(self, values: ArrayLike) -> pd.Series:
        """Values given for the table's rows, in the study's order."""
        if np.shape(values) != (len(self.table),):
            raise DataError(f"Give one value for each of the table's {len(self.table):,} rows.")
        if isinstance(values, pd.Series) and _is_reordered(values.index, self.table.index):
            raise DataError(
                "These values are in another order than the table's rows. Match them with "
                "`.reindex(table.index)`, or use `.to_numpy()` to take them as they stand."
            )
        return pd.Series(values).iloc[self.study.positions]

    def _by_arm(self, values: Array, index: pd.Index) -> pd.DataFrame:
        return pd.DataFrame(values, index=index, columns=pd.Index(self.arms))


def _is_reordered(given: pd.Index, own: pd.Index) -> bool:
    return not given.equals(own) and set(given) == set(own)


def _check_margin(margin: float) -> None:
    if not np.isfinite(margin):
        raise DataError(f"The margin cannot be {margin}. Give what a unit of outcome is worth.")
