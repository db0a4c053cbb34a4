"""The root command: it gathers the others, finds `--home`, and turns failures into messages."""

import errno
import gc
import io
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from signalbox import __version__
from signalbox.cli import (
    agents,
    demo,
    escalations,
    groups,
    ingest,
    operations,
    proposals,
    recall,
    registry,
    run,
    scan,
    serve,
    sessions,
    signals,
    skills,
)
from signalbox.cli.common import EXIT_FAILED, given_home
from signalbox.errors import SignalboxError
from signalbox.paths import find_agents_home

_FOR_AGENTS = ("signal", "learn", "known", "recall", "escalations", "mcp")


class Root(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Take `--home` after the command's name as well as before it."""
        for index, argument in enumerate(args[: args.index("--")] if "--" in args else args):
            if argument.partition("=")[0] == "--home":
                end = index + (1 if "=" in argument else 2)
                if end <= len(args):
                    args = [*args[index:end], *args[:index], *args[end:]]
                break
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (SignalboxError, OSError) as error:
            if getattr(error, "errno", None) == errno.EPIPE:
                raise  # The reader has gone, as with `| head`. Typer exits quietly.
            from signalbox.privacy import terminal_text

            print(f"Error: {terminal_text(str(error))}", file=sys.stderr)
            raise typer.Exit(EXIT_FAILED) from None


app = typer.Typer(
    cls=Root,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for family in (
    scan,
    sessions,
    demo,
    serve,
    ingest,
    run,
    signals,
    escalations,
    registry,
    groups,
    proposals,
    skills,
    recall,
    agents,
    operations,
):
    app.add_typer(family.app)


def _print_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def root(
    ctx: typer.Context,
    home: Annotated[
        str | None,
        typer.Option(
            metavar="FOLDER",
            help="Where settings, the registry and the store live. By default SIGNALBOX_HOME, "
            "else the nearest folder upward with a signalbox.toml, else this one. A git worktree "
            "counts as its main checkout.",
        ),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find what your agents keep hitting, fix it, and check that the fix worked.

    New here? Try `signalbox scan` in your repository, or `signalbox demo`.
    """
    given_home.set(find_agents_home(home) if ctx.invoked_subcommand in _FOR_AGENTS else home)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A legacy console cannot show every note.
    # Commands make millions of small rows, which the collector would otherwise keep revisiting.
    gc.set_threshold(100_000)
    try:
        app()
    finally:
        gc.freeze()  # Collecting it all on the way out would take a fifth of a second.
