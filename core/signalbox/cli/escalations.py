"""`signalbox escalations`: the operator's queue, and the agent's wait for an answer."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from signalbox.cli.common import At, Json, open_home, print_table, say, show, warn

if TYPE_CHECKING:
    from signalbox.home import Home
    from signalbox.model.escalation import ClosedEscalation, Escalation

app = typer.Typer()
commands = typer.Typer(no_args_is_help=True, help="See which agents need a person, and answer.")
app.add_typer(commands, name="escalations")

_ID_HELP = "An escalation's id, the start of it, or its run's id."
_SHOWN_ID_LENGTH = 12
Id = Annotated[str, typer.Argument(metavar="ID", help=_ID_HELP)]
Ids = Annotated[list[str], typer.Argument(metavar="ID...", help=_ID_HELP)]


@commands.command("list")
def list_(
    snoozed: Annotated[bool, typer.Option("--snoozed", help="Those that are snoozed.")] = False,
    closed: Annotated[bool, typer.Option("--closed", help="Those closed, latest first.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, max=10**9, help="How many to list.")] = None,
    as_json: Json = False,
) -> None:
    """List open escalations: by severity, then hands-up and blocked, then longest waiting."""
    from signalbox.inbox.escalation_queries import closed_escalations, open_escalations

    if snoozed and closed:
        raise typer.BadParameter("Give --snoozed or --closed, not both.")
    limit = limit or (None if as_json else 50)
    if closed:
        show(closed_escalations(_up_to_date_home(), limit), as_json, _print_queue)
        return
    queue = open_escalations(_up_to_date_home(), limit=limit, snoozed=snoozed)
    show(queue.items, as_json, _print_queue)
    if queue.items and not as_json:
        next_step = 'Answer with `signalbox escalations answer ID "TEXT"`.'
        say(f"{len(queue.items):,} of {queue.total:,} shown. {next_step}", "dim")


@commands.command("show")
def show_(name: Id, as_json: Json = False) -> None:
    """Show one escalation in full."""
    from signalbox.inbox.escalation_queries import get_escalation

    show(get_escalation(_up_to_date_home(), name), as_json, _print_one)


@commands.command()
def answer(
    name: Id,
    text: Annotated[str, typer.Argument(help="The answer, or - to read it from standard input.")],
    at: At = None,
    as_json: Json = False,
) -> None:
    """Answer an escalation, which closes it. The agent gets the answer when it next asks."""
    from signalbox.inbox import escalation_actions
    from signalbox.model.actor import local_user
    from signalbox.textfiles import decode_text

    text = decode_text(sys.stdin.buffer.read()) if text == "-" else text
    if (sent := escalation_actions.as_sent(text)).split() != text.split():
        warn(f"Part of the answer looks like a secret. The agent gets: {sent.strip()}")
        if sys.stdin.isatty():
            typer.confirm("Send that?", abort=True, err=True)
    home = _up_to_date_home()
    answered = escalation_actions.answer(home, [name], text, actor=local_user(), at=at)
    show(answered, as_json, _print_queue)


@commands.command()
def resolve(names: Ids, at: At = None, as_json: Json = False) -> None:
    """Close escalations without an answer."""
    from signalbox.inbox import escalation_actions
    from signalbox.model.actor import local_user

    show(
        escalation_actions.resolve(_up_to_date_home(), names, actor=local_user(), at=at),
        as_json,
        _print_queue,
    )


@commands.command()
def claim(
    names: Ids,
    take_over: Annotated[
        bool, typer.Option("--take-over", help="Even if someone else has claimed it.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Tell other operators that you are on it."""
    from signalbox.inbox import escalation_actions
    from signalbox.model.actor import local_user

    home = _up_to_date_home()
    claimed = escalation_actions.claim(home, names, actor=local_user(), take_over=take_over)
    show(claimed, as_json, _print_queue)


@commands.command()
def snooze(
    names: Ids,
    duration: Annotated[str, typer.Option("--for", metavar="DURATION", help="How long.")] = "48h",
    at: At = None,
    as_json: Json = False,
) -> None:
    """Put escalations aside. They come back by themselves."""
    from signalbox.inbox import escalation_actions
    from signalbox.model.actor import local_user
    from signalbox.model.time import parse_duration

    length, home = parse_duration(duration), _up_to_date_home()
    snoozed = escalation_actions.snooze(home, names, length, actor=local_user(), at=at)
    show(snoozed, as_json, _print_queue)


@commands.command()
def wait(
    name: Id,
    timeout: Annotated[
        str | None,
        typer.Option(metavar="DURATION", help="Fail after this long, such as 90 (seconds) or 10m."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Wait until an escalation is closed, and print its run's answers. For agents."""
    from signalbox.inbox.wait_for_answer import wait_for_answer
    from signalbox.model.time import parse_duration

    if timeout is None:
        seconds = None
    else:
        is_number = timeout.replace(".", "", 1).isdecimal()
        seconds = float(timeout) if is_number else parse_duration(timeout).total_seconds()
    closed = wait_for_answer(open_home(), name, seconds)
    show(closed, as_json, _print_answers)


def _up_to_date_home() -> Home:
    from signalbox.inbox.escalation_actions import take_in_fresh

    home = open_home()
    take_in_fresh(home)
    return home


def _print_answers(closed: ClosedEscalation) -> None:
    if closed.answer and len(closed.answers) == 1 and not closed.open_questions:
        say(closed.answer)
        return
    for given in closed.answers:
        say(f"Asked: {given.question}\nAnswer: {given.answer}\n")
    if not closed.answer:
        say(f"Asked: {closed.cause}\nClosed without an answer: {_state(closed)}.\n")
    for asked in closed.open_questions:
        command = f"signalbox escalations wait {asked.signal_id[:_SHOWN_ID_LENGTH]}"
        say(f"Asked: {asked.question}\nNot answered yet. To wait for it: {command}\n")


def _print_queue(queue: list[Escalation]) -> None:
    from signalbox.model.time import format_time

    if not queue:
        say("No escalations.")
        return
    print_table(
        ("Id", "Severity", "Kind", "Raised", "Agent", "State", "Cause"),
        (
            (
                e.signal_id[:_SHOWN_ID_LENGTH],
                e.severity,
                e.signal.kind,
                format_time(e.raised_at),
                e.agent_name,
                _state(e),
                _what_it_asks(e),
            )
            for e in queue
        ),
    )


def _what_it_asks(escalation: Escalation) -> str:
    from signalbox.model.gist import shorten

    action = escalation.signal.requested_action
    return shorten(escalation.cause, 160) + (f" Asks: {shorten(action, 160)}" if action else "")


def _print_one(escalation: Escalation) -> None:
    _print_queue([escalation])
    signal = escalation.signal
    details = {
        "Run": escalation.run_id,
        "Project": escalation.project,
        "Reason": signal.reason,
        "Blocked on": signal.blocked_on,
        "Tried": "; ".join(signal.attempted),
        "Recommends": signal.recommendation,
        "Asks you to": signal.requested_action,
        "Answer": escalation.answer,
    }
    for label, value in details.items():
        if value:
            say(f"{label}: {value}")


def _state(escalation: Escalation) -> str:
    from signalbox.model.time import format_time

    if escalation.closed_by:
        return f"{escalation.state} by {escalation.closed_by}"
    if not escalation.is_open:
        return "its run reported done"
    if escalation.state == "snoozed" and escalation.snoozed_until:
        return f"snoozed until {format_time(escalation.snoozed_until)}"
    return f"claimed by {escalation.claimed_by}" if escalation.claimed_by else "open"
