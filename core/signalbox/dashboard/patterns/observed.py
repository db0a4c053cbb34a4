"""What transcripts show of an entry: its cost, and each failing call beside what worked."""

import streamlit as st

from signalbox.dashboard import links, palette, text, times
from signalbox.model.observation import EvidenceItem, ObservedProblem
from signalbox.model.saving import cost_in_words
from signalbox.model.words import counted, listed, time_lost
from signalbox.privacy import terminal_text
from signalbox.transcripts.sources import title_of

_LONGEST_SHOWN = 700


def show_figures(problem: ObservedProblem) -> None:
    cost, spent = problem.cost, "From each failure until the agent had recovered."
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True):
            st.metric("Runs", f"{problem.runs:,}", help=f"Hit {counted(problem.hits, 'time')}.")
            if cost.calls:
                st.metric("Calls lost", f"{cost.calls:,}", help=spent)
            if cost.tokens:
                st.metric("Tokens", f"{cost.tokens:,}", help=spent)
            if cost.seconds >= 1:
                st.metric("Time", time_lost(cost.seconds), help=spent)
        agents = listed([title_of(agent) for agent in problem.agents], most=8)
        st.caption(text.escape(f"Hit by {agents} · last seen {times.day(problem.last_seen)}"))


def show_examples(problem: ObservedProblem) -> None:
    if advice := problem.remedy or problem.tip:
        if problem.facts.is_personal:
            st.caption("This rests on one machine. Copy it into your own agent's instructions.")
            st.code(terminal_text(advice), language=None, wrap_lines=True)
        else:
            st.info(text.with_code(advice, 600), icon=":material/lightbulb:")
    st.subheader("What happened", anchor=False)
    for example in problem.examples:
        with st.container(border=True, gap="xsmall"):
            facts = [
                title_of(example.agent) if example.agent else "",
                times.full(example.timestamp),
            ]
            if example.cost and example.cost.calls:
                facts.append(f"cost {cost_in_words(example.cost)}")
            st.caption(text.escape(" · ".join(filter(None, facts))))
            if example.call:
                _call(example)
            else:
                text.field("A person said", example.output or example.text)
            links.moment(example)


def _call(example: EvidenceItem) -> None:
    failed, afterwards = st.columns(2)
    with failed:
        st.markdown(palette.badge("Failed", palette.BAD, "close"))
        _code(example.call)
        _code(example.output)
    with afterwards:
        if example.worked:
            st.markdown(palette.badge("Worked", palette.GOOD, "check"))
            _code(example.worked)
        elif example.bypass:
            st.markdown(
                palette.badge("Got around the check. Not advice", palette.WARNING, "warning")
            )
            _code(example.bypass)
        else:
            st.caption("No later call in this run is known to have done the job.")


def _code(words: str | None) -> None:
    if words:
        cut = words if len(words) <= _LONGEST_SHOWN else f"{words[:_LONGEST_SHOWN]}…"
        st.code(terminal_text(cut), language=None, wrap_lines=True)
