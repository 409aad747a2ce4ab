import shutil
import subprocess
from pathlib import Path

from tests.support import unavailable


def test_the_drag_scheduler_passes_its_own_tests():
    node = shutil.which("node") or unavailable("No node on PATH. Install Node.js 18 or newer.")
    tests = Path(__file__).with_name("scheduler.test.mjs")
    run = subprocess.run([node, "--test", tests], capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout + run.stderr
