"""Looking at groups of notes, and correcting them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from signalbox.cli import group_output, judge
from signalbox.cli.common import At, Json, open_home, say, show

if TYPE_CHECKING:
    from signalbox.home import Home

groups = typer.Typer(
    no_args_is_help=True, help="See which notes count as one problem, and correct it."
)
app = typer.Typer()
app.add_typer(groups, name="groups")
app.add_typer(judge.app, name="judge")

GroupName = Annotated[str, typer.Argument(metavar="GROUP", help="A group's id, or its entry's.")]
OtherName = Annotated[str, typer.Argument(metavar="OTHER", help="Another group or entry.")]
Into = Annotated[str | None, typer.Option(metavar="GROUP", help="By default, a new group.")]
With = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="GROUP", help="A group, of any dimension, that joins it."),
]
Dimension = Annotated[str | None, typer.Option(help="Only this kind of note, such as tsg_gap.")]
Limit = Annotated[int, typer.Option(min=1, max=100_000)]


@groups.command("list")
def list_(
    dimension: Dimension = None,
    search: Annotated[str, typer.Option(help="Only groups with a note that has these words.")] = "",
    limit: Limit = 50,
    as_json: Json = False,
) -> None:
    """List the largest groups among the newest notes."""
    from signalbox.triage.group_queries import list_groups

    show(
        list_groups(open_home(), dimension, search=search, limit=limit),
        as_json,
        group_output.print_groups,
    )


@groups.command("show")
def show_(group: GroupName, limit: Limit = 50, as_json: Json = False) -> None:
    """Show a group's notes, and why each is there."""
    from signalbox.triage.group_queries import get_group, notes_of

    home = open_home()
    row = get_group(home, group)
    notes = notes_of(home, row.group_id, limit)

    def for_people(_: object) -> None:
        group_output.print_groups([row])
        if row.review:
            say(f"{row.review} To accept it as it is: signalbox groups confirm {row.group_id}")
        for note in notes:
            say(f"\n{note.note_id}  {note.text}")
            say(f"    {note.why}", "dim")
        if row.wordings > len(notes):
            say(f"\nThese are {len(notes)} of {row.wordings}. --limit shows more.")

    show({**dict(row), "notes": notes}, as_json, for_people)


@groups.command("suggestions")
def suggestions_(dimension: Dimension = None, limit: Limit = 10, as_json: Json = False) -> None:
    """Same problem? Near misses, and changes that the judge left to a person."""
    from signalbox.triage.suggestions import suggestions

    show(suggestions(open_home(), dimension, limit), as_json, group_output.print_suggestions)


@groups.command()
def review(as_json: Json = False) -> None:
    """List the groups and requests that wait for a person, and how to settle each."""
    from signalbox.cycle.queries import last_report
    from signalbox.mining.problems import set_aside
    from signalbox.mining.requests import requests_of
    from signalbox.triage.entry_queries import unregistered

    home = open_home()
    report = last_report(home)
    waiting = unregistered(home, report).to_review if report else []
    with home.store.read() as db:
        requests = requests_of(home, db)
        waiting = [*waiting, *set_aside(home, db)]
    show([*waiting, *requests], as_json, lambda _: group_output.print_reviews(waiting, requests))


@groups.command()
def confirm(
    group: GroupName,
    line: Annotated[
        str | None, typer.Option(help="What agents should do. It is drafted as an instruction.")
    ] = None,
    others: With = None,
    at: At = None,
    as_json: Json = False,
) -> None:
    """Say that a request, or a group of notes, is one concrete problem."""
    from signalbox.model.actor import local_user
    from signalbox.triage.group_actions import confirm_group

    home = open_home()
    joining = [_id(home, other) for other in others or ()]
    done = confirm_group(
        home, _id(home, group), together_with=joining, line=line, actor=local_user(), at=at
    )
    show(done, as_json, group_output.print_result)


@groups.command()
def dismiss(group: GroupName, at: At = None, as_json: Json = False) -> None:
    """Say that a request is nothing to write down, so that it is not offered again."""
    from signalbox.model.actor import local_user
    from signalbox.triage.group_actions import dismiss_group

    home = open_home()
    done = dismiss_group(home, _id(home, group), actor=local_user(), at=at)
    show(done, as_json, lambda _: say("Dismissed. `signalbox groups confirm` can still raise it."))


@groups.command()
def rename(group: GroupName, summary: str, at: At = None, as_json: Json = False) -> None:
    """Give a group, and its entry, another summary."""
    from signalbox.model.actor import local_user
    from signalbox.triage.group_actions import rename_group

    home = open_home()
    done = rename_group(home, _id(home, group), summary, actor=local_user(), at=at)
    show(done, as_json, group_output.print_result)


@groups.command()
def move(note: str, into: Into = None, at: At = None, as_json: Json = False) -> None:
    """Move one note out of its group."""
    from signalbox.model.actor import local_user
    from signalbox.triage.group_actions import move_note

    home = open_home()
    done = move_note(home, note, into and _id(home, into), actor=local_user(), at=at)
    show(done, as_json, group_output.print_result)


@groups.command()
def split(
    group: GroupName, notes: list[str], into: Into = None, at: At = None, as_json: Json = False
) -> None:
    """Take some notes out of a group, together."""
    from signalbox.model.actor import local_user
    from signalbox.triage.group_actions import split_group

    home = open_home()
    target = into and _id(home, into)
    done = split_group(home, _id(home, group), notes, into=target, actor=local_user(), at=at)
    show(done, as_json, group_output.print_result)


@groups.command()
def merge(group: GroupName, other: OtherName, at: At = None, as_json: Json = False) -> None:
    """Merge GROUP into OTHER. If both have entries, that of GROUP is superseded."""
    from signalbox.model.actor import local_user
    from signalbox.triage.group_actions import merge_groups

    home = open_home()
    done = merge_groups(home, _id(home, group), _id(home, other), actor=local_user(), at=at)
    show(done, as_json, group_output.print_result)


@groups.command()
def apart(group: GroupName, others: list[str], at: At = None, as_json: Json = False) -> None:
    """Say that a group is a different problem from others."""
    from signalbox.model.actor import local_user
    from signalbox.triage.group_actions import keep_apart

    home = open_home()
    other_ids = [_id(home, other) for other in others]
    done = keep_apart(home, _id(home, group), *other_ids, actor=local_user(), at=at)
    show(done, as_json, lambda _: say("They stay apart, and will not be suggested again."))


def _id(home: Home, name: str) -> str:
    from signalbox.triage.group_queries import get_group

    return get_group(home, name).group_id
