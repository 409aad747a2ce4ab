"""What the designs that hold covariates fixed have in common: one fit, and questions on demand."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Literal, NoReturn, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from causal_demo.arrays import Array, Flags, Floats, Integers
from causal_demo.errors import DataError
from causal_demo.methods.checks.outliers import OutlierCheck, check_outliers
from causal_demo.methods.checks.placebo import PlaceboCheck, placebo_question
from causal_demo.methods.checks.segments import Segment, find_segments
from causal_demo.methods.checks.sensitivity import (
    Sensitivity,
    Strength,
    likeliest_confounder,
    sensitivity_of,
    strength_of,
)
from causal_demo.methods.checks.subgroups import subgroup_effects
from causal_demo.methods.contrast import Contrast, Residuals
from causal_demo.methods.decisions.contacts import contact_list, dealt_afresh
from causal_demo.methods.decisions.plans import Mix, Plan
from causal_demo.methods.decisions.ranking import Ranking
from causal_demo.methods.decisions.terms import Costs, Terms
from causal_demo.methods.designs.inputs import Inputs
from causal_demo.methods.designs.protocol import Ability, Result
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.models.effects import EffectModel
from causal_demo.methods.notes import assumptions
from causal_demo.methods.progress import Progress, portion
from causal_demo.methods.question import Estimand, Question
from causal_demo.methods.review.finding import Finding
from causal_demo.methods.review.missing import judge_bounds
from causal_demo.methods.review.new_rows import NewRows, read_new_rows
from causal_demo.once import Once
from causal_demo.tables.roles import column_of, currency_of
from causal_demo.tables.study import Study


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Result):
    """The result of `analyze`. Per-row arguments and answers line up with the table's rows.

    A design subclasses this. Here an arm's *place* is its number in `study.arms`; an amount is 1.
    """

    inputs: Inputs
    _once: Once = field(default_factory=Once, init=False)

    # What a design supplies.

    @staticmethod
    @abstractmethod
    def suits(study: Study) -> bool: ...

    @classmethod
    @abstractmethod
    def fit(cls, inputs: Inputs, progress: Progress | None) -> Self: ...

    @property
    @abstractmethod
    def contrasts(self) -> Mapping[int, Contrast]:
        """By place. An arm that nobody has a comparison for is absent."""

    @property
    @abstractmethod
    def control(self) -> Hashable | None:
        """The label that the effects are measured against, if there is one."""

    @abstractmethod
    def plan(
        self,
        terms: Terms,
        arm: object = None,
        score: str | None = None,
        progress: Progress | None = None,
    ) -> Plan:
        """What to do about one arm at these prices, and the held-out profit of doing so."""

    @abstractmethod
    def _contrast(self, place: int, estimand: Estimand) -> Contrast: ...

    @abstractmethod
    def _capped_contrast(self, place: int, low: float, high: float) -> Contrast: ...

    @abstractmethod
    def _residuals(self, place: int) -> Residuals: ...

    @abstractmethod
    def _rival_effects(self, matrix: Array | None) -> Floats:
        """Rows by places by outcome models: each one's effect, held out or else for new rows."""

    @abstractmethod
    def _comparable(self, matrix: Array) -> Flags:
        """New rows by places: whether the study holds a comparison for each."""

    @abstractmethod
    def _choose(self, gains: pd.DataFrame, terms: Terms) -> tuple[Integers, Sequence[str]]: ...

    @abstractmethod
    def _own_notes(self) -> list[str]: ...

    # The answer.

    @property
    def table(self) -> pd.DataFrame:
        return self.inputs.table

    @property
    def question(self) -> Question:
        return self.inputs.question

    @property
    def study(self) -> Study:
        return self.inputs.study

    @property
    def treatment_name(self) -> str:
        return self.study.treatment_name

    @property
    def currency(self) -> str:
        """The sign that the outcome's values bore in the file, if they were money."""
        return currency_of(self.table, self.study.outcome_name)

    @property
    def abilities(self) -> frozenset[Ability]:
        has: dict[Ability, bool] = {
            "outliers": True,
            "placebo": not self.inputs.case.is_counted,
            "benchmark": not self.study.randomized,
            "plan": self.trusted,
            "segments": self.trusted,
        }
        return frozenset(ability for ability in has if has[ability])

    @cached_property
    def notes(self) -> list[str]:
        taken_on_trust = assumptions(self.study, self.question.estimand)
        doubts = [finding.text for finding in self.doubts]
        others = [finding.text for finding in self.findings if finding.ending != "withheld"]
        return [*doubts, *others, *self.study.notes, *self._own_notes(), *taken_on_trust]

    @cached_property
    def findings(self) -> list[Finding]:
        return judge_bounds(self.inputs.case, {arm: self.effect(arm) for arm in self.arms})

    @property
    def rows(self) -> list[tuple[str, int, int]]:
        """Each group's label, its rows kept and its rows left out for a blank."""
        return list(self.inputs.case.tally)

    def effect(self, arm: object = None) -> Estimate:
        place = self._place(arm)
        return self._once(("effect", place), lambda: self.contrasts[place].estimate(self.study))

    def gain(self, arm: object = None) -> Estimate:
        """The effect, counted upwards in the direction that is better."""
        return self.effect(arm).times(self.question.sign)

    def is_for_everyone(self, arm: object = None) -> bool:
        """Whether every usable row has a comparison."""
        return bool(self.contrasts[self._place(arm)].rows.all())

    def effects_by(self, groups: str | ArrayLike, arm: object = None) -> pd.DataFrame:
        """The effect in each group of a column known before the treatment, or of given labels."""
        is_name = isinstance(groups, str | int)
        column = self._per_row(self._column(self.table, str(groups)) if is_name else groups)
        return subgroup_effects(self.study, self.contrasts[self._place(arm)], column)

    # Who responds.

    def predict(self, table: pd.DataFrame, progress: Progress | None = None) -> pd.DataFrame:
        """Each row's own expected effect of each arm: a guess, where `comparable` is false."""
        new = self._read(table)
        new.warn()
        return self._predict(new, progress)

    def comparable(self, table: pd.DataFrame) -> pd.DataFrame:
        """Whether the study holds people like each row both in each arm and in the control."""
        return self._compare(self._read(table))

    def unlike(self, table: pd.DataFrame) -> list[Finding]:
        """Each column in which some of these rows are unlike any that were studied."""
        return [found.finding for found in self._read(table).unlike]

    def held_out_effects(self, progress: Progress | None = None) -> pd.DataFrame:
        """Each analysed row's effect by models that never saw it; NaN with no comparison."""
        models = self._effect_models(progress)
        return self._in_table_order({place: model.held_out for place, model in models.items()})

    def heterogeneity(self, arm: object = None) -> float:
        """The p-value of "the effect is the same for everyone"."""
        return self._effect_models()[self._place(arm)].p_value

    def segments(self, arm: object = None) -> list[Segment]:
        """Up to four groups that can be said in words, the largest effect first."""
        place = self._place(arm)
        return self._once(
            ("segments", place), lambda: find_segments(self.study, self._contrast(place, "ate"))
        )

    # Challenges.

    def sensitivity(self, arm: object = None) -> Sensitivity:
        """How strong would a hidden confounder have to be to change the answer?"""
        return sensitivity_of(self.contrasts[self._place(arm)], self.effect(arm))

    def likeliest_confounder(self, arm: object = None) -> str:
        """The covariate that goes most with both the action and the outcome."""
        place = self._place(arm)
        name = self._once(("confounder", place), lambda: likeliest_confounder(self.study, place))
        return self.inputs.case.reading.source_of(name)

    def benchmark(
        self, covariate: str, arm: object = None, progress: Progress | None = None
    ) -> Strength:
        """How strong a confounder a known covariate is. It refits the models without it."""
        place, reading = self._place(arm), self.inputs.case.reading
        name = reading.source_of(str(column_of(self.inputs.case.table, covariate).name))

        def strengths() -> dict[int, Strength]:
            study = self.study.without(name)
            for derived in (n for n in study.covariate_names if reading.source_of(n) == name):
                study = study.without(derived)
            blind = self.fit(replace(self.inputs, study=study), progress)
            return {
                k: strength_of(known, blind._contrast(k, self.question.estimand))
                for k, known in self.contrasts.items()
            }

        return self._once(("benchmark", name), strengths)[place]

    def placebo(
        self, earlier: str, arm: object = None, progress: Progress | None = None
    ) -> PlaceboCheck:
        """The same analysis on an outcome from before the action. It should find nothing."""
        if not self.can("placebo"):
            raise DataError(
                "A placebo test needs a row for each person, and these rows are counts."
            )
        case = self.inputs.case
        column, label = column_of(case.table, earlier), self.arms[self._position(arm)]

        def checks() -> dict[Hashable, PlaceboCheck]:
            question = placebo_question(case.question, self.study, column)
            study = question.study(case.table.iloc[np.sort(self.study.positions)])
            inputs = replace(self.inputs, study=study)
            test, is_known = self.fit(inputs, progress), column.name in self.study.covariate_names
            return {
                k: PlaceboCheck(test.effect(k), test.study.is_yes_no, is_known) for k in test.arms
            }

        found = self._once(("placebo", column.name), checks)
        if label not in found:
            raise DataError("Too few rows have both the earlier outcome and a comparison.")
        return found[label]

    def outliers(self, arm: object = None) -> OutlierCheck:
        """The estimate again, with the most extreme outcomes capped."""
        place = self._place(arm)
        rescore = partial(self._capped_contrast, place)
        return self._once(
            ("outliers", place), lambda: check_outliers(self.study, self.effect(arm), rescore)
        )

    # Decisions.

    def contact_list(
        self,
        terms: Terms,
        arm: object = None,
        *,
        table: pd.DataFrame | None = None,
        identifier: str | None = None,
        when: str | None = None,
        score: str | None = None,
    ) -> pd.DataFrame:
        """Each customer with their advice, best first: on one `arm` or, with none, their best.

        It is for a new `table` if one is given, and otherwise for the one that was analysed. With
        an `identifier`, a customer is listed once, by the newest rows if `when` names a time.
        """
        sign = self.question.sign
        self._check_advisable(table)
        gains = self._gains(table, sign, score)
        if table is None:
            table, copies = self.table, self.inputs.case.copies
            # Rows that were left out for a blank are as good as new.
            unseen = np.ones(len(table), dtype=bool)
            unseen[self._positions] = unseen[copies] = False
            if unseen.any():
                gains.loc[unseen] = self._gains(table[unseen], sign, score).to_numpy()
            if len(copies):
                firsts = np.delete(np.arange(len(table)), copies)
                table, gains = table.iloc[firsts], gains.iloc[firsts]
            known = [*self.question.covariates, *filter(None, [score])]
            gains = dealt_afresh(gains, table, [str(column_of(table, n).name) for n in known])
        gains = gains if arm is None else gains.iloc[:, [self._position(arm)]]
        return contact_list(
            table,
            gains,
            self._choose,
            terms,
            identifier=identifier,
            when=when,
            sign=sign,
            seed=self.study.seed,
        )

    # What only some designs can do: see `can`.

    def overlap(self, arm: object = None) -> pd.DataFrame:
        """Were the arm and the control given to similar people? Shares by chance of the arm."""
        self._needs_arms()

    def balance(self, arm: object = None) -> pd.DataFrame:
        """Does weighting make the arm and the control alike? Each covariate's gap."""
        self._needs_arms()

    def ranking(
        self,
        by: Literal["uplift", "likely_buyers"] | ArrayLike = "uplift",
        arm: object = None,
        *,
        sign: int | None = None,
    ) -> Ranking:
        """The held-out uplift curve of contacting people in some order, among those compared.

        The order is by predicted effect, by the outcome expected without treatment, or by a score
        per row, with blanks last. With a `sign` of -1, the gain is the fall in the outcome.
        """
        self._needs_arms()

    def recommend(
        self,
        table: pd.DataFrame | None = None,
        *,
        costs: Costs = 0.0,
        margin: float = 1.0,
        budget: float = np.inf,
        score: str | None = None,
    ) -> pd.Series:
        """Each row's best arm, when a unit of outcome is worth `margin`, within a total `budget`.

        People are told apart only by a ranking that clearly beats a random pick on held-out rows:
        uplift, likely buyers or the column `score`. Failing that, each is given the average effect.
        With no `table` it is for the analysed rows, held out, and fit for `policy_value`.
        """
        self._needs_arms()

    def policy_value(
        self, policy: ArrayLike, *, costs: Costs = 0.0, margin: float = 1.0
    ) -> Estimate:
        """Profit per person, over giving everyone the control, of giving each row the named arm.

        A row with no comparison for its arm counts as left alone, so every policy is averaged over
        the same people. Learn the policy without these outcomes.
        """
        self._needs_arms()

    def best_mix(self, terms: Terms, score: str | None = None) -> Mix:
        """What it would bring to give each person the best of several arms."""
        self._needs_arms()

    def dose_curve(self) -> pd.DataFrame:
        """For an amount: the adjusted curve with its band, beside the naive ones."""
        raise DataError("A curve needs a treatment that is an amount. Read `effects` instead.")

    def _needs_arms(self) -> NoReturn:
        raise DataError("This needs a treatment with arms, not an amount. Name a control.")

    def _check_advisable(self, table: pd.DataFrame | None) -> None:
        self._require_trust()
        if table is not None:
            self._read(table).refuse_if_wholly_unlike()
        elif self.inputs.case.is_counted:
            raise DataError(
                "Each row here is many people. For advice on each, give a table of them."
            )

    def _gains(self, table: pd.DataFrame | None, sign: int, score: str | None) -> pd.DataFrame:
        """The gains to act on: for new rows, or held out. NaN where there is no comparison."""
        if table is not None:
            new = self._read(table)
            return sign * self._predict(new).where(self._compare(new))
        if self.study.features:
            return sign * self.held_out_effects()
        averages = zip(self.contrasts, self.effects["estimate"], strict=True)
        return sign * self._in_table_order(
            {k: np.full(len(self.study.fold), v) for k, v in averages}
        )

    def _read(self, table: pd.DataFrame) -> NewRows:
        return read_new_rows(self.inputs.case, self.study, table)

    def _predict(self, new: NewRows, progress: Progress | None = None) -> pd.DataFrame:
        if self.study.features and len(new.index):
            rivals, models = self._rival_effects(new.matrix), self._effect_models(progress)
            effects = [model.predict(new.matrix, rivals[:, k]) for k, model in models.items()]
        else:
            effects = [np.full(len(new.index), value) for value in self.effects["estimate"]]
        return self._by_arm(np.column_stack(effects), new.index)

    def _compare(self, new: NewRows) -> pd.DataFrame:
        if not len(new.index):
            return self._by_arm(np.empty((0, len(self.arms)), dtype=bool), new.index)
        found = self._comparable(new.matrix)[:, list(self.contrasts)]
        return self._by_arm(found & new.is_alike[:, None], new.index)

    @cached_property
    def _positions(self) -> Integers:
        """For each row of the study, its position in the table."""
        return self.inputs.case.rows[self.study.positions]

    def _effect_models(self, progress: Progress | None = None) -> dict[int, EffectModel]:
        if not self.study.features:
            raise DataError("Without covariates, people cannot be told apart. Name some.")

        def fit(turn: int, place: int) -> EffectModel:
            span = (turn / len(self.arms), (turn + 1) / len(self.arms))
            learning = portion(progress, "Learning who responds", *span)
            rivals = self._rival_effects(None)[:, place]
            return EffectModel.fit(self.study, self._residuals(place), rivals, learning)

        return {
            place: self._once(("effect model", place), partial(fit, turn, place))
            for turn, place in enumerate(self.contrasts)
        }

    def _place(self, arm: object) -> int:
        return list(self.contrasts)[self._position(arm)]

    def _column(self, table: pd.DataFrame, name: str) -> pd.Series:
        return self.inputs.case.blanked(column_of(table, name))

    def _per_row(self, values: ArrayLike) -> pd.Series:
        """Values given for the table's rows, in the study's order."""
        if np.shape(values) != (len(self.table),):
            raise DataError(f"Give one value for each of the table's {len(self.table):,} rows.")
        if isinstance(values, pd.Series) and _is_reordered(values.index, self.table.index):
            raise DataError(
                "These values are in another order than the table's rows. Match them with "
                "`.reindex(table.index)`, or use `.to_numpy()` to take them as they stand."
            )
        return pd.Series(values).iloc[self._positions]

    def _in_table_order(self, by_place: Mapping[int, Floats]) -> pd.DataFrame:
        """Values given for the study's rows, as the table's; NaN where there is no comparison."""
        values = np.full((len(self.table), len(by_place)), np.nan)
        for column, (place, own) in enumerate(by_place.items()):
            rows = self._contrast(place, "ate").rows
            values[self._positions[rows], column] = own[rows]
        return self._by_arm(values, self.table.index)

    def _by_arm(self, values: Array, index: pd.Index) -> pd.DataFrame:
        return pd.DataFrame(values, index=index, columns=pd.Index(self.arms))


def _is_reordered(given: pd.Index, own: pd.Index) -> bool:
    return not given.equals(own) and set(given) == set(own)
