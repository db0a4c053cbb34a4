"""What to fix first."""

import streamlit as st

from signalbox.dashboard import links, text
from signalbox.dashboard.skills.labels import short_names
from signalbox.model.fitness import Advice

_IN_FRONT = 3
_MOST = 30
_LONGEST_NAME = 30


def show(advice: list[Advice], *, name_skills: bool) -> None:
    st.subheader("Fix first", anchor=False)
    if not advice:
        st.caption("No open pattern or alert calls for a change.")
        return
    labels = short_names({item.skill for item in advice}, _LONGEST_NAME) if name_skills else {}
    front, rest = advice[:_IN_FRONT], advice[_IN_FRONT:_MOST]
    for number, (column, item) in enumerate(
        zip(st.columns(len(front), border=True), front, strict=True), 1
    ):
        with column:
            _item(number, item, labels)
    if rest:
        with st.expander(f"{len(rest)} more", key="more-advice"):
            for number, item in enumerate(rest, start=_IN_FRONT + 1):
                _item(number, item, labels)
            if len(advice) > _MOST:
                st.caption(f"`signalbox skills advise` lists all {len(advice):,}.")


def _item(number: int, item: Advice, labels: dict[str, str]) -> None:
    with st.container(gap="xsmall"):
        st.markdown(f"**{number}\\. {text.with_code(item.headline, 160)}**")
        st.caption(text.with_code(" ".join(item.reasons)))
        with st.container(horizontal=True, gap="xxsmall"):
            if labels:
                links.skill(item.skill, labels[item.skill])
            if item.entry_id:
                links.entry(item.entry_id, "Evidence")
