"""Text that a person types for a decision. It is kept until it is sent, and sent as they saw it.

These fields go outside `st.form`, which hides text from the server until it is submitted.
clicks.js keeps the keyboard in one that Streamlit draws afresh.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from difflib import ndiff
from itertools import count
from typing import Any

import streamlit as st

from signalbox.dashboard import text
from signalbox.errors import InvalidInputError, StaleViewError
from signalbox.model.base import stable_id
from signalbox.privacy import mask_secrets

Mask = Callable[[str], str]


@dataclass
class Field:
    key: str
    stored: str
    """The text that is saved now, or nothing for a new one."""
    base: str
    """What was stored when the typing began."""
    mask: Mask | None = None
    held: str | None = None
    """The text that was last held back, to show how masking changes it."""

    @property
    def text(self) -> str:
        """Read it inside the action, which then gets what the field held at the click."""
        return str(st.session_state.get(self.key, self.base))

    @property
    def is_changed(self) -> bool:
        return self.text != self.base

    @property
    def mark(self) -> str:
        """Ties the field to its button, for clicks.js."""
        return stable_id(self.key)[:12]

    def check(self) -> None:
        """Refuse to overwrite an edit, or to mask words, that the person has not been shown."""
        if self.is_changed and self.base != self.stored:
            raise StaleViewError(
                "Nothing was saved: someone changed this text while you were editing it. "
                "Choose which to keep, below the field."
            )
        if self.mask and self.held != self.text and self.mask(self.text) != self.text:
            self.held = self.text
            raise InvalidInputError(
                "Not sent yet: masking will change part of your text, as shown below the field. "
                "Reword it, or submit it again to go on."
            )

    def reset(self) -> None:
        """Drop what was typed. Call it from a callback."""
        self.base, self.held = self.stored, None
        st.session_state[self.key] = self.stored

    def keep_mine(self) -> None:
        self.base = self.stored


def field(
    label: str,
    key: str,
    stored: str = "",
    *,
    area: bool = False,
    mask: Mask | None = mask_secrets,
    **options: Any,
) -> Field:
    """A line, or an `area`, to pass to `actions.button` in `sends`.

    `key` names the thing and not its version, so that the text outlasts changes to it. `mask` is
    what the action will do to the text.
    """
    kept = _fields().setdefault(key, Field(key, stored, stored))
    kept.stored, kept.mask = stored, mask
    if key not in st.session_state or (
        kept.base != stored and kept.text.strip() in (kept.base.strip(), stored.strip())
    ):
        kept.reset()
    with st.container(key=f"typed-{kept.mark}", width=options.pop("width", "stretch")):
        _draw(kept, label, area, options)
    return kept


def key_for_ticked(name: str, ids: Collection[str]) -> str:
    """Return the key of a field whose text is about the ticked `ids`.

    Text belongs to what was ticked when the typing began. It is in the field while any of that is
    still ticked, and any other choice gets an empty field.
    """
    meant = meant_for(name)
    begun = [key for key in meant if unsent(key).strip()]
    if key := next((key for key in begun if not set(ids).isdisjoint(meant[key])), None):
        return key
    key = next(f"{name}-{n}" for n in count() if f"{name}-{n}" not in begun)
    meant[key] = list(ids)
    return key


def meant_for(name: str) -> dict[str, list[str]]:
    """Return each key that `key_for_ticked` has given out, with the ids that its text is about."""
    meant: dict[str, list[str]] = st.session_state.setdefault(f"meant-for-{name}", {})
    return meant


def unsent(key: str) -> str:
    """What was typed in a field and not sent, whether or not the field is drawn."""
    kept = _fields().get(key)
    return kept.text if kept and kept.is_changed else ""


def discard(key: str) -> None:
    """Call it from a callback."""
    if kept := _fields().get(key):
        kept.reset()


def show_masking(written: str, masked: str) -> None:
    """The lines that masking changes, as they will read."""
    if masked != written:
        changes = ndiff(written.splitlines(), masked.splitlines())
        with st.container(gap="xxsmall"):
            st.caption(":orange[:material/visibility_off:] After masking, this will read:")
            lines = "\n".join(line[2:] for line in changes if line.startswith("+ "))
            st.code(lines, language=None, wrap_lines=True)


def _fields() -> dict[str, Field]:
    fields: dict[str, Field] = st.session_state.setdefault("typed-fields", {})
    return fields


@st.fragment
def _draw(kept: Field, label: str, area: bool, options: dict[str, Any]) -> None:
    """A fragment, so that typing redraws the field and not the page."""
    if area:
        st.text_area(label, key=kept.key, persist_state="session", **options)
    else:
        # With a delay, a fast typist's field would look empty here until their first pause.
        st.text_input(
            label, key=kept.key, persist_state="session", live="0ms", autocomplete="off", **options
        )
    if kept.mask:
        show_masking(kept.text, kept.mask(kept.text))
    if kept.base != kept.stored:
        with st.container(border=True, gap="xsmall"):
            text.field("Someone changed this while you were editing. It now reads", kept.stored)
            with st.container(horizontal=True, gap="xsmall"):
                st.button("Use theirs", key=f"theirs-{kept.key}", on_click=kept.reset)
                st.button("Replace it with mine", key=f"mine-{kept.key}", on_click=kept.keep_mine)


def steady_labels(key: str, labels: Mapping[str, str]) -> dict[str, str]:
    """Return a menu's labels by value, with each chosen value labelled as when it was chosen.

    Streamlit remembers a choice by its label, and would lose it when that changes.
    """
    earlier: dict[str, str] = st.session_state.get(f"labels-{key}", {})
    chosen = st.session_state.get(key) or []
    kept = {v: earlier[v] for v in labels.keys() & earlier.keys() if v == chosen or v in chosen}
    st.session_state[f"labels-{key}"] = steady = {**labels, **kept}
    return steady
