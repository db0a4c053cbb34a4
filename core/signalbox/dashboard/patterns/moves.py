"""The buttons that change entries. Each submits the versions that were displayed."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from signalbox.dashboard import actions, text, typed
from signalbox.dashboard.patterns import editor
from signalbox.errors import SignalboxError
from signalbox.home import Home
from signalbox.model.actor import Actor, Role
from signalbox.model.entry import Entry, Move
from signalbox.model.words import counted
from signalbox.proposals.review.actions import request_draft
from signalbox.proposals.states import can_request_draft
from signalbox.registry.queries import list_entries
from signalbox.triage.entry_actions import REVERSIBLE, move_entry, take_back
from signalbox.triage.entry_queries import allowed_moves, merge_targets, why_not_complete
from signalbox.triage.group_actions import merge_entries


class _Look(NamedTuple):
    label: str
    icon: str
    help: str


_UNDOING = (Move.REOPEN, Move.UNLINK)
_LOOKS = {
    Move.ACKNOWLEDGE: _Look("Acknowledge", "visibility", "Say that you have seen it."),
    Move.START: _Look("Start", "construction", "Say that someone is fixing it."),
    Move.COMPLETE: _Look("Complete", "task_alt", "The fix is in. New runs will show if it works."),
    Move.WONT_FIX: _Look("Won’t fix", "do_not_disturb_on", "It is never raised again."),
    Move.REOPEN: _Look("Reopen", "replay", "Put it back among the detected."),
    Move.UNLINK: _Look("Not the fix", "link_off", "That commit did not fix this."),
}


def next_step(home: Home, actor: Actor, entry: Entry) -> None:
    """The usual next move, for a list."""
    if (allowed := allowed_moves(entry)) and allowed[0] not in _UNDOING:
        _move_button(home, actor, [entry], allowed[0], entry.uid)


def for_one(home: Home, actor: Actor, entry: Entry) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for number, move in enumerate(allowed_moves(entry)):
            is_primary = number == 0 and move not in _UNDOING
            _move_button(home, actor, [entry], move, entry.uid, primary=is_primary)
        _draft_button(home, actor, [entry])
        if targets := merge_targets(entry, list_entries(home)):
            _merge_menu(home, actor, [entry], targets, entry.uid)
        if not entry.is_retired:
            editor.button(actor, entry)
    with st.container():
        editor.show(home, actor, entry)


def for_several(home: Home, actor: Actor, ticked: list[Entry]) -> None:
    if not ticked:
        return
    with st.container(horizontal=True, gap="xsmall"):
        for move in _LOOKS:
            if able := [entry for entry in ticked if move in allowed_moves(entry)]:
                _move_button(home, actor, able, move, "ticked", ticked=True)
        _draft_button(home, actor, ticked)
        takers = Counter(t.uid for entry in ticked for t in merge_targets(entry, ticked))
        if targets := [entry for entry in ticked if takers[entry.uid] == len(ticked) - 1 > 0]:
            _merge_menu(home, actor, ticked, targets, "ticked")


def _move_button(
    home: Home,
    actor: Actor,
    entries: list[Entry],
    move: Move,
    key: str,
    *,
    primary: bool = False,
    ticked: bool = False,
) -> None:
    label, icon, help = _LOOKS[move]
    label += f" ({len(entries)})" if ticked else ""
    key, before = f"{move}-{key}", {entry.uid: entry for entry in entries}

    def make(reason: str | None = None) -> list[Entry]:
        change = partial(move_entry, home, move=move, actor=actor, reason=reason)
        return _each(entries, lambda entry: change(entry.uid, seen_version=entry.version))

    def undo(moved: list[Entry]) -> None:
        _each(moved, lambda entry: take_back(home, before[entry.uid], entry, actor=actor))

    button = partial(
        actions.button,
        success=lambda moved: f"{_names(moved)} now {moved[0].status}.",
        key=key,
        actor=actor,
        role=Role.REVIEWER,
        seen=_versions(entries),
        undo=undo if move in REVERSIBLE else None,
    )
    if move is Move.WONT_FIX:
        with _menu(label, icon, key):
            name = f"reason-{key}"
            name = typed.key_for_ticked(name, before) if ticked else name
            reason = typed.field("Why not?", name, width=360)
            st.caption(f"{help} New evidence is still counted, and you can reopen it.")
            button("Mark as wont-fix", lambda: make(reason.text), sends=[reason], type="primary")
    elif move is Move.COMPLETE and (warnings := list(filter(None, map(why_not_complete, entries)))):
        with _menu(label, icon, key):
            for warning in warnings:
                st.warning(text.escape(warning), icon=":material/warning:", width=420)
            button("It is fixed: complete anyway", make)
    else:
        button(label, make, icon=icon, help=help, type="primary" if primary else "secondary")


def _menu(label: str, icon: str, key: str) -> DeltaGenerator:
    """Without a key, one that is open passes that on to the next to be drawn in its place."""
    return st.popover(label, icon=f":material/{icon}:", key=f"menu-{key}")


def _draft_button(home: Home, actor: Actor, entries: list[Entry]) -> None:
    def ask(entry: Entry) -> Entry:
        request_draft(home, entry.entry_id, actor=actor)
        return entry

    def ask_all() -> list[Entry]:
        with st.spinner("Drafting…"):
            return _each(able, ask)

    if able := [entry for entry in entries if can_request_draft(entry)]:
        actions.button(
            "Ask for a draft" if len(entries) == 1 else f"Ask for drafts ({len(able)})",
            ask_all,
            lambda drafted: f"{counted(len(drafted), 'draft')} to review in Proposals.",
            key="ask-for-draft",
            seen=_versions(able),
            actor=actor,
            role=Role.REVIEWER,
            icon="edit_note",
            help="The draft appears on the Proposals page.",
        )


def _merge_menu(
    home: Home, actor: Actor, entries: list[Entry], targets: list[Entry], key: str
) -> None:
    names = {
        t.uid: f"{t.entry_id} ({t.status}): {text.shorten(t.pattern_summary, 80)}" for t in targets
    }

    def merge() -> None:
        def fold(entry: Entry) -> Entry:
            merge_entries(home, entry.uid, str(into), actor=actor, seen_version=entry.version)
            return entry

        _each([entry for entry in entries if entry.uid != into], fold)

    with _menu("Merge", "merge", f"merge-{key}"):
        label, describe = "The same problem as", names.__getitem__
        into = st.selectbox(label, list(names), None, describe, key=f"into-{key}", width=560)
        st.caption("The evidence moves to that entry. A merged entry never reopens.")
        actions.button(
            "Merge",
            merge,
            f"Merged into {names.get(into or '')}",
            key="do-merge",
            actor=actor,
            role=Role.REVIEWER,
            seen=(_versions(entries), into),
            type="primary",
            disabled=into is None,
        )


def _versions(entries: list[Entry]) -> dict[str, int]:
    return {entry.uid: entry.version for entry in entries}


def _each(entries: list[Entry], change: Callable[[Entry], Entry]) -> list[Entry]:
    """One refusal does not stop the others. It fails only if all were refused."""
    changed, refusals = [], []
    for entry in entries:
        try:
            changed.append(change(entry))
        except SignalboxError as error:
            refusals.append(str(error))
    causes = " ".join(dict.fromkeys(refusals))
    if not changed:
        raise SignalboxError(causes)
    if causes:
        actions.refuse(causes)
    return changed


def _names(entries: list[Entry]) -> str:
    return f"{entries[0].entry_id} is" if len(entries) == 1 else f"{len(entries)} entries are"
