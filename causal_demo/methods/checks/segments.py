"""Who responds, as a few groups that can be said in words."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri
from sklearn.tree import DecisionTreeRegressor

from causal_demo.methods.contrast import Contrast
from causal_demo.methods.estimate import Z_95, Estimate
from causal_demo.methods.rules import leaf_rules
from causal_demo.tables.study import Study

MOST_SEGMENTS = 4
SMALLEST_SHARE = 0.1
FEWEST_ROWS = 50
MOST_SEARCH_ROWS = 100_000


@dataclass(frozen=True)
class Segment:
    rule: str
    share: float
    effect: Estimate


def find_segments(study: Study, contrast: Contrast) -> list[Segment]:
    """A small tree finds groups in half of the customers; the other half gives their effects.

    So the luck that shaped the groups has no part in their estimates (honest estimation, after
    Athey and Imbens). The largest effect comes first.
    """
    unit = np.arange(len(study.outcome)) if study.cluster is None else study.cluster
    usable = contrast.weights > 0
    finding = np.flatnonzero(usable & (unit % 2 == 0))[:MOST_SEARCH_ROWS]
    judging = usable & (unit % 2 == 1)
    # A label's averages cannot be put in words.
    columns = [i for i, feature in enumerate(study.features) if feature.kind != "average"]
    if not columns or len(finding) < 2 * FEWEST_ROWS:
        return []
    weights = contrast.weights[finding]
    tree = DecisionTreeRegressor(
        max_leaf_nodes=MOST_SEGMENTS,
        max_depth=2,
        min_samples_leaf=max(FEWEST_ROWS, int(SMALLEST_SHARE * len(finding))),
        random_state=0,
    ).fit(study.matrix[finding][:, columns], contrast.scores[finding] / weights, weights)
    rules = leaf_rules(tree, [study.features[i] for i in columns])
    leaves = tree.apply(study.matrix[:, columns])
    segments = []
    for leaf, rule in rules.items():
        members = judging & (leaves == leaf)
        if contrast.can_compare(study, members):
            share = float((leaves[usable] == leaf).mean())
            segments.append(Segment(rule, share, contrast.estimate(study, members)))
    segments.sort(key=lambda segment: -segment.effect.value)
    return segments if len(segments) > 1 else []


def differ(segments: list[Segment]) -> bool:
    """Whether the effects lie further apart than chance would put them one time in 20."""
    effects = np.array([segment.effect.value for segment in segments])
    errors = np.array([segment.effect.half_width for segment in segments]) / Z_95
    weights = 1 / np.maximum(errors, 1e-9 * (np.abs(effects).max() or 1)) ** 2
    spread = weights @ (effects - np.average(effects, weights=weights)) ** 2
    return bool(spread > chdtri(len(segments) - 1, 0.05))
