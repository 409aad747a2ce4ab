"""Telling bias from noise, given one figure's error in many worlds."""

from collections.abc import Callable

import numpy as np

from causal_demo.arrays import Floats

# Three standard errors: an unbiased method is accused about once in 200 tries.
EVIDENCE = 3


def bias_or_noise(subject: str, errors: Floats, write: Callable[[float], str]) -> str:
    """A sentence on whether `subject` misses by luck or by design. `write` words a size."""
    mean, spread = float(errors.mean()), float(errors.std(ddof=1))
    if abs(mean) <= EVIDENCE * spread / np.sqrt(len(errors)):
        return (
            f"{subject} lands on both sides of the truth, typically within {write(spread)}. "
            "That is **noise**, and more data would shrink it."
        )
    same_side = int(np.sum(np.sign(errors) == np.sign(mean)))
    return (
        f"{subject} is too {'high' if mean > 0 else 'low'} in {same_side} of {len(errors)} worlds, "
        f"by {write(abs(mean))} on average. That is **bias**, not bad luck."
    )
