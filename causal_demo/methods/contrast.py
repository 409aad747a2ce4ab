"""One treatment's effect, row by row: what every design hands to its checks and decisions."""

from dataclasses import dataclass

from causal_demo.arrays import Flags, Floats
from causal_demo.methods.estimate import Estimate, estimate_mean
from causal_demo.methods.luck import Luck
from causal_demo.tables.checks import FEWEST_PER_ARM
from causal_demo.tables.study import Study


@dataclass(frozen=True)
class Contrast:
    """One treatment's effect, row by row. Over any rows it is sum(scores) / sum(weights).

    `outcome_noise` and `sway` are each row's squared residual and squared leverage, whose means
    bound what a hidden confounder could do.
    """

    scores: Floats
    weights: Floats
    # The rows that have a comparison. Scores and weights are zero in the rest.
    rows: Flags
    outcome_noise: Floats
    sway: Floats
    # The groups of rows that are compared.
    sides: tuple[Flags, ...]
    luck: Luck

    def estimate(self, study: Study, among: Flags | None = None) -> Estimate:
        kept = 1.0 if among is None else among
        luck = self.luck.times(kept)
        return estimate_mean(self.scores * kept, study.cluster, self.weights * kept, luck)

    def can_compare(self, study: Study, members: Flags) -> bool:
        """Whether these rows hold enough customers of each side."""
        return all(study.count_units(members & side) >= FEWEST_PER_ARM for side in self.sides)


@dataclass(frozen=True)
class Residuals:
    """The action and the outcome less what the covariates predict, in the `rows` that compare."""

    action: Floats
    outcome: Floats
    rows: Flags
