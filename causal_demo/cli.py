"""The `causal-demo` command."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from causal_demo.errors import DataError
from causal_demo.lessons import NAMES, find_lesson, run_lesson
from causal_demo.words import listed, number


class _Commands(click.Group):
    """Turns a `DataError` from any command into its message and exit code 2."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except DataError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, invoke_without_command=True)
@click.option("--port", type=click.IntRange(1, 65535), help="Port to listen on.  [default: 8501]")
@click.option(
    "--host",
    metavar="ADDRESS",
    help="Address to listen on; 0.0.0.0 lets other devices in.  [default: 127.0.0.1]",
)
@click.version_option(package_name="causal-demo")
@click.pass_context
def main(context: click.Context, port: int | None, host: str | None) -> None:
    """See why a model that predicts well can decide badly. With no command, start the dashboard."""
    if context.invoked_subcommand is not None:
        return
    from streamlit.web.cli import main as streamlit

    package = Path(__file__).parent
    # A wheel carries the dashboard inside the package; a checkout has it one level up.
    home = package / "dashboard" if (package / "dashboard").is_dir() else package.parent
    given = {"--server.port": port, "--server.address": host}
    options = [f"{flag}={value}" for flag, value in given.items() if value is not None]
    streamlit(["run", str(home / "app.py"), *options], prog_name="streamlit")


@main.command(epilog=f"NAME is {listed(NAMES, 'or')}.")
@click.argument("name")
@click.option("--set", "changes", multiple=True, metavar="KEY=VALUE", help="Change a setting.")
@click.option("--settings", "list_settings", is_flag=True, help="List the settings and stop.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def lesson(name: str, changes: tuple[str, ...], list_settings: bool, as_json: bool) -> None:
    """Print the figures and the verdict of a lesson's page."""
    story = find_lesson(name)
    if list_settings:
        for key, control in story.defaults.controls().items():
            default = getattr(story.defaults, key)
            click.echo(f"{key} = {default}  ({control.allowed})\n    {control.help}")
        return
    result = run_lesson(name, **dict(_key_and_value(change) for change in changes))
    verdict = result.verdict.replace("**", "")
    if as_json:
        click.echo(json.dumps({"lesson": name, **asdict(result), "verdict": verdict}, indent=2))
        return
    click.echo(f"{story.question}\n")
    width = max(map(len, result.figures))
    for key, value in result.figures.items():
        click.echo(f"  {key:<{width}}  {number(value, 3):>12}")
    click.echo(f"\n{click.wrap_text(verdict)}")


def _key_and_value(change: str) -> tuple[str, str]:
    key, equals, value = change.partition("=")
    if not equals:
        raise DataError(f"--set takes KEY=VALUE, such as --set seed=3, not {change!r}.")
    return key.strip(), value
