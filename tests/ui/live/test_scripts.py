import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import unavailable


@pytest.mark.parametrize("module", ["scheduler", "numbers", "presets"])
def test_a_script_without_a_page_passes_its_own_tests(module):
    node = shutil.which("node") or unavailable("No node on PATH. Install Node.js 18 or newer.")
    tests = Path(__file__).with_name(f"{module}.test.mjs")
    run = subprocess.run([node, "--test", tests], capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout + run.stderr
