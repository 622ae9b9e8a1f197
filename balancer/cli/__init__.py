"""The `balancer` command. Commands import what they need when they run, so that `--help` is quick."""

import os
import sys
from typing import Annotated

import typer

import balancer
from balancer.cli import authoring, checking, playing, reporting, scenarios, studies, training
from balancer.cli.shared import BAD_INPUT, INTERRUPTED, say
from balancer.scenario.errors import InputError

app = typer.Typer(
    help="Plays a wargame scenario many thousands of times, and says whether it is fair.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for commands in (scenarios, authoring, playing, reporting, studies, training, checking):
    app.add_typer(commands.app)


def _say_version(asked: bool) -> None:
    if asked:
        say(f"balancer {balancer.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_say_version, help="Print the release.")] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        app(prog_name="balancer")
    except InputError as error:
        say(f"error: {error}", error=True)
        sys.exit(BAD_INPUT)
    except SystemExit as leaving:
        if leaving.code == INTERRUPTED:
            # A worker may be deep in the compiler or in a long game, and nothing of it is wanted.
            sys.stdout.flush()
            os._exit(INTERRUPTED)
        raise
