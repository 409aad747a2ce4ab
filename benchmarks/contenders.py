"""The dashboard and the plain Streamlit baseline, started and addressed in the same way."""

import sys
from contextlib import contextmanager
from pathlib import Path

from benchmarks.browser import dashboard

# Each lesson's slider, and how a visitor picks a value on it.
SLIDERS = {
    "seeing-vs-doing": ("visits_to_sales", lambda stream: round(stream.uniform(-1, 1), 3)),
    "coupons": ("bands", lambda stream: stream.randint(2, 20)),
}
CONTENDERS = ("dashboard", "baseline")


@contextmanager
def serving(contender, lesson):
    """Yields the server's address and the lesson's path on it."""
    script = Path(__file__).parent / "baseline" / f"{lesson.replace('-', '_')}.py"
    # Default settings, except that the baseline too stays on this machine.
    private = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    plain = [sys.executable, "-m", "streamlit", "run", script, *private]
    with dashboard(plain if contender == "baseline" else None) as url:
        yield url, "" if contender == "baseline" else lesson
