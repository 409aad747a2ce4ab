"""The examples in the manual and in docstrings. One of a kind that is not known here fails."""

import doctest
import os
import re
import shlex
import tomllib
from contextlib import ExitStack, chdir
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest
from click.testing import CliRunner
from distributed import LocalCluster

from causal_demo import Dag, run_lesson
from causal_demo.cli import main
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_DOCTESTS = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "causal_demo").rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
COMMAND_IN_TEXT = re.compile(r"`((?:(?:causal-demo|make|pip|python|streamlit) |\.ci/)[^`]+)`")
SCHEDULER = re.compile(r"tcp://[\w.:]+")


def blocks(page):
    """(language, code). With no language, a block is a diagram if it has arrows, or else shell."""
    return [
        (language or ("text" if "→" in code else "sh"), re.sub(f"(?m)^{indent}", "", code))
        for indent, language, code in BLOCK.findall(page.read_text(encoding="utf-8"))
    ]


def run_python(code, names):
    with ExitStack() as stack:
        if SCHEDULER.search(code):
            cluster = LocalCluster(
                host="127.0.0.1",
                n_workers=1,
                processes=False,
                protocol="tcp",
                dashboard_address=None,
            )
            code = SCHEDULER.sub(stack.enter_context(cluster).scheduler_address, code)
        exec(code, names)


def run_command(words):
    if words[0] == "causal-demo" and main.commands.keys() & words[1:2]:
        result = CliRunner().invoke(main, words[1:], catch_exceptions=False)
        assert result.exit_code == 0, result.output
    else:
        check_command(words)


def check_command(words):
    """What serves, installs or measures for minutes is not run, but all that it names must exist.

    `.ci/check-routes` runs the README's ways to install and serve.
    """
    match words:
        case ["causal-demo", *rest]:
            command = main.commands[rest[0]] if rest and rest[0][0].isalpha() else main
            flags = {flag for option in command.params for flag in option.opts} | {"--help"}
            assert set(re.findall(r"--[\w-]+", " ".join(rest))) <= flags
        case ["make", target, *settings]:
            makefile = (ROOT / "Makefile").read_text()
            assert f"\n{target}:" in makefile
            for name, value in (setting.split("=", 1) for setting in settings):
                assert f"$({name})" in makefile
                if (target, name) == ("run", "ARGS"):
                    check_command(["causal-demo", *shlex.split(value)])
        case ["pip", "install", "-r", file] | ["streamlit", "run", file]:
            assert (ROOT / file).is_file()
        case ["pip", "install", project] | ["pip", "install", "-e", project]:
            folder, *extras = re.findall(r"[^][,]+", project)
            settings = tomllib.loads((ROOT / folder / "pyproject.toml").read_text(encoding="utf-8"))
            assert set(extras) <= settings["project"]["optional-dependencies"].keys()
        case ["python", "-m", module, *arguments]:
            source = Path(find_spec(module).origin).read_text(encoding="utf-8")
            assert '__name__ == "__main__"' in source
            assert all(word.isdigit() or word in source for word in arguments)
        case [script] if script.startswith(".ci/"):
            assert os.access(ROOT / script, os.X_OK)
        case _:
            pytest.fail(f"No rule says how to run or check: {shlex.join(words)}")


def run_block(language, code, names):
    match language:
        case "python":
            run_python(code, names)
        case "sh":
            for line in code.replace("\\\n", " ").splitlines():
                if words := shlex.split(line, comments=True):
                    run_command(words[:-1] if words[-1] == "&" else words)
        case "html":
            address = urlsplit(re.search(r'src="([^"]+)"', code)[1])
            settings = {k: float(v) for k, v in parse_qsl(address.query) if k != "embed"}
            assert run_lesson(address.path.strip("/"), **settings).figures
        case "dagitty":
            assert Dag.parse(code).edges
        case _:
            assert language == "text", f"No rule says how to run {language}."


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """The files that the examples take the reader to have. The reference makes the campaign."""
    monkeypatch.setenv("CAUSAL_DEMO_PASSPHRASE", "tulip gravel orbit mango")
    with chdir(tmp_path):
        reference = blocks(ROOT / "docs" / "reference.md")
        run_python(next(code for _, code in reference if 'to_csv("campaign.csv"' in code), {})
        pd.read_csv("campaign.csv").to_excel("campaign.xlsx", index=False)
        Path("class-list.csv").write_text("student\ns1001\ns1002\n")
        yield


@pytest.mark.parametrize("page", [*filter(blocks, PAGES)], ids=lambda page: page.name)
@pytest.mark.usefixtures("readers_folder")
def test_a_pages_examples_run_from_top_to_bottom(page):
    names = {"__name__": "__main__"}
    for language, code in blocks(page):
        run_block(language, code, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_in_running_text_name_what_exists(page):
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    assert "```" not in text
    for command in COMMAND_IN_TEXT.findall(text):
        check_command(shlex.split(command))


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("ruby", "puts 1"),
        ("sh", "docker compose up"),
        ("sh", "make everything"),
        ("sh", 'make run ARGS="--hots 0.0.0.0"'),
        ("sh", 'pip install ".[nothing]"'),
        ("sh", "causal-demo lesson nothing"),
    ],
)
def test_a_wrong_or_unknown_example_fails(language, code):
    with pytest.raises((AssertionError, pytest.fail.Exception)):
        run_block(language, code, {})


@pytest.mark.parametrize("module", WITH_DOCTESTS)
def test_docstring_examples_print_what_they_show(module, tmp_path):
    with chdir(tmp_path):
        result = doctest.testmod(import_module(module), optionflags=doctest.NORMALIZE_WHITESPACE)
    assert result.attempted
    assert not result.failed
