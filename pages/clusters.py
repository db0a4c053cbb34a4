import streamlit as st

from signalbox.dashboard import cycles, empty, filters, guard, palette, text
from signalbox.dashboard.clusters.chart import COLOURINGS
from signalbox.dashboard.clusters.group_view import show_group
from signalbox.dashboard.clusters.map_view import show_map
from signalbox.dashboard.clusters.overview import show_deciding, show_groups
from signalbox.dashboard.clusters.requests import show_requests
from signalbox.dashboard.clusters.suggestions import show_suggestions
from signalbox.errors import NotFoundError
from signalbox.sessions.queries import has_sessions
from signalbox.triage.group_queries import get_group
from signalbox.triage.map_queries import dimensions_with_notes, note_map, notes_are_waiting

VIEWS = {"map": "Map and groups", "requests": "What people keep asking for"}

home, actor = guard.open_page("Clusters", "Which notes count as the same problem, and why.")

dimensions = dimensions_with_notes(home)
if not dimensions:
    empty.explain(home, actor, "No signal has a note in its `patterns` yet.")
    st.stop()

if name := filters.get("group"):
    st.button(
        "All groups",
        icon=":material/arrow_back:",
        type="tertiary",
        on_click=filters.put,
        kwargs={"group": None, "page": None},
    )
    try:
        group = get_group(home, name)
    except NotFoundError as error:
        text.error(error)
        st.stop()
    show_group(home, actor, group)
    around = note_map(home, group.dimension, group_id=group.group_id)
    show_map(home, actor, group.dimension, around, "group")
    st.stop()

if has_sessions(home) and filters.switch("View", "view", VIEWS) == "requests":
    show_requests(home, actor)
    st.stop()

show_deciding(home)
if notes_are_waiting(home):
    with st.container(border=True):
        st.markdown("Some notes are not analysed yet. The next cycle groups them.")
        cycles.run_button(home, actor)

with st.container(horizontal=True, vertical_alignment="bottom"):
    chosen = filters.choice(
        "Dimension", "dimension", dimensions, default=dimensions[0], describe=palette.explained
    )
    search = filters.search("Search notes")
    colouring = filters.switch("Colour by", "colour", COLOURINGS, show_label=True)

dimension = chosen or dimensions[0]
show_map(home, actor, dimension, note_map(home, dimension, search=search), colouring)

st.subheader("Groups", anchor=False)
show_groups(home, dimension, search)
if not search:
    st.subheader("Near misses", anchor=False)
    show_suggestions(home, actor, filters.get("dimension") and dimension)
