import json
import math
import re

import pytest
from click.testing import CliRunner

from causal_demo import run_lesson
from causal_demo.cli import main
from causal_demo.lessons.catalogue import NAMES, find_lesson
from tests.support import render, settings_to_try, words_on

NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b", re.IGNORECASE)
every_lesson = pytest.mark.parametrize("name", NAMES)


@every_lesson
def test_figures_are_finite_at_every_end_and_at_random_settings(name):
    for settings in settings_to_try(name):
        result = find_lesson(name).run(settings)
        assert all(type(value) is float for value in result.figures.values()), settings
        assert all(map(math.isfinite, result.figures.values())), settings
        assert not NOT_A_NUMBER.search(result.verdict), settings


@every_lesson
def test_the_page_the_command_and_the_library_agree(name):
    result = run_lesson(name, seed=3)
    printed = json.loads(
        CliRunner().invoke(main, ["lesson", name, "--set=seed=3", "--json"]).output
    )
    assert printed["figures"] == result.figures
    assert printed["verdict"] in words_on(render(name, seed=3))


@every_lesson
@pytest.mark.parametrize("worlds", [1, pytest.param(6, marks=pytest.mark.slow)])
def test_every_tab_draws_in_odd_small_worlds(name, worlds):
    tabs = [tab.label for tab in render(name).tabs]
    assert {"Why", "The fix", "Is it luck?", "The maths"} <= set(tabs)
    for tab in tabs:
        for settings in settings_to_try(name)[-worlds:]:
            app = render(name, tab=tab, **settings.changes())
            assert app.tabs[tabs.index(tab)].children, tab
            assert not NOT_A_NUMBER.search(words_on(app)), (tab, settings)


@every_lesson
def test_the_code_on_the_maths_tab_runs(name, capsys):
    blocks = render(name, tab="The maths", seed=3).code
    for block in (block for block in blocks if block.language == "python"):
        exec(block.value, {})
    assert re.search(r"\d", capsys.readouterr().out)


@every_lesson
def test_junk_in_the_address_gives_the_default_and_says_so(name):
    app = render(name, seed="1e999", rows="-5", **{"<img src=x>": "1"})
    words = words_on(app)
    assert "seed must be a whole number" in words
    assert "no setting called “<img src=x>”" in words
    assert run_lesson(name).verdict.replace("**", "") in words
