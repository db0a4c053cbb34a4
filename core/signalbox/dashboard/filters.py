"""Widgets whose values live in the URL, so that any view can be linked to.

Streamlit's own binding puts an option's label in the URL. Ours hold counts and escapes, so these
keep the value there.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from signalbox.dashboard import text

Describe = Callable[[str], str]

# Left to size itself in a row, the pager shrinks to the current page alone.
_PAGE_BUTTON_WIDTH = 44


def get(name: str) -> str | None:
    return st.query_params.get(name) or None


def put(**values: str | None) -> None:
    """Change the URL; None removes a name. Use it as a callback, or rerun afterwards."""
    for name, value in values.items():
        if value:
            st.query_params[name] = value
        else:
            st.query_params.pop(name, None)


def search(label: str, name: str = "q", placeholder: str | None = None) -> str:
    bound = _bind(name, get(name) or "", "")
    typed = st.text_input(label, placeholder=placeholder, icon=":material/search:", **bound)
    return str(typed or "").strip()


def choice(
    label: str,
    name: str,
    options: Iterable[str],
    *,
    default: str | None = None,
    describe: Describe = str,
    placeholder: str = "All",
) -> str | None:
    """One option from a menu. Without a default, it may be left empty."""
    listed = list(options)
    bound = _bind(name, get(name) if get(name) in listed else default, default)
    chosen: str | None = st.selectbox(
        label,
        listed,
        index=None if default is None else 0,
        format_func=describe,
        placeholder=placeholder,
        **bound,
    )
    return chosen


def choices(
    label: str, name: str, options: Iterable[str], *, describe: Describe = str
) -> list[str]:
    """Any number of options. None chosen stands for all."""
    listed = list(options)
    bound = _bind(name, [value for value in st.query_params.get_all(name) if value in listed], [])
    return st.multiselect(label, listed, format_func=describe, placeholder="All", **bound)


def switch(
    label: str,
    name: str,
    options: Mapping[str, str],
    *,
    default: str | None = None,
    show_label: bool = False,
) -> str:
    """One of a few options, side by side: values with their labels. By default, the first."""
    default = default or next(iter(options))
    chosen = st.segmented_control(
        label,
        list(options),
        format_func=lambda value: text.escape(options[value]),
        required=True,
        wrap=True,
        label_visibility="visible" if show_label else "collapsed",
        **_bind(name, get(name) if get(name) in options else default, default),
    )
    return str(chosen or default)


def toggle(label: str, name: str, help: str | None = None) -> bool:
    return st.toggle(label, help=help, **_bind(name, get(name) is not None, False))


def page(total: int, size: int, name: str = "page") -> int:
    """Page buttons, when one page is not enough. Gives the offset of the page's first row."""
    last = -(-total // size)
    if last <= 1:
        return 0
    asked = get(name) or ""
    number = min(max(int(asked), 1), last) if asked.isdecimal() and len(asked) < 10 else 1
    return (
        st.pagination(last, width=min(last + 2, 9) * _PAGE_BUTTON_WIDTH, **_bind(name, number, 1))
        - 1
    ) * size


def _bind(name: str, value: object, default: object) -> dict[str, Any]:
    """A widget's arguments that make it show the URL's value and write its own back."""
    key = f"filter-{name}"
    # Setting an unchanged value would wipe what someone has typed and not yet entered.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def write_back() -> None:
        chosen = st.session_state[key]
        if chosen in (default, None):
            st.query_params.pop(name, None)
        else:
            st.query_params[name] = chosen if isinstance(chosen, list) else str(chosen)

    return {"key": key, "on_change": write_back}
