"""The arrays that pass between modules."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Flags = NDArray[np.bool_]


def side_by_side(table: Mapping[str, Array], *names: str) -> Floats:
    """The named columns as a matrix. Each stays whole in memory, which makes sums over it quick."""
    return np.array([table[name] for name in names]).T
