"""Running a workflow's action from a button, and showing what came of it."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from signalbox.dashboard import text
from signalbox.errors import SignalboxError
from signalbox.model.actor import Actor, Role

T = TypeVar("T")

_DONE = "actions-done"
_REFUSED = "actions-refused"


def attempt(action: Callable[[], T], success: str | Callable[[T], str]) -> bool:
    """Run an action, and keep its refusal or success (plain text) for the next drawing."""
    try:
        result = action()
    except (SignalboxError, OSError) as error:
        refuse(str(error))
        return False
    st.session_state[_DONE] = success if isinstance(success, str) else success(result)
    return True


def refuse(cause: str) -> None:
    st.session_state.setdefault(_REFUSED, []).append(cause)


def button(
    label: str,
    action: Callable[[], T],
    success: str | Callable[[T], str],
    *,
    key: str,
    actor: Actor,
    role: Role,
    icon: str | None = None,
    submit: bool = False,
    **options: Any,
) -> None:
    """A button, or with `submit` a form's, that is disabled for those without the role.

    A click runs the `action` of the drawing that was clicked, so it submits the version displayed.
    """
    if not actor.may(role):
        options |= {"disabled": True, "help": f"This takes the {role} role."}
    draw = st.form_submit_button if submit else st.button
    symbol = icon and f":material/{icon}:"

    def on_click() -> None:
        attempt(action, success)

    draw(label, key=key, icon=symbol, on_click=on_click, **options)


def show_outcome() -> None:
    # The slot is always there, so that nothing below it moves and loses its state.
    slot = st.empty()
    if refusals := st.session_state.pop(_REFUSED, None):
        with slot.container(key="refusal"):
            text.error(" ".join(refusals))
    if done := st.session_state.pop(_DONE, None):
        st.toast(text.escape(done), icon=":material/check_circle:")
