"""One analysis, with each slower follow-up worked out at most once."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from causal_demo.arrays import Floats
from causal_demo.errors import DataError
from causal_demo.methods.analysis import analyze
from causal_demo.methods.checks.outliers import OutlierCheck, check_outliers
from causal_demo.methods.checks.placebo import placebo
from causal_demo.methods.checks.segments import Segment, find_segments
from causal_demo.methods.checks.sensitivity import Strength
from causal_demo.methods.decisions.ranking import Ranking
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.progress import Progress
from causal_demo.methods.result import Analysis
from causal_demo.tables.labels import label_key, quoted, read_labels
from causal_demo.tables.roles import column_of
from causal_demo.tools.your_data.question import Question, rows_by_arm
from causal_demo.tools.your_data.units import Units

T = TypeVar("T")


@dataclass(frozen=True)
class Targeting:
    """All that a decision about one arm needs, so that a slider has nothing to refit."""

    # Held-out curves by "uplift", "likely_buyers" and "score", as far as the columns allow.
    rankings: dict[str, Ranking]
    # The gains to act on, for the rows with a comparison, from the lowest up. Here, and in the
    # curves and the average, a fall in the outcome is a gain if she wants less of it.
    effects: Floats
    average: Estimate
    helps: bool
    likeliest: str


@dataclass(frozen=True, eq=False)
class Findings:
    table: pd.DataFrame
    question: Question
    analysis: Analysis
    outcome_currency: str = ""
    _known: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def is_amount(self) -> bool:
        return not self.analysis.study.arms

    @cached_property
    def rows(self) -> list[tuple[str, int, int]]:
        return rows_by_arm(self.table, self.question)

    @cached_property
    def notes(self) -> list[str]:
        filled = [
            f"Read {self.table[name].isna().sum():,} blanks in {quoted(name)} as "
            f"{'zero' if str(fill) == '0' else 'the control'}."
            for name, fill in self.question.fillings(self.table).items()
        ]
        return [*filled, *self.analysis.notes]

    def place(self, arm: Hashable) -> int:
        return list(self.analysis.contrasts)[self.analysis.arms.index(arm)]

    def effect(self, arm: Hashable) -> Estimate:
        return self._once(("effect", arm), lambda: self.analysis.effect(arm))

    def gain(self, arm: Hashable) -> Estimate:
        """The effect, counted upwards in the direction that she wants."""
        return replace(self.effect(arm), value=self.question.sign * self.effect(arm).value)

    def units(self, arm: Hashable) -> Units:
        is_rate = self._once("is_rate", lambda: self.analysis.study.is_yes_no)
        return Units.fit_for(self.effect(arm), is_rate, self.outcome_currency)

    def balance(self, arm: Hashable) -> pd.DataFrame:
        return self._once(("balance", arm), lambda: self.analysis.balance(arm))

    def dose_curve(self) -> pd.DataFrame:
        return self._once("dose", self.analysis.dose_curve)

    def outliers(self, arm: Hashable) -> OutlierCheck:
        return self._once(("outliers", arm), lambda: check_outliers(self.analysis, self.place(arm)))

    def segments(self, arm: Hashable) -> list[Segment]:
        place, analysis = self.place(arm), self.analysis
        return self._once(
            ("segments", arm),
            lambda: find_segments(analysis.study, analysis.fit.contrast(place, "ate"), place),
        )

    def placebo(self, earlier: str, progress: Progress | None = None) -> Analysis:
        def run() -> Analysis:
            success = self.question.success
            labels = read_labels(column_of(self.table, earlier)) if success else None
            same = labels and len(labels.keys) <= 2 and label_key(success) in labels.keys
            return placebo(
                self.analysis,
                earlier,
                success=success if same else None,
                cluster=self.question.cluster,
                progress=progress,
            )

        return self._once(("placebo", earlier), run)

    def usual_benchmark(self, arm: Hashable) -> str:
        """The covariate that goes most with both the action and the outcome."""

        def find() -> str:
            study, rows = self.analysis.study, slice(50_000)
            action = study.action == self.place(arm) if study.arms else study.action
            ends = np.column_stack([action[rows], study.outcome[rows]])
            matrix = study.matrix[rows] - study.matrix[rows].mean(axis=0)
            links = matrix.T @ (ends - ends.mean(axis=0))
            strength = np.abs(links.prod(axis=1)) / np.maximum((matrix**2).sum(axis=0), 1e-9)
            return study.features[int(strength.argmax())].column

        return self._once(("usual benchmark", arm), find)

    def benchmark(self, name: str, arm: Hashable, progress: Progress | None = None) -> Strength:
        return self._once(("like", name, arm), lambda: self.analysis.benchmark(name, arm, progress))

    def targeting(
        self, arm: Hashable, score: str | None = None, progress: Progress | None = None
    ) -> Targeting:
        return self._once(("targeting", arm, score), lambda: self._targeting(arm, score, progress))

    def row_effects(self, progress: Progress | None = None) -> pd.DataFrame:
        """Each row's held-out effect of each arm; NaN if it was left out or has no comparison."""

        def find() -> pd.DataFrame:
            if not self.analysis.study.features:
                return self.analysis.predict(self.table)
            self.analysis.learn_effects(progress)
            return self.analysis.held_out_effects()

        return self._once("row effects", find)

    def _targeting(self, arm: Hashable, score: str | None, progress: Progress | None) -> Targeting:
        analysis, sign, rankings = self.analysis, self.question.sign, {}
        effects = np.sort(sign * self.row_effects(progress)[arm].dropna().to_numpy())
        if not len(effects):
            raise DataError(f"Nobody could have had both {quoted(arm)} and the control.")
        if progress:
            progress(1, "Judging the rankings")
        if analysis.study.features:
            rankings = {
                by: analysis.ranking(by, arm, sign=sign) for by in ("uplift", "likely_buyers")
            }
        if score:
            rankings["score"] = analysis.ranking(column_of(self.table, score), arm, sign=sign)
        average = analysis.fit.contrast(self.place(arm), "ate").estimate(analysis.study)
        average = replace(average, value=sign * average.value)
        helps = "uplift" in rankings and self._beats_chance(arm, rankings["uplift"].qini)
        effects = effects if helps else np.full(len(effects), average.value)
        likeliest = "Likely buyers" if sign > 0 else "Highest risk"
        return Targeting(rankings, effects, average, helps, likeliest)

    def _beats_chance(self, arm: Hashable, qini: Estimate) -> bool:
        """Either of two one-sided tests at 2.5%. A few rare actions can blind the curve's own."""
        return qini.low > 0 or (qini.value > 0 and self.analysis.heterogeneity(arm) < 0.025)

    def _once(self, key: Hashable, work: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = work()
        found: T = self._known[key]
        return found


def examine(
    table: pd.DataFrame, question: Question, currency: str = "", progress: Progress | None = None
) -> Findings:
    """`currency` is the outcome's, if it is money."""
    analysis = analyze(question.filled(table), **question.arguments(), progress=progress)
    return Findings(table, question, analysis, currency)
