"""The button that runs a cycle."""

import streamlit as st

from signalbox.dashboard import actions, jobs
from signalbox.model.actor import Actor, Role
from signalbox.workflows.home import Home

JOB = "cycle"


def run_button(home: Home, actor: Actor, *, key: str = "run-cycle", primary: bool = True) -> None:
    """The button, with the progress of a cycle that anyone started from a page."""
    with st.container(width="content" if not jobs.latest(home, JOB) else "stretch"):
        actions.button(
            "Run a cycle",
            lambda: start(home, actor),
            "The cycle has started.",
            key=key,
            actor=actor,
            role=Role.OPERATOR,
            icon="play_arrow",
            type="primary" if primary else "secondary",
            disabled=jobs.is_running(home, JOB),
            help="Take in new signals, find what recurs and check fixes.",
        )
        jobs.watch(home, JOB)


def start(home: Home, actor: Actor) -> None:
    from signalbox.workflows.cycle import run_cycle

    actor.require(Role.OPERATOR, "run a cycle")
    jobs.start(home, JOB, lambda progress: run_cycle(home, progress=progress))
