import html
import json
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from causal_demo.cli import main
from tests.support import ROOT
from tests.tools.your_data.exports import ACTION, CONTROL, OFFER, OUTCOME, awkward_export

ROLES = ["--treatment", ACTION, "--outcome", OUTCOME, "--control", CONTROL]
COVARIATES = ["--covariates", '**x**,a.b[0],"it\'s, ""odd"""']


def run(*arguments):
    return CliRunner().invoke(main, list(arguments), catch_exceptions=False)


@pytest.fixture(autouse=True)
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = awkward_export(600)
    table.loc[:4, OUTCOME] = None
    table.to_csv("my export.csv", index=False)


def code_in(report, name):
    return html.unescape(re.search(rf'<pre id="{name}">(.*?)</pre>', report, re.DOTALL)[1])


def test_the_report_is_inert_and_its_command_and_code_reproduce_it():
    options = [
        "--blank-is-zero",
        "--cost",
        f"{OFFER}=1.5",
        "--margin",
        "2",
        "--report",
        "first.html",
    ]
    result = run("analyze", "my export.csv", *ROLES, *COVARIATES, *options, "--json")
    effect = json.loads(result.stdout)["effects"][OFFER]
    assert effect["low"] < 2 < effect["high"]

    report = Path("first.html").read_text()
    assert "who respond most" in effect["decision"]
    assert effect["decision"].partition(".")[0] in report.partition("<h2>")[0]
    assert report.count("<svg") >= 4
    assert not re.search(r"<script|<link|<img|\bsrc=|\bhref=|@import", report)
    assert ACTION in html.unescape(report)
    assert "**x**" in report
    assert "00017" not in report

    assert run(*shlex.split(code_in(report, "command"))[1:]).exit_code == 0
    assert Path("report.html").read_text() == report
    names = {}
    exec(code_in(report, "python"), names)
    assert names["result"].effect().value == effect["estimate"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["my export.csv", *ROLES], "randomized"),
        (["gone.csv", *ROLES], "Cannot open"),
        (["my export.csv", *ROLES[:4], "--randomized"], "control"),
        (["my export.csv", *ROLES, "--covariates", "clickd"], "Did you mean “clicked”"),
        (["my export.csv", *ROLES, "--randomized", "--placebo", "last"], "no column"),
        (["my export.csv", *ROLES, *COVARIATES, "--cost", "sms=1"], "no action “sms”"),
        (["my export.csv", *ROLES, "--randomized", "--margin", "-1"], "from 0 up"),
        (["my export.csv", *ROLES, "--randomized", "--report", "my export.csv"], "overwrite"),
        (["my export.csv", *ROLES, "--randomized", "--report", "no/r.html"], "Cannot write"),
    ],
)
def test_what_cannot_be_answered_exits_2_with_the_cause(arguments, cause):
    result = run("analyze", *arguments)
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("flags", "aim", "advice"),
    [([], "Less", "Contact everyone"), (["--better", "more"], "More", "Contact nobody")],
)
def test_the_report_says_which_way_it_counts_churn(flags, aim, advice):
    rows = ["call,yes", *["call,no"] * 4, *["none,yes"] * 3, *["none,no"] * 2] * 20
    Path("churn.csv").write_text("\n".join(["group,churned", *rows]))
    roles = (
        "--treatment group --control none --outcome churned --success yes --randomized --margin 9"
    )
    assert run("analyze", "churn.csv", *roles.split(), *flags, "--report", "r.html").exit_code == 0
    report = Path("r.html").read_text()
    assert f"{aim} of “churned” counts as better" in report
    assert advice in report
    assert f"--better {aim.lower()}" in code_in(report, "command")


def test_output_is_utf8_whatever_the_code_page():
    arguments = ["analyze", "my export.csv", *ROLES[:-1], OFFER, *COVARIATES]
    result = CliRunner(charset="cp1252").invoke(main, arguments, catch_exceptions=False)
    assert "\N{MINUS SIGN}" in result.stdout_bytes.decode()


def test_the_turnout_study_counts_households(reference_data):
    file = str(reference_data / "gotv_social_pressure.csv.gz")
    roles = "--treatment treatment --control Control --outcome voted --success Yes --cluster hh_id"
    found = json.loads(run("analyze", file, *roles.split(), "--randomized", "--json").stdout)
    assert found["effects"]["Neighbors"]["estimate"] == pytest.approx(0.0813, abs=1e-4)
    assert found["effects"]["Neighbors"]["std_error"] == pytest.approx(0.0034, abs=1e-4)
    assert any("spaces" in note for note in found["notes"])


def test_the_reference_names_every_option():
    reference = (ROOT / "docs" / "reference.md").read_text()
    flags = [flag for option in main.commands["analyze"].params for flag in option.opts]
    assert [flag for flag in flags if flag.startswith("--") and f"`{flag}" not in reference] == []
