"""A last regression of the models' errors, which makes the two sides exactly alike in plain terms.

Both models shrink, and drop what is faint. A faint cause of both the action and the outcome then
stays in the estimate, always in the same direction. Terms that are fitted without a penalty take
it out, whether or not the models found it.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import sparse

from causal_demo.arrays import Floats
from causal_demo.methods.luck import effective_count
from causal_demo.tables.study import Study

# Each term costs a little precision, and in a large study time and memory.
UNITS_PER_TERM, MOST_TERMS, MOST_CELLS = 12, 48, 5_000_000
RELEVANCE_ROWS = 5_000
MOST_MULTIPLIED = 6
FEWEST_VALUES_TO_BEND = 5
# A bend or a product is less likely to matter than the lines that it is made of.
CURVED = 0.2
MOST_LEVERAGE = 0.9


@dataclass(frozen=True)
class LastFit:
    """`pull` @ values is the sum asked for. `errors` is what the regression leaves of them."""

    coefficients: Floats
    pull: Floats
    errors: Floats
    leverage: Floats


def fit_last(
    study: Study, design: Floats, values: Floats, weights: Floats, asked: Floats
) -> LastFit:
    """Weighted least squares, for the sum of the first coefficients that is `asked` for."""
    weighted = design * weights[:, None]
    inverse = np.linalg.pinv(design.T @ weighted, 1e-10, hermitian=True)
    coefficients = inverse @ (values @ weighted)
    pull = weighted @ (inverse[:, : len(asked)] @ asked)
    # A unit's leverage in the one direction that matters, that of its own pull.
    rows = np.arange(len(pull))
    units = rows if study.cluster is None else study.cluster
    pulls = sparse.csr_array((pull, (units, rows)))
    absorbed = np.einsum("ij,ij->i", (pulls @ design) @ inverse, pulls @ weighted)
    if study.strata is not None:
        # Each stratum's level was fitted to these rows too.
        by_stratum = sparse.csr_array((pull, (units, study.strata)))
        absorbed += by_stratum.power(2) @ (1 / np.bincount(study.strata).clip(1))
    leverage = absorbed / np.maximum(np.bincount(units, pull**2), 1e-300)
    errors = values - design @ coefficients
    return LastFit(coefficients, pull, errors, leverage.clip(0, MOST_LEVERAGE)[units])


def balancing_terms(study: Study, weights: Floats) -> Floats:
    """Lines, bends and products of the covariates, as many as rows with these `weights` can bear.

    Those of the covariates that go most with the outcome come first.
    """
    units = weights if study.cluster is None else np.bincount(study.cluster, weights)
    count = min(
        int(effective_count(units) / UNITS_PER_TERM), MOST_TERMS, MOST_CELLS // len(weights)
    )
    sample = study.matrix[:RELEVANCE_ROWS].astype(float)
    centres, spreads = sample.mean(axis=0), sample.std(axis=0)
    relevance = _relevance(sample - centres, study.outcome[:RELEVANCE_ROWS])
    # A label's averages were learned from the outcomes of other rows, and would bring them in.
    usable = [
        place
        for place in np.argsort(-relevance, kind="stable").tolist()
        if spreads[place] and study.features[place].kind != "average"
    ][:count]
    numbers = [p for p in usable if len(np.unique(sample[:, p])) >= FEWEST_VALUES_TO_BEND]

    # A term is a product of factors; a factor is a covariate, or its distance from a corner.
    terms: list[tuple[float, list[tuple[int, float | None]]]]
    terms = [(relevance[place], [(place, None)]) for place in usable]
    terms += [
        (CURVED * relevance[place], [(place, corner)])
        for place in numbers
        for corner in np.quantile(sample[:, place], [1 / 3, 2 / 3])
    ]
    terms += [
        (CURVED * min(relevance[a], relevance[b]) / 2, [(a, None), (b, None)])
        for a, b in combinations(usable[:MOST_MULTIPLIED], 2)
    ]
    chosen = sorted(terms, key=lambda term: -term[0])[:count]
    columns = np.ones((len(chosen), len(weights)))
    for column, (_, factors) in zip(columns, chosen, strict=True):
        for place, corner in factors:
            values = study.matrix[:, place].astype(float)
            shifted = values - centres[place] if corner is None else np.abs(values - corner)
            column *= shifted / spreads[place]
        column -= column @ weights / weights.sum()
    return columns.T


def _relevance(centred: Floats, outcome: Floats) -> Floats:
    """How much of the outcome each covariate explains, as a line and as a V."""
    target = (outcome - outcome.mean()) / (np.ptp(outcome) or 1)
    shapes = (centred, np.abs(centred) - np.abs(centred).mean(axis=0))
    line, vee = ((target @ shape) ** 2 / ((shape**2).sum(axis=0) + 1e-9) for shape in shapes)
    return np.asarray(line + vee)
