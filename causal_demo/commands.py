"""What every `causal-demo` command does alike."""

from collections import Counter
from typing import Any

import click

from causal_demo.errors import DataError


class Command(click.Command):
    """Refuses a second value for an option that takes one, where click would keep the last."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        rest = super().parse_args(ctx, args)
        for option, times in Counter(given).items():
            takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            if takes_one and times > 1 and not ctx.resilient_parsing:
                ctx.fail(f"{option.opts[0]} is given {times} times, and takes one value. Keep one.")
        return rest


class Commands(Command, click.Group):
    """Turns a `DataError` from any command into its message and exit code 2."""

    command_class = Command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except DataError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)
