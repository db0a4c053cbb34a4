"""One session: its figures, and a stretch of what happened in it."""

from itertools import groupby

import streamlit as st
from jinja2 import Environment, PackageLoader, StrictUndefined

from signalbox.dashboard import filters, links, text, times
from signalbox.dashboard.sessions import rating
from signalbox.errors import SignalboxError
from signalbox.home import Home
from signalbox.model.actor import Actor
from signalbox.model.session import SessionRow, StepKind, Timeline
from signalbox.model.words import COST_RULE, counted, rounded
from signalbox.privacy import terminal_text
from signalbox.sessions.queries import get_session
from signalbox.sessions.timeline import timeline_of
from signalbox.transcripts.sources import title_of

_STEPS_AT_ONCE = 150
_TEMPLATES = Environment(
    loader=PackageLoader("signalbox.dashboard", "sessions"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: terminal_text(value) if type(value) is str else value,
)
# What stands above the step is still being drawn when this runs.
_SCROLL = """<script>for (const wait of [0, 300]) setTimeout(() => {
const step = document.querySelector(".timeline .linked");
if (step) step.scrollIntoView({block: "center"});
else document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
}, wait) // %d</script>"""


def show(home: Home, actor: Actor, name: str) -> None:
    back = {"session": None, "at": None, "from": None}
    st.button(
        "All sessions",
        icon=":material/arrow_back:",
        type="tertiary",
        on_click=filters.put,
        kwargs=back,
    )
    try:
        session = get_session(home, name)
    except SignalboxError as error:
        text.error(error)
        return
    asked, linked = filters.get("from") or "", filters.get("at")
    start = int(asked) if asked.isdecimal() and len(asked) < 10 else None
    around = linked if start is None else None
    timeline = timeline_of(home, session, start=start or 0, limit=_STEPS_AT_ONCE, around=around)
    _show_heading(session)
    rating.show(home, actor, session)
    if timeline.why_stored_only:
        stored = "This is what was stored." if timeline.steps else "Only its counts are stored."
        st.warning(text.escape(f"{timeline.why_stored_only} {stored}"), icon=":material/draft:")
    _show_steps(timeline, linked)


def _show_heading(session: SessionRow) -> None:
    with st.container(gap="xxsmall"):
        st.subheader(text.escape(session.title or "A session"), anchor=False)
        lasted = times.span(session.last_at - session.first_at)
        facts = (title_of(session.agent), times.full(session.first_at), lasted, session.session_id)
        st.caption(text.escape(" · ".join(facts)))
    parts = (
        f"Input {session.input_tokens:,}, output {session.output_tokens:,}, cache writes "
        f"{session.cache_creation_tokens:,}, cache reads {session.cache_read_tokens:,}."
    )
    with st.container(horizontal=True, border=True):
        st.metric("Calls", f"{session.calls:,}")
        st.metric("Failed", f"{session.failed_calls:,}")
        st.metric("Stepped in", f"{session.stepped_in:,}", help="Refusals and interruptions.")
        st.metric("Tokens", rounded(session.tokens), help=f"{parts} {COST_RULE}")


def _show_steps(timeline: Timeline, linked: str | None) -> None:
    if timeline.start:
        _move_button(
            f"{counted(timeline.start, 'earlier step')}",
            max(timeline.start - _STEPS_AT_ONCE, 0),
            "expand_less",
        )
    runs = groupby(timeline.steps, lambda s: s.kind is StepKind.CALL and s.source_id != linked)
    page = _TEMPLATES.get_template("timeline.html.jinja").render(
        runs=[(is_folded, list(steps)) for is_folded, steps in runs],
        linked=linked,
        clock=lambda at: f"{times.local(at):%H:%M}" if at else "",
        counted=counted,
        url=links.url,
    )
    st.html(page)
    st.html(_SCROLL % timeline.start, unsafe_allow_javascript=True)
    end = timeline.start + len(timeline.steps)
    if end < timeline.total:
        _move_button(counted(timeline.total - end, "later step"), end, "expand_more")


def _move_button(label: str, start: int, icon: str) -> None:
    st.button(label, icon=f":material/{icon}:", on_click=filters.put, kwargs={"from": str(start)})
