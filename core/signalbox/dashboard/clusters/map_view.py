"""The map, what it says about itself, and the notes that are selected on it."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from signalbox.dashboard import charts, filters, jobs, links, palette, text
from signalbox.dashboard.clusters import chart
from signalbox.dashboard.clusters.outcome import correction_button, merge_button, merge_outcome
from signalbox.grouping.map_cache import SAMPLE, fit_map
from signalbox.grouping.place_notes import vectors_for
from signalbox.home import Home
from signalbox.model.actor import Actor
from signalbox.model.base import stable_id
from signalbox.model.progress import Progress
from signalbox.model.words import counted
from signalbox.triage.group_actions import split_group
from signalbox.triage.group_queries import GroupRow, groups_named, notes_named
from signalbox.triage.map_queries import NoteMap
from signalbox.triage.suggestions import survivor_first

_JOB, _EMBEDDING = "map", "embedding-for-the-map"
_MOST_LISTED = 30
_MOST_MERGED = 6
_SWITCH_HEIGHT = 56
_TOOLS = {"click": "Click", "lasso": "Lasso"}
_HINTS = {
    "click": "Click a point to read its note. Hold Shift to add more.",
    "lasso": "Draw around points to read their notes, split them off or merge their groups.",
}


def show_map(home: Home, actor: Actor, dimension: str, notes: NoteMap, colouring: str) -> None:
    with st.container():
        _embed_what_is_missing(home, notes)
    if not notes.points:
        st.caption(_caption(notes) if notes.unembedded else "There is nothing to map yet.")
        return
    # A new key drops the selection once the groups change, and not when UMAP moves the points.
    key = stable_id(dimension, colouring, *(point.group_id for point in notes.points))
    with st.container(border=True):
        # Side by side, so that what is selected shows at once and the map never moves.
        drawing, panel = st.columns([3, 2])
        with panel:
            # Streamlit's charts take either clicks or a lasso.
            tool = filters.switch("Select by", "tool", _TOOLS)
        figure = chart.draw(notes.points, colouring, lasso=tool == "lasso")
        with drawing:
            selected = charts.show(
                figure,
                f"map-{key}-{tool}",
                alt="A map of notes, on which alike notes lie close together",
                select=("points", "box", "lasso"),
            )
        with panel:
            if note_ids := [point["customdata"][0] for point in selected]:
                _show_selection(home, actor, note_ids, figure.layout.height - _SWITCH_HEIGHT)
            else:
                st.caption(_HINTS[tool])
        st.caption(_caption(notes))
        _keep_fitted(home, dimension, notes)


def _caption(notes: NoteMap) -> str:
    shown = counted(len(notes.points), "note")
    sentences = [
        f"A sample: the newest {SAMPLE:,} notes." if notes.is_sample else f"{shown}.",
        "Laid out by UMAP." if notes.is_umap else "A rough layout by PCA.",
        "Alike notes lie close together.",
    ]
    if notes.unembedded:
        missing = counted(len(notes.unembedded), "note")
        sentences.append(f"Not shown: {missing} that the present model has not embedded yet.")
    return " ".join(sentences)


def _embed_what_is_missing(home: Home, notes: NoteMap) -> None:
    """A scan groups findings without a model, so they have no place on the map yet."""
    if notes.unembedded:
        _keep_running(home, _EMBEDDING, lambda told: len(vectors_for(home, notes.unembedded, told)))


def _keep_fitted(home: Home, dimension: str, notes: NoteMap) -> None:
    def fit(progress: Progress) -> None:
        progress("Drawing a better map with UMAP. You can carry on meanwhile", 0, None)
        fit_map(home, dimension)

    if notes.wants_fit and not notes.unembedded:
        _keep_running(home, _JOB, fit)


def _keep_running(home: Home, name: str, work: Callable[[Progress], object]) -> None:
    """One that has failed shows why, and is not started again until someone dismisses that."""
    if not ((last := jobs.latest(home, name)) and last.error):
        jobs.start(home, name, work)
    jobs.watch(home, name)


def _show_selection(home: Home, actor: Actor, note_ids: Sequence[str], height: int) -> None:
    notes = notes_named(home, note_ids[:_MOST_LISTED])
    groups = survivor_first(groups_named(home, (note.group_id for note in notes)))
    with st.container(key="selection", height=height, border=False, gap="xsmall"):
        st.markdown(f"**{counted(len(note_ids), 'note')} selected**")
        if len(note_ids) > _MOST_LISTED:
            st.caption(f"These are the first {_MOST_LISTED}. Select fewer to correct them here.")
        else:
            _offer_correction(home, actor, note_ids, groups)
        for group in groups:
            links.group(group.group_id, text.shorten(group.summary, 90))
            terms = (group.status or "not registered", counted(group.wordings, "wording"))
            palette.show_badges(*map(palette.badge, terms))
            for note in (note for note in notes if note.group_id == group.group_id):
                with st.container(gap=None):
                    text.plain(note.text)
                    st.caption(text.escape(note.why, 240))


def _offer_correction(
    home: Home, actor: Actor, note_ids: Sequence[str], groups: Sequence[GroupRow]
) -> None:
    key = f"selection-{stable_id(*sorted(note_ids))}"
    if len(groups) == 1 and groups[0].wordings > len(note_ids):
        split = partial(split_group, home, groups[0].group_id, note_ids, actor=actor)
        label = "Split these off" if len(note_ids) > 1 else "Move this note out"
        correction_button(
            label, home, split, "Split.", actor=actor, key=key, seen=groups, follow=True
        )
    elif 1 < len(groups) <= _MOST_MERGED:
        if outcome := merge_outcome(groups):
            st.caption(text.escape(outcome))
        total = counted(sum(group.wordings for group in groups), "wording")
        label = f"Merge these {len(groups)} groups ({total})"
        merge_button(label, home, actor, groups, key=key, follow=True, help=None)
