"""What tests of several parts share."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from causal_demo.lessons.catalogue import find_lesson
from causal_demo.settings import Choice, Slider

ROOT = Path(__file__).parent.parent


def run_node_tests(path):
    node = shutil.which("node") or unavailable("No node on PATH. Install Node.js 18 or newer.")
    run = subprocess.run([node, "--test", path], capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout + run.stderr


def unavailable(reason):
    """Skip on a developer's machine; fail in CI, where nothing may go untested."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def fresh_worlds(name, count, **changes):
    """A lesson's figures over `count` seeds, a row each."""
    lesson = find_lesson(name)
    return pd.DataFrame(lesson.many_worlds(lesson.defaults.changed(changes), count))


def assert_centred_on(values, truth, rounding=0.0):
    """The mean of `values` is within four standard errors of a truth known to within `rounding`."""
    std_error = np.std(values, ddof=1) / np.sqrt(len(values))
    assert abs(np.mean(values) - truth) <= 4 * std_error + rounding, (np.mean(values), std_error)


def extremes(control):
    if isinstance(control, Slider):
        return [control.low, control.high]
    return list(control.options) if isinstance(control, Choice) else [False, True]


def settings_to_try(name, random=12):
    """Every preset, every control at each end, and random settings in small worlds."""
    lesson = find_lesson(name)
    defaults, controls = lesson.defaults, lesson.defaults.controls()
    small = replace(defaults, rows=1_000)
    tried = [defaults, *(defaults.changed(preset) for preset in lesson.presets.values())]
    tried += [defaults.changed({key: end}) for key, c in controls.items() for end in extremes(c)]
    stream = np.random.default_rng(0)

    def draw(control):
        if isinstance(control, Slider) and stream.random() < 0.7:
            steps = stream.integers(round((control.high - control.low) / control.step) + 1)
            return round(control.low + steps * control.step, 9)
        return stream.choice(extremes(control))

    for _ in range(random):
        tried.append(small.changed({key: draw(c) for key, c in controls.items() if key != "rows"}))
    return list(dict.fromkeys(tried))


def assert_fits(chart):
    """Every line, band and bar of a chart lies between the ends of its fitted axes."""
    tables = chart.tables
    table, channel = ("rows", "x") if "rows" in tables else ("lines", "y")
    if f"{channel}_low" not in tables.get("ends", ()):
        return
    ends = tables["ends"].iloc[0]
    drawn = pd.concat([tables[table], tables.get("bands")]).filter(["value", "y", "low", "high"])
    low, high = ends[f"{channel}_low"], ends[f"{channel}_high"]
    slack = 1e-6 * (high - low)
    assert low - slack <= drawn.min(axis=None) <= drawn.max(axis=None) <= high + slack


def render(page, **query):
    """Run a page's script with these URL parameters."""
    app = AppTest.from_file(ROOT / "pages" / f"{page.replace('-', '_')}.py", default_timeout=300)
    app.query_params.update({key: str(value) for key, value in query.items()})
    app.run()
    assert not app.exception, [*app.exception[0].stack_trace, app.exception[0].message]
    return app


def _money_box(app, key):
    return next(e.proto for e in app.get("bidi_component") if e.proto.id.endswith(key))


def amount_in(app, key):
    return json.loads(json.loads(_money_box(app, key).json))["amount"]


def type_amount(app, key, amount):
    """Send what a money box would. AppTest has no public way to answer for a component."""
    states = app._tree.get_widget_states()
    typed = json.dumps({"typed": {"value": amount}})
    states.widgets.add(id=_money_box(app, key).id, json_value=typed)
    return app._run(states)


def words_on(app):
    markup = [e.proto.body for e in app.get("html")] + [e.value for e in app.markdown]
    return html.unescape(re.sub(r"<[^>]+>|\*\*", "", " ".join(markup)))


def run_limited(arguments, **limits):
    """The command in a process of its own, under limits such as RLIMIT_FSIZE=4096."""
    return subprocess.run(
        [*limited_command(**limits), *arguments], capture_output=True, text=True, check=False
    )


def limited_command(**limits):
    lines = [f"resource.setrlimit(resource.{name}, ({n}, {n}))" for name, n in limits.items()]
    code = ["import resource", *lines, "from causal_demo.cli import main", "main()"]
    # With -B, a limit on the size of files cuts short no cached module.
    return [sys.executable, "-B", "-c", "\n".join(code)]
