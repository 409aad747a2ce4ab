from pathlib import Path

import pytest

from tests.support import run_node_tests


@pytest.mark.parametrize("module", ["scheduler", "numbers", "presets"])
def test_a_script_without_a_page_passes_its_own_tests(module):
    tests = Path(__file__).with_name(f"{module}.test.mjs")
    run_node_tests(tests)
