"""What commands share: options, the home, and printing. Heavy imports wait until they are used."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

if TYPE_CHECKING:
    from rich.console import Console

    from signalbox.home import Home
    from signalbox.model.progress import Progress

T = TypeVar("T")

EXIT_FAILED = 1
EXIT_FOUND_PROBLEMS = 3

given_home: ContextVar[str | None] = ContextVar("given_home", default=None)


def _parse_time(text: str) -> datetime:
    from signalbox.model.time import parse_time

    try:
        return parse_time(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def time_option(*names: str, help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        *names, parser=_parse_time, metavar="TIME", help=help
    )
    return option


Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
AsOf = Annotated[
    datetime | None, time_option("--as-of", help="The time to judge by (ISO 8601); now by default.")
]
At = Annotated[
    datetime | None, time_option("--at", help="When it happened (ISO 8601); now by default.")
]


def open_home() -> Home:
    from signalbox.home import Home

    return Home.open(given_home.get())


def show(value: T, as_json: bool, for_people: Callable[[T], None]) -> None:
    """Print a command's result: models, dataclasses and plain values all turn into JSON."""
    if not as_json:
        for_people(value)
        return
    from pydantic_core import to_json

    print(to_json(value, indent=2, ensure_ascii=True).decode())


def say(text: str = "", style: str | None = None) -> None:
    """Print text as it is: nothing in it becomes markup or a control sequence."""
    _console().print(_plain(text), style=style, soft_wrap=True)


def warn(text: str) -> None:
    _console(stderr=True).print(_plain(text), style="yellow", soft_wrap=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.table import Table

    cells = [["" if cell is None else _plain(str(cell)) for cell in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for number, heading in enumerate(headings):
        # Ids and statuses stay whole, so that they can be copied; prose wraps.
        is_short = all(len(row[number]) <= 20 for row in cells)
        table.add_column(heading, no_wrap=is_short, overflow="fold")
    for row in cells:
        table.add_row(*row)
    _console().print(table)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show long work on standard error, when a person is watching."""
    if not sys.stderr.isatty():
        from signalbox.model.progress import silent

        yield silent
        return
    from rich import progress

    columns = (progress.SpinnerColumn(), "{task.description}", progress.BarColumn())
    bar = progress.Progress(
        *columns, progress.MofNCompleteColumn(), console=_console(stderr=True), transient=True
    )
    stages: dict[str, progress.TaskID] = {}

    def report(stage: str, done: int, total: int | None) -> None:
        if stage not in stages:
            bar.start()  # No sooner, since its thread would keep a scan from forking its workers.
            for finished in stages.values():
                bar.update(finished, visible=False)
            stages[stage] = bar.add_task(stage, total=total)
        bar.update(stages[stage], completed=done, total=total, visible=True)

    try:
        yield report
    finally:
        bar.stop()


def _plain(text: str) -> str:
    from signalbox.privacy import terminal_text

    return terminal_text(text)


def _console(*, stderr: bool = False) -> Console:
    from rich.console import Console

    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 160
    return console
