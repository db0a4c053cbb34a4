"""What a page says when it has nothing to show, and what to do next."""

from datetime import datetime

import streamlit as st

from signalbox.dashboard import cycles, links, palette, times
from signalbox.home import Home
from signalbox.model.actor import Actor
from signalbox.signals.queries import has_signals


def explain(home: Home, actor: Actor, clear: str, next_step: str = "") -> None:
    """Whichever of the three states is true. `clear` says what there is none of."""
    from signalbox.cycle.queries import list_cycles

    if not has_signals(home):
        no_signals()
    elif not list_cycles(home, 1):
        not_analysed(home, actor)
    else:
        all_clear(clear, next_step)


def no_signals(*, link_to_upload: bool = True) -> None:
    with st.container(border=True):
        _heading("inbox", palette.NEUTRAL, "No signals yet")
        st.markdown(
            "A signal is the short JSON report that an agent writes about a run. You need none to "
            "begin: your agents' transcripts already show what they keep hitting."
        )
        st.code(
            "signalbox scan          # find recurring problems in this project's transcripts\n"
            "signalbox init          # have this project's agents write signals\n"
            "signalbox run FOLDER    # or read those that you already have\n"
            "signalbox demo          # or look around on sample data",
            language="bash",
        )
        if link_to_upload:
            links.link("Upload signal files", "inbox", "upload", view="upload")


def no_sessions() -> None:
    with st.container(border=True):
        _heading("history", palette.NEUTRAL, "No sessions yet")
        st.markdown("Run this in your repository. It reads the transcripts that your agents keep.")
        st.code("signalbox scan", language="bash")


def no_confidence() -> None:
    with st.container(border=True):
        _heading("balance", palette.NEUTRAL, "No agent has said how sure it is")
        st.markdown(
            "This page compares an agent's own confidence with how its work was rated. Transcripts "
            "do not hold that, and Signalbox does not guess it. This has agents report it:"
        )
        st.code("signalbox init", language="bash")


def not_analysed(home: Home, actor: Actor) -> None:
    with st.container(border=True):
        _heading("pending", palette.WAITING, "Not analysed yet")
        st.markdown("Signals are stored, but no cycle has looked for what recurs in them.")
        cycles.run_button(home, actor, key="run-first-cycle")


def older_not_analysed(home: Home, actor: Actor, since: datetime) -> None:
    with st.container(border=True):
        _heading("pending", palette.WAITING, "Older signals are not analysed yet")
        st.markdown(
            "The first cycle looks only at the latest window, and nothing was found since. "
            f"Stored signals go back to {times.day(since)}."
        )
        cycles.run_button(home, actor, key="examine-older", watch=False, since=since)


def all_clear(clear: str, next_step: str = "") -> None:
    """Both texts are Markdown of ours."""
    with st.container(border=True):
        _heading("check_circle", palette.GOOD, "All clear")
        st.markdown(f"{clear} {next_step}")


def _heading(icon: str, tone: palette.Tone, title: str) -> None:
    st.subheader(f":{tone}[:material/{icon}:] {title}", anchor=False)
