"""The usual way to target with a predictive model: cut it into bands, and pick a winner in each.

It compares arms among people with the same prediction. That is fair only if the prediction owes
nothing to the arm or the outcome, and the arms were given at random.
"""

from dataclasses import dataclass

import numpy as np

from causal_demo.arrays import Floats, Integers


@dataclass(frozen=True)
class BandTable:
    """Each row's `band`; then, bands by arms, how many rows there are and their mean outcome."""

    band: Integers
    counts: Integers
    means: Floats

    @property
    def winners(self) -> Integers:
        """Per band, the arm with the best average, however few rows it rests on."""
        return np.asarray(np.nan_to_num(self.means, nan=-np.inf).argmax(axis=1))

    @property
    def policy(self) -> Integers:
        return self.winners[self.band]

    def response(self) -> Floats:
        """The outcome by arm with the band held fixed, by least squares. NaN for an unused arm."""
        bands, arms = np.nonzero(self.counts)
        design = np.hstack([np.eye(self.counts.shape[1])[arms], np.eye(len(self.counts))[bands]])
        weights = np.sqrt(self.counts[bands, arms])
        fit = np.linalg.lstsq(design * weights[:, None], self.means[bands, arms] * weights)[0]
        by_arm, by_band = np.split(fit, [self.counts.shape[1]])
        level = np.average(by_band, weights=self.counts.sum(axis=1))
        return np.where(self.counts.any(axis=0), by_arm + level, np.nan)


def cut_bands(prediction: Floats, bands: int, reference: Floats | None = None) -> Integers:
    """Equal shares of `reference`, by default the predictions. A value on a cut goes up."""
    cuts = np.quantile(prediction if reference is None else reference, np.arange(1, bands) / bands)
    return np.searchsorted(cuts, prediction, side="right")


def band_table(band: Integers, arm: Integers, outcome: Floats, shape: tuple[int, int]) -> BandTable:
    cell, cells = band * shape[1] + arm, shape[0] * shape[1]
    counts = np.bincount(cell, minlength=cells)
    means = np.where(counts, np.bincount(cell, outcome, cells) / np.maximum(counts, 1), np.nan)
    return BandTable(band, counts.reshape(shape), means.reshape(shape))


def flat_table(arm: Integers, outcome: Floats, arms: int) -> BandTable:
    """One band: its policy gives everyone the arm with the best average."""
    return band_table(np.zeros_like(arm), arm, outcome, (1, arms))
