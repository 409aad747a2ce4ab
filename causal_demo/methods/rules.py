"""Groups of rows described in words, by the branches of a small tree."""

from collections.abc import Sequence

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from causal_demo.arrays import Array, Flags
from causal_demo.tables.features import Feature


def leaf_rules(tree: DecisionTreeRegressor, features: Sequence[Feature]) -> dict[int, str]:
    """Each leaf's conditions, by the node number that `tree.apply` gives its rows."""
    nodes, rules = tree.tree_, {}

    def walk(node: int, cuts: dict[int, dict[bool, float]]) -> None:
        if nodes.children_left[node] < 0:
            words = (features[feature].condition(own) for feature, own in cuts.items())
            rules[node] = " and ".join(dict.fromkeys(words))
            return
        feature = nodes.feature[node]
        for child, is_above in ((nodes.children_left, False), (nodes.children_right, True)):
            # A second cut on the same side of a feature is the tighter, and replaces the first.
            own = cuts.get(feature, {}) | {is_above: nodes.threshold[node]}
            walk(child[node], cuts | {feature: own})

    walk(0, {})
    return rules


def describe_rows(matrix: Array, features: Sequence[Feature], chosen: Flags) -> str:
    """Up to three rules that between them pick out most of the chosen rows; else nothing."""
    tree = DecisionTreeRegressor(
        max_leaf_nodes=6, min_impurity_decrease=0.04 * chosen.var(), random_state=0
    ).fit(matrix, chosen)
    leaves = tree.apply(matrix)
    hits, sizes = np.bincount(leaves, chosen), np.bincount(leaves)
    fitting = [leaf for leaf in np.argsort(-hits) if hits[leaf] > 0.6 * sizes[leaf]][:3]
    if hits[fitting].sum() < chosen.sum() / 2:
        return ""
    rules = leaf_rules(tree, features)
    return ", or ".join(rules[leaf] for leaf in fitting)
