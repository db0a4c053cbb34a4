"""Where the tokens went: to skills, and to the instruction files that every session loads."""

import streamlit as st

from signalbox.dashboard import links, text
from signalbox.model.session import Overview
from signalbox.model.words import counted, rounded

_MOST_LISTED = 5


def show(overview: Overview) -> None:
    if not (overview.skills or overview.instruction_files):
        return
    skills, files = st.columns(2, border=True)
    with skills, st.container(gap="xxsmall"):
        st.subheader("Tokens by skill", anchor=False)
        for skill in overview.skills[:_MOST_LISTED]:
            spent = f"{rounded(skill.tokens)} in {counted(skill.runs, 'run')}"
            links.skill(skill.name, f"{text.shorten(skill.name, 40)} · {spent}")
        if more := overview.skills[_MOST_LISTED:]:
            links.link(f"{len(more):,} more", "skills", "arrow_forward")
        if not overview.skills:
            st.caption("No skill ran in this period.")
    with files, st.container(gap="xsmall"):
        st.subheader("Instruction files", anchor=False)
        for file in overview.instruction_files[:_MOST_LISTED]:
            each = f"about {rounded(file.tokens / file.runs)} tokens in each of"
            text.plain(f"{file.name} · {each} {counted(file.runs, 'session')}")
        st.caption(
            "As they are today, at four characters a token. Each is sent again with every call."
            if overview.instruction_files
            else "These agents load no instruction file from this folder."
        )
