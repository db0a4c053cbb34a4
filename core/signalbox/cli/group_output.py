"""Groups, and questions about them, as people read them in a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from signalbox.cli.common import print_table, say
from signalbox.cli.scan_output import print_requests

if TYPE_CHECKING:
    from signalbox.model.pattern import Pattern
    from signalbox.model.scan import Request
    from signalbox.triage.group_actions import Corrected
    from signalbox.triage.group_queries import GroupRow
    from signalbox.triage.suggestions import Suggestion


def print_groups(rows: list[GroupRow]) -> None:
    if not rows:
        say("No groups. `signalbox scan` and `signalbox run` make them.")
        return
    print_table(
        ["Group", "Dimension", "Runs", "Wordings", "Entry", "Summary"],
        [
            (
                row.group_id,
                row.dimension,
                f"{row.runs}+" if row.has_more_runs else row.runs,
                row.wordings,
                _entry_of(row) or ("in doubt" if row.review else None),
                row.summary,
            )
            for row in rows
        ],
    )


def print_suggestions(found: list[Suggestion]) -> None:
    if not found:
        say("Nothing to ask.")
    for one in found:
        group, other = one.group.group_id, one.other.group_id if one.other else ""
        if one.note_ids:
            say(f"The judge would take these out of “{one.group.summary}”:", "bold")
            yes = f"split {group} {' '.join(one.note_ids)}" + (other and f" --into {other}")
            no, texts = f"confirm {group}", one.examples
        else:
            why = "the judge thinks so" if one.score is None else f"{one.score:.2f} alike"
            say(f"Same problem? ({one.group.dimension}, {why})", "bold")
            yes, no = f"merge {group} {other}", f"apart {group} {other}"
            texts = tuple(map(_with_entry, filter(None, (one.group, one.other))))
        for text in texts:
            say(f"  - {text}")
        say(f"  Yes: signalbox groups {yes}\n  No:  signalbox groups {no}\n", "dim")


def print_result(done: Corrected) -> None:
    say(f"Done. {done.group.group_id}: {done.group.summary}")
    for entry in done.registered:
        say(f"Registered {entry.entry_id}: {entry.pattern_summary}")


def print_reviews(patterns: list[Pattern], requests: list[Request]) -> None:
    if not (patterns or requests):
        say("No group needs a review.")
    print_requests(requests)
    for pattern in patterns:
        say(f"{pattern.summary} ({pattern.dimension})", "bold")
        say(f"  {pattern.detail}")
        group, others = pattern.group_id, pattern.with_group_ids
        choices = {"Read it": f"show {group}"}
        if entry := pattern.close_entry_id:
            choices["Part of it"] = f"merge {group} {entry}"
            choices["A problem of its own"] = f"apart {group} {entry}"
        else:
            choices["One problem"] = " --with ".join([f"confirm {group}", *others])
        if others:
            choices["Different problems"] = " ".join([f"apart {group}", *others])
        for choice, command in choices.items():
            say(f"  {choice}: signalbox groups {command}", "dim")
        say("")


def _entry_of(row: GroupRow) -> str | None:
    return f"{row.entry_id} ({row.status})" if row.entry_id else None


def _with_entry(row: GroupRow) -> str:
    return ": ".join(filter(None, [_entry_of(row), row.summary]))
