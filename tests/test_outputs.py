import os
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from causal_demo.cli import main
from causal_demo.outputs import Output, write_outputs
from tests.support import run_limited

ANALYZE = "analyze data.csv --treatment mail --outcome spend --randomized"
DATA = "mail,spend\n" + "".join(f"{row % 2},{row % 7 + row % 2}\n" for row in range(200))
INPUTS = {"data.csv": DATA, "class.txt": "s1001\ns1002\n"}


def run(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def files():
    return {path.name: path.read_text() for path in Path().iterdir()}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CAUSAL_DEMO_PASSPHRASE", "tulip gravel orbit mango")
    for name, text in INPUTS.items():
        Path(name).write_text(text)


@pytest.fixture
def no_slow_work(monkeypatch):
    monkeypatch.setattr("causal_demo.tables.files.read_file", pytest.fail)
    monkeypatch.setattr("causal_demo.classroom.homework.set_homework", pytest.fail)


@pytest.mark.parametrize("line", [f"{ANALYZE} --report old.html", "homework class.txt"])
def test_a_full_disk_leaves_the_folder_as_it_was(line):
    Path("old.html").write_text("last week")
    # The key would fit, but it is no use without its archive.
    done = run_limited(line.split(), RLIMIT_FSIZE=4096)
    assert done.returncode == 2
    assert "Make room" in done.stderr
    assert files() == INPUTS | {"old.html": "last week"}


@pytest.mark.usefixtures("no_slow_work")
@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize(
    ("line", "source"),
    [
        (f"{ANALYZE} --report", "data.csv"),
        ("homework class.txt --key", "class.txt"),
        ("homework class.txt --archive", "class.txt"),
    ],
)
def test_the_input_under_another_name_is_not_overwritten(line, source, link):
    link(source, "other")
    assert "would overwrite the input" in run(f"{line} other").stderr
    assert Path(source).read_text() == INPUTS[source]


@pytest.mark.usefixtures("no_slow_work")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{ANALYZE} --report gone/r.html", "no folder"),
        (f"{ANALYZE} --report .", "is a folder"),
        (f"{ANALYZE} --report data.csv/r.html", "Not a directory"),
        ("homework class.txt --archive gone/a.zip", "no folder"),
        ("homework class.txt --archive same --key ./same", "one file"),
    ],
)
def test_a_bad_place_is_refused_before_any_slow_work(line, cause):
    result = run(line)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert files() == INPUTS


def test_a_replaced_file_keeps_its_links_and_its_permissions():
    real, link = Path("real.html"), Path("latest.html")
    link.symlink_to(real)
    write_outputs(Output(link, b"first"))
    real.chmod(0o640)
    write_outputs(Output(link, b"second"))
    assert link.is_symlink()
    assert real.read_text() == "second"
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_named_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_outputs(Output(Path("pipe"), b"through"))
        assert reader.read() == "through"


def test_a_report_to_redirected_output_follows_what_is_there():
    Path("log").write_text("earlier\n")
    command = [sys.executable, "-c", "from causal_demo.cli import main; main()"]
    with Path("log").open("a") as log:
        subprocess.run(
            [*command, *ANALYZE.split(), "--report", "/dev/stdout"], stdout=log, check=True
        )
    printed, _, report = Path("log").read_text().partition("<html")
    assert printed.startswith("earlier\n")
    assert "spend" in printed
    assert report.rstrip().endswith("</html>")


def single_valued_options():
    starts = {"analyze": ANALYZE, "homework": "homework class.txt", "lesson": "lesson uplift"}
    for name, command in {"": main, **main.commands}.items():
        for option in command.params:
            if isinstance(option, click.Option) and not (option.multiple or option.is_flag):
                yield (
                    starts.get(name, name),
                    option.opts[0],
                    getattr(option.type, "choices", "1")[0],
                )


@pytest.mark.parametrize(("start", "flag", "value"), list(single_valued_options()))
def test_an_option_given_twice_is_refused_by_name(start, flag, value):
    result = run(f"{start} {flag} {value} {flag}={value}")
    assert result.exit_code == 2
    assert f"{flag} is given" in result.stderr


@pytest.mark.parametrize(
    "line",
    [
        "lesson uplift --set seed=1 --set seed=2",
        f"{ANALYZE} --cost 1 --cost 2",
        f"{ANALYZE} --cost 1=1 --cost 1=2",
    ],
)
def test_one_setting_or_cost_given_twice_is_refused(line):
    assert "more than once" in run(line).stderr
