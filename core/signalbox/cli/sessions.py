"""`signalbox sessions`: the sessions that were scanned, and what happened in each."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from signalbox.cli.common import Json, open_home, print_table, say, show, time_option, warn
from signalbox.model.words import COST_RULE, counted, rounded, shortened

if TYPE_CHECKING:
    from signalbox.model.session import SessionRow, Step, Timeline

app = typer.Typer()
commands = typer.Typer(no_args_is_help=True, help="Look at the sessions that were scanned.")
app.add_typer(commands, name="sessions")

_LABELS = {
    "asked": ("Person", "bold"),
    "said": ("Agent", None),
    "skill": ("Skill", "bold"),
    "interrupted": ("A person interrupted", "yellow"),
    "failed": ("Failed", "red"),
    "refused": ("Refused by a person", "yellow"),
}


@commands.command("list")
def list_(
    since: Annotated[
        datetime | None, time_option("--since", help="Leave out those that ended before this.")
    ] = None,
    skill: Annotated[str | None, typer.Option(metavar="NAME", help="Only with this skill.")] = None,
    limit: Annotated[int, typer.Option(min=0, max=10**9, help="How many to list.")] = 50,
    as_json: Json = False,
) -> None:
    """List sessions, newest first."""
    from signalbox.sessions.queries import Selection, list_sessions

    which = Selection(after=since, skills=[skill] if skill else [])
    show(list_sessions(open_home(), which, limit=limit), as_json, _print_sessions)


@commands.command("show")
def show_(
    session_id: Annotated[str, typer.Argument(help="A session's id, or how it begins.")],
    as_json: Json = False,
) -> None:
    """Print what was asked, said and called in a session."""
    from signalbox.sessions.queries import get_session
    from signalbox.sessions.timeline import timeline_of

    home = open_home()
    show(timeline_of(home, get_session(home, session_id)), as_json, _print_timeline)


@commands.command()
def forget(
    session_ids: Annotated[list[str] | None, typer.Argument(help="The sessions' ids.")] = None,
    others: Annotated[
        bool, typer.Option("--other-projects", help="Forget all that began in other projects.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Delete all that was stored of some sessions. Their transcripts are left alone."""
    from signalbox.model.actor import local_user
    from signalbox.sessions.forgetting import forget_sessions, of_other_projects
    from signalbox.sessions.queries import get_session

    if not (session_ids or others):
        raise typer.BadParameter("Name a session, or give --other-projects.")
    home = open_home()
    chosen = [get_session(home, name) for name in session_ids or ()]
    chosen += of_other_projects(home) if others else []
    forget_sessions(home, chosen, actor=local_user())
    told = f"Forgot {counted(len(chosen), 'session')}. The next scan brings the entries up to date."
    show({"forgotten": [row.session_id for row in chosen]}, as_json, lambda _: say(told))


def _print_sessions(rows: list[SessionRow]) -> None:
    if not rows:
        say("No session matches. `signalbox scan` reads this project's transcripts.")
        return
    print_table(
        ["Session", "Ended (UTC)", "Agent", "Calls", "Failed", "Stepped in", "Tokens", "Asked"],
        [
            [
                *(row.session_id[:20], f"{row.last_at:%Y-%m-%d %H:%M}", row.agent),
                *(row.calls, row.failed_calls, row.stepped_in, rounded(row.tokens)),
                shortened(row.title, 70),
            ]
            for row in rows
        ],
    )
    say(f"\n{COST_RULE} Next: `signalbox sessions show SESSION`.", "dim")


def _print_timeline(timeline: Timeline) -> None:
    row = timeline.session
    say(row.title or row.session_id, "bold")
    calls = f"{counted(row.calls, 'call')}, {row.failed_calls:,} failed"
    say(f"{row.agent} · {row.first_at:%Y-%m-%d %H:%M} UTC · {calls} · {row.tokens:,} tokens", "dim")
    if timeline.why_stored_only:
        warn(f"{timeline.why_stored_only} This is what was stored.")
    for step in timeline.steps:
        _print_step(step)


def _print_step(step: Step) -> None:
    indent = "    " if step.by_subagent else ""
    if step.kind == "call":
        say(f"{indent}  {step.tool}: {shortened(' '.join(step.text.split()), 140)}", "dim")
    else:
        label, style = _LABELS[step.kind]
        say(f"\n{indent}{label}{': ' if step.text else ''}{step.text}", style)
        for line in step.output.splitlines():
            say(f"{indent}    {line}")
    if step.finding:
        say(f"{indent}    → {step.finding} {step.entry_id or ''}".rstrip(), "bold")
