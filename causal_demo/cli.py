"""The `causal-demo` command."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from causal_demo import __version__
from causal_demo.commands import Command, Commands
from causal_demo.errors import DataError
from causal_demo.outputs import Output, check_outputs, write_outputs
from causal_demo.words import listed, number


@click.group(cls=Commands, invoke_without_command=True)
@click.option("--port", type=click.IntRange(1, 65535), help="Port to listen on.  [default: 8501]")
@click.option(
    "--host",
    metavar="ADDRESS",
    help="Address to listen on; 0.0.0.0 lets other devices in.  [default: 127.0.0.1]",
)
@click.version_option(__version__)
@click.pass_context
def main(context: click.Context, port: int | None, host: str | None) -> None:
    """See why a model that predicts well can decide badly. With no command, start the dashboard."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Sent to a file on Windows, output would be in a code page that has no minus sign.
        sys.stdout.reconfigure(encoding="utf-8")
    if context.invoked_subcommand is not None:
        return
    from causal_demo.ui.streamlit_internals import run_server

    package = Path(__file__).parent
    # A wheel carries the dashboard inside the package; a checkout has it one level up.
    home = package / "_app" if (package / "_app").is_dir() else package.parent
    given = {"--server.port": port, "--server.address": host}
    options = [f"{flag}={value}" for flag, value in given.items() if value is not None]
    run_server(home / "app.py", options)


class _LessonCommand(Command):
    """Loads the lessons only when its own help is asked for, so that other commands start fast."""

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from causal_demo.lessons.catalogue import NAMES

        self.epilog = f"NAME is {listed(NAMES, 'or')}."
        super().format_epilog(ctx, formatter)


@main.command(cls=_LessonCommand)
@click.argument("name")
@click.option("--set", "changes", multiple=True, metavar="KEY=VALUE", help="Change a setting.")
@click.option("--settings", "list_settings", is_flag=True, help="List the settings and stop.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def lesson(name: str, changes: tuple[str, ...], list_settings: bool, as_json: bool) -> None:
    """Print the figures and the verdict of a lesson's page."""
    from causal_demo.lessons.catalogue import find_lesson, run_lesson

    story = find_lesson(name)
    if list_settings:
        for key, control in story.defaults.controls().items():
            default = getattr(story.defaults, key)
            click.echo(f"{key} = {default}  ({control.allowed})\n    {control.help}")
        return
    result = run_lesson(name, **_settings(changes))
    verdict = result.verdict.replace("**", "")
    if as_json:
        click.echo(json.dumps({"lesson": name, **asdict(result), "verdict": verdict}, indent=2))
        return
    click.echo(f"{story.question}\n")
    width = max(map(len, result.figures))
    for key, value in result.figures.items():
        click.echo(f"  {key:<{width}}  {number(value, 3):>12}")
    click.echo(f"\n{click.wrap_text(verdict)}")


@main.command()
@click.argument("class_list")
@click.option("--assignment", default="", metavar="NAME", help="Another name gives other data.")
@click.option("--archive", type=Path, default="homework.zip", help="The file for the students.")
@click.option("--key", type=Path, default="answer-key.csv", help="The file for you alone.")
def homework(class_list: str, assignment: str, archive: Path, key: Path) -> None:
    """Make a data set for each student ID in CLASS_LIST, and an answer key.

    It asks for your passphrase, unless CAUSAL_DEMO_PASSPHRASE holds it. It writes homework.zip
    and answer-key.csv, unless you name other files.
    """
    from causal_demo.classroom.homework import roster, saving, set_homework

    check_outputs({"--archive": archive, "--key": key}, Path(class_list))
    students = roster.read_roster(class_list)
    # An option would leave the passphrase in the shell's history and in the list of processes.
    passphrase = os.environ.get("CAUSAL_DEMO_PASSPHRASE") or click.prompt(
        "Passphrase", hide_input=True, confirmation_prompt=True
    )
    made = set_homework(students, passphrase, assignment)
    saving.save(made, archive, key)
    click.echo("\n".join([*students.notes, made.summary]))
    click.echo(f"Give {archive} to the students. Keep {key} to yourself.")


def _settings(changes: tuple[str, ...]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for change in changes:
        key, equals, value = change.partition("=")
        if not equals:
            raise DataError(f"--set takes KEY=VALUE, such as --set seed=3, not {change!r}.")
        if (key := key.strip()) in settings:
            raise DataError(f"--set gives {key} more than once. Keep one.")
        settings[key] = value
    return settings


@main.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--treatment", required=True, metavar="COL", help="The column with the action.")
@click.option("--outcome", required=True, metavar="COL", help="The column with the result.")
@click.option("--control", metavar="LABEL", help="The action that means nothing; or (blank).")
@click.option("--success", metavar="LABEL", help="The outcome that counts as a success.")
@click.option(
    "--better",
    type=click.Choice(["more", "less"]),
    help="What you want of the outcome.  [default: less if named like churn or cost, else more]",
)
@click.option("--covariates", multiple=True, metavar="A,B", help="Columns known beforehand.")
@click.option("--cluster", metavar="COL", help="Who a row is, if customers repeat.")
@click.option("--randomized", is_flag=True, help="Chance alone chose who got what.")
@click.option(
    "--estimand",
    type=click.Choice(["ate", "att"]),
    default="ate",
    help="The effect on everyone (the default), or on the treated.",
)
@click.option(
    "--blank-is-zero/--blank-is-unknown", default=None, help="What a blank outcome means."
)
@click.option("--weight", metavar="COL", help="How many people a row stands for.")
@click.option("--out-of", metavar="COL", help="A row's people, if the outcome counts successes.")
@click.option("--strata", metavar="COL", help="Groups within which the odds were equal.")
@click.option("--only", multiple=True, metavar="COL=VALUE", help="Keep just these rows.")
@click.option("--missing", multiple=True, metavar="COL=VALUE", help="A value that means no value.")
@click.option("--as-is", multiple=True, metavar="COL[=DOUBT]", help="A doubted column is right.")
@click.option("--seed", type=click.IntRange(0), default=0, help="For the split into folds.")
@click.option("--placebo", metavar="COL", help="The outcome in an earlier period.")
@click.option("--benchmark", metavar="COL", help="The covariate to measure a hidden cause by.")
@click.option("--score", metavar="COL", help="A ranking of your own, for the report.")
@click.option("--margin", type=float, help="The worth of one unit of outcome, for advice.")
@click.option("--cost", multiple=True, metavar="[ARM=]N", help="The cost of an action.")
@click.option("--budget", type=float, default=float("inf"), help="The most to spend in all.")
@click.option("--currency", help="The sign for money.  [default: the outcome's, or $]")
@click.option("--sheet", help="The sheet of a workbook.")
@click.option("--decimal", metavar="point|comma", help="The decimal mark, where in doubt.")
@click.option("--dates", metavar="day-first|month-first", help="The order, where in doubt.")
@click.option("--encoding", help="For text that is not UTF-8, UTF-16 or Windows-1252.")
@click.option("--report", type=click.Path(path_type=Path), metavar="OUT.html", help="Write one.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def analyze(file: Path, report: Path | None, as_json: bool, **given: Any) -> None:
    """Estimate what an action did, from a CSV, TSV, Excel or Parquet file."""
    from causal_demo.methods.analysis import answer
    from causal_demo.methods.decisions.terms import check_costed
    from causal_demo.methods.review.finding import OpenQuestionError
    from causal_demo.tables.files import read_file
    from causal_demo.tools.your_data import summary
    from causal_demo.tools.your_data.recipe import read_flags
    from causal_demo.tools.your_data.source import Source

    options, question, extras, terms = read_flags(given)
    check_outputs({"--report": report}, file)
    reading = read_file(file, options)
    source = Source(file.name, options, reading.notes)
    summary.check_columns(reading.table, extras)
    with _progress_line() as progress:
        try:
            result = answer(reading.table, question, progress)
        except OpenQuestionError as asked:
            raise DataError(asked.finding.with_options(as_flags=True)) from None
    terms = replace(terms, currency=given["currency"] or result.currency or terms.currency)
    check_costed(terms.costs, result.study.arms[1:], result.arms)
    found = summary.summarise(source, result, extras, terms)
    click.echo(json.dumps(found, indent=2) if as_json else summary.as_text(result, found))
    if report:
        from causal_demo.tools.your_data.report import analysis_report

        write_outputs(Output(report, analysis_report(source, result, extras, terms).encode()))
        click.echo(f"Wrote {report}.", err=True)


@contextmanager
def _progress_line() -> Iterator[Callable[[float, str], None]]:
    """On a terminal only: a pipe or a log gets nothing."""
    with click.progressbar(length=100, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:

        def report(done: float, text: str) -> None:
            bar.label = text
            bar.update(round(100 * done) - bar.pos)

        yield report
