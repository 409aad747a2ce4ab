"""Each kind of trouble is caught in its many forms and under any names; clean tables pass."""

import numpy as np
import pytest

from benchmarks import traps


@pytest.mark.parametrize("name", traps.TRAPS)
def test_a_trap_gets_its_ending(name):
    assert traps.caught(name, range(8)) == 1


@pytest.mark.parametrize("worlds", [12, pytest.param(200, marks=pytest.mark.slow)])
def test_clean_tables_pass_unhindered(worlds):
    assert np.mean([traps.unhindered(name, range(worlds)) for name in traps.CLEAN]) >= 0.97
