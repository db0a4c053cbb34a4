"""The one way to submit a decision from a page, and to show what came of it.

clicks.js is the browser's half: it drops a second click, and gives Enter its one meaning.
"""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from signalbox.dashboard import session, text
from signalbox.dashboard.typed import Field
from signalbox.errors import NotAllowedError, SignalboxError
from signalbox.model.actor import Actor, Role
from signalbox.model.base import stable_id

T = TypeVar("T")

_REFUSAL_SECONDS = 15  # So that a page that refreshes by itself does not wipe it unread.


@dataclass
class _Outcome:
    """Of a tab's last decision. A new click can stop a run wherever it touches the session's
    state, so this is fetched before the action and changed in place."""

    page: str = ""
    shown_at: float | None = None
    done: str | None = None
    undo: Callable[[], object] | None = None
    role: Role = Role.VIEWER
    refusals: list[str] = field(default_factory=list)
    deciding: threading.Lock = field(default_factory=threading.Lock)

    def clear(self) -> None:
        self.shown_at, self.done, self.undo, self.refusals = None, None, None, []


def button(
    label: str,
    action: Callable[[], T],
    success: str | Callable[[T], str],
    *,
    key: str,
    actor: Actor,
    role: Role,
    seen: object = None,
    sends: Sequence[Field] = (),
    enter: bool = True,
    undo: Callable[[T], object] | None = None,
    icon: str | None = None,
    submit: bool = False,
    **options: Any,
) -> None:
    """A button that runs `action` once, if the person is still signed in and has the role.

    `seen` is the ids and versions that the action covers. When they change it becomes another
    button, so a click on the old one cannot reach what was not on screen.
    `sends` is the fields that the action reads. They are checked first and emptied on success,
    and Enter in one of them presses this button, unless `enter` is off.
    `undo` takes the action's result, and must refuse once that has had an effect outside.
    `submit` makes it the button of an `st.form`, which must have no other.
    """
    if not actor.may(role):
        options |= {"disabled": True, "help": f"This takes the {role} role."}
    if seen is not None:
        key += f"-{stable_id(repr(seen))[:12]}"
    if enter:
        key += "".join(f"-enter-{sent.mark}" for sent in sends)
    is_spent = False

    def decide() -> None:
        nonlocal is_spent
        outcome = _outcome()
        with outcome.deciding:
            if is_spent:
                return
            outcome.clear()
            try:
                _require(actor, role)
                for sent in sends:
                    sent.check()
                result = action()
            except (SignalboxError, OSError) as error:
                outcome.refusals.append(str(error))
                return
            is_spent = True
            outcome.undo, outcome.role = undo and partial(undo, result), role
            outcome.done = success if isinstance(success, str) else success(result)
        for sent in sends:
            sent.reset()

    draw = st.form_submit_button if submit else st.button
    draw(label, key=key, icon=icon and f":material/{icon}:", on_click=decide, **options)


def refuse(cause: str) -> None:
    """For an action that did only part of its work."""
    _outcome().refusals.append(cause)


def show_outcome(page: str, actor: Actor) -> None:
    outcome = _outcome()
    if outcome.page != page:
        outcome.page = page
        outcome.clear()
    outcome.shown_at = outcome.shown_at or time.monotonic()
    if time.monotonic() - outcome.shown_at > _REFUSAL_SECONDS:
        outcome.refusals = []
    # It is always there and floats, so that nothing on the page moves or loses its state.
    with st.container(key="outcome", gap="xsmall"):
        if outcome.refusals:
            with st.container(key="refusal", horizontal=True, vertical_alignment="center"):
                text.error(" ".join(outcome.refusals))
                st.button(
                    "Close", "close-refusal", type="tertiary", on_click=outcome.refusals.clear
                )
        if outcome.undo:
            _offer_undo(outcome, outcome.undo, actor)
        elif outcome.done:
            st.toast(text.with_code(outcome.done), icon=":material/check_circle:")
            outcome.done = None


def _offer_undo(outcome: _Outcome, undo: Callable[[], object], actor: Actor) -> None:
    with st.container(key="undo-bar", horizontal=True, vertical_alignment="center", gap="small"):
        st.markdown(f":green[:material/check_circle:] {text.escape(outcome.done)}", width="stretch")
        role, seen = outcome.role, outcome.shown_at
        button("Undo", undo, "Undone.", key="undo", actor=actor, role=role, seen=seen)
        st.button("Close", key="close-outcome", type="tertiary", on_click=outcome.clear)


def _require(actor: Actor, role: Role) -> None:
    actor.require(role, "do this")
    present = session.actor_now()
    if present.name != actor.name:
        raise NotAllowedError("Nothing was changed: someone else is signed in now.")
    present.require(role, "do this")


def _outcome() -> _Outcome:
    outcome: _Outcome = st.session_state.setdefault("actions-outcome", _Outcome())
    return outcome
