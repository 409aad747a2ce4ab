"""Ridge regression whose penalties are chosen by the marginal likelihood, one per group."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from causal_demo.arrays import Array, Floats, Integers

UPDATES = 12
# The group of columns that carry no penalty.
FREE = -1


@dataclass(frozen=True)
class Ridge:
    coefficients: Floats
    penalties: Floats
    log_evidence: float


def fit_ridge(design: Array, outcome: Floats, groups: Integers, updates: int = UPDATES) -> Ridge:
    """MacKay's updates: a group that explains no more than noise would is shrunk to nothing."""
    rows, is_free = len(outcome), groups == FREE
    products = cross_products(np.column_stack([design, outcome.astype(design.dtype)]))
    gram, moments, total = products[:-1, :-1], products[-1, :-1], float(products[-1, -1])
    member = np.where(is_free, 0, groups)
    penalties = np.where(is_free, 1e-6, np.bincount(member, ~is_free)[member] + 1.0)
    for update in range(updates + 1):
        root = np.linalg.cholesky(gram + np.diag(penalties))
        inverse_root = lapack.dtrtri(root, lower=True)[0]
        coefficients = inverse_root.T @ (inverse_root @ moments)
        misfit = max(total - float(coefficients @ moments), 1e-9 * total, 1e-300)
        if update == updates:
            break
        determined = 1 - penalties * (inverse_root**2).sum(axis=0)
        size = np.bincount(member, ~is_free * coefficients**2) + 1e-300
        best = misfit / rows * np.maximum(np.bincount(member, ~is_free * determined), 1e-12)
        penalties = np.where(
            is_free,
            1e-6,
            np.clip(best[member], 1e-3 * size[member], 1e9 * size[member]) / size[member],
        )
    log_evidence = np.log(penalties).sum() / 2 - np.log(np.diag(root)).sum()
    return Ridge(coefficients, penalties, float(log_evidence - rows / 2 * np.log(misfit)))


def cross_products(columns: Array) -> Floats:
    """XᵀX in double precision, with a floor that keeps repeated columns from making it singular."""
    blocks = (
        columns[start : start + 4_096].astype(float) for start in range(0, len(columns), 4_096)
    )
    products: Floats = np.asarray(sum(block.T @ block for block in blocks))
    np.fill_diagonal(products, products.diagonal() + 1e-7 * products.diagonal())
    return products


def with_constant(features: Array) -> tuple[Array, Integers]:
    """A design of one free constant and one group of slopes."""
    design = np.column_stack([np.ones(len(features), features.dtype), features])
    return design, np.r_[FREE, np.zeros(features.shape[1], dtype=np.intp)]
