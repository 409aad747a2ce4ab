import subprocess
import sys
from itertools import pairwise

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from causal_demo import DataError, run_lesson
from causal_demo.cli import main
from causal_demo.lessons.seeing_vs_doing.settings import SeeingSettings
from causal_demo.settings import log_slider


def test_text_and_values_give_the_same_settings():
    typed = SeeingSettings(noise=2, rows=5000, model="boosted", sees_visits=False)
    written = {"noise": " 2.0", "rows": "5e3", "model": "Boosted", "sees_visits": "No"}
    assert SeeingSettings().changed(written) == typed
    assert typed.changes().keys() == written.keys()


@given(st.sampled_from(list(SeeingSettings.controls())), st.text() | st.floats() | st.integers())
def test_any_value_is_taken_or_refused_by_name(name, value):
    if SeeingSettings.controls()[name].read(value) is None:
        with pytest.raises(DataError, match=f"^{name} must be"):
            SeeingSettings().changed({name: value})
    else:
        assert SeeingSettings().changed({name: value}).changes().keys() <= {name}


def test_changing_a_result_does_not_change_the_next():
    run_lesson("seeing-vs-doing").figures.clear()
    assert run_lesson("seeing-vs-doing").figures["true_effect"] == 0.15


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["astrology"], "no lesson called 'astrology'. Choose seeing-vs-doing"),
        (["seeing-vs-doing", "--set", "noise=nan"], "noise must be a number from 0.1 to 3"),
        (["seeing-vs-doing", "--set", "rows=1500.5"], "rows must be a whole number"),
        (["seeing-vs-doing", "--set", "name=x"], "no setting called 'name'"),
        (["seeing-vs-doing", "--set", "noise"], "KEY=VALUE"),
    ],
)
def test_the_command_names_what_is_wrong_and_exits_2(arguments, message):
    result = CliRunner().invoke(main, ["lesson", *arguments])
    assert result.exit_code == 2
    assert message in result.stderr


def test_the_library_loads_neither_streamlit_nor_a_chart_library():
    script = "import sys; from causal_demo import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"streamlit", "altair", "plotly"} & set(loaded)


def test_a_log_slider_stops_at_round_numbers_and_accepts_any_in_its_range():
    control = log_slider(2_000, "Customers", 1_000, 20_000_000, help="").metadata["control"]
    assert (control.stops[0], control.stops[-1]) == (1_000, 20_000_000)
    assert {2_500, 80_000, 1_000_000} <= set(control.stops)
    assert all(1 < after / before < 1.2 for before, after in pairwise(control.stops))
    assert control.read("137042") == 137_042
