"""What a reader must be told about an analysis: what it takes on trust."""

from collections.abc import Iterator

import numpy as np

from causal_demo.methods.question import Estimand
from causal_demo.tables.labels import quoted, some_of
from causal_demo.tables.study import Study
from causal_demo.words import counted

# With fewer rows, or unusual outcomes, than this in an arm, its mean is far from normal.
FEW = 10
FEW_CLUSTERS = 30
# A covariate correlated with the outcome beyond this may be the outcome under another name.
NEAR_COPY = 0.999


def assumptions(study: Study, estimand: Estimand) -> Iterator[str]:
    treatment, covariates = quoted(study.treatment_name), some_of(study.covariate_names)
    if study.randomized:
        whom = "everyone" if study.strata is None else "all who are compared"
        yield f"Assumes that chance alone set {treatment}, with the same odds for {whom}."
    else:
        yield (
            f"Adjusted for {covariates}. This assumes that they were known before the treatment, "
            f"and that nothing else drove both {treatment} and {quoted(study.outcome_name)}."
        )
    yield from _doubt_about_copies(study)
    if estimand == "att":
        yield "The effect is the average among those who were treated."
    if study.cluster is not None:
        count = int(study.cluster.max()) + 1
        few = " With so few, the interval is wide." if count < FEW_CLUSTERS else ""
        yield (
            f"The rows come from {counted(count, 'cluster')}. The interval counts each once, "
            f"however many rows it has.{few}"
        )
    for arm, label in enumerate(study.arms):
        outcomes = study.outcome[study.action == arm]
        unusual = len(outcomes) - int(np.unique(outcomes, return_counts=True)[1].max())
        if len(outcomes) < FEW:
            yield f"{quoted(label)} has only {len(outcomes)} rows, so the interval is rough."
        elif unusual < FEW:
            yield (
                f"In {quoted(label)}, the outcome differs from its usual value in "
                f"{counted(unusual, 'row')}. The interval allows for those that luck left out."
            )


def _doubt_about_copies(study: Study) -> Iterator[str]:
    """Names a covariate that all but equals the outcome: adjusting for it erases any effect."""
    outcome = study.outcome - study.outcome.mean()
    for feature, values in zip(study.features, study.matrix.T, strict=True):
        centred = values - values.mean(dtype=float)
        if abs(centred @ outcome) > NEAR_COPY * np.linalg.norm(centred) * np.linalg.norm(outcome):
            yield (
                f"{quoted(feature.column)} is almost a copy of {quoted(study.outcome_name)}. If it "
                "was measured after the treatment, it hides the effect: remove it."
            )
            return
