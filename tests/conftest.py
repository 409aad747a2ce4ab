import os

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.datasets import FOLDER
from tests.support import unavailable

# Tests run one process per core, so threads inside a fit would only get in each other's way.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    if not FOLDER.is_dir():
        unavailable("The reference data sets are absent. Set CAUSAL_DEMO_DATA to their folder.")
    return FOLDER
