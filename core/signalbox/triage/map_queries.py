"""The map of one dimension's notes."""

from collections import Counter
from typing import NamedTuple

from signalbox.grouping.map_cache import SAMPLE, lay_out
from signalbox.grouping.neighbours import nearest
from signalbox.grouping.place_notes import stored_vectors
from signalbox.home import Home
from signalbox.model.dimension import NOTE_DIMENSIONS
from signalbox.model.entry import Entry, Status
from signalbox.model.group import Group
from signalbox.model.note_id import id_of
from signalbox.store import entries, group_pages, groups

_MOST_PICKED_OUT = 200


class MapPoint(NamedTuple):
    note_id: str
    text: str
    x: float
    y: float
    group_id: str
    summary: str
    is_grouped: bool
    needs_review: bool
    status: Status | None
    skill: str | None
    is_picked_out: bool


class NoteMap(NamedTuple):
    points: list[MapPoint]
    is_sample: bool
    is_umap: bool
    wants_fit: bool
    unembedded: list[str]
    """The notes that the present model has not embedded, which have no point."""


def dimensions_with_notes(home: Home) -> list[str]:
    with home.store.read() as db:
        return [name for name in NOTE_DIMENSIONS if group_pages.has_notes(db, name)]


def notes_are_waiting(home: Home) -> bool:
    with home.store.read() as db:
        return group_pages.any_waiting(db)


def note_map(
    home: Home, dimension: str, *, search: str = "", group_id: str | None = None
) -> NoteMap:
    """The newest notes, and those of a group or a search however old they are."""
    with home.store.read() as db:
        newest = group_pages.newest(db, dimension, SAMPLE + 1)
        picked = group_pages.in_group(db, group_id, _MOST_PICKED_OUT) if group_id else []
        picked += group_pages.newest(db, dimension, _MOST_PICKED_OUT, search) if search else []
        notes = {id_of(note): note for note in (*newest[:SAMPLE], *picked)}
        known = groups.get(db, {note.group_id for note in notes.values()})
        registered = {entry.group_id: entry for entry in entries.of_dimension(db, dimension)}
        skills = group_pages.a_skill_of(db, {note.text_id for note in notes.values()})
    layout = lay_out(home, dimension, newest[:SAMPLE], picked)
    sizes = Counter(note.group_id for note in notes.values())
    picked_ids = set(map(id_of, picked))
    points = []
    for name in filter(layout.points.__contains__, notes):
        note = notes[name]
        group, entry = known[note.group_id], registered.get(note.group_id)
        points.append(
            MapPoint(
                name,
                note.text,
                *layout.points[name],
                group_id=group.group_id,
                summary=_name(group, entry),
                is_grouped=sizes[group.group_id] > 1 or entry is not None,
                needs_review=group.review is not None,
                status=entry.status if entry else None,
                skill=skills.get(note.text_id),
                is_picked_out=name in picked_ids or group.group_id == group_id,
            )
        )
    left_out = [note.text for name, note in notes.items() if name not in layout.points]
    return NoteMap(points, len(newest) > SAMPLE, layout.is_umap, layout.wants_fit, left_out)


def groups_near(home: Home, dimension: str, group_id: str) -> dict[str, str]:
    """The names of the groups that one could be merged with, by id, the most alike first."""
    with home.store.read() as db:
        ours = group_pages.in_group(db, group_id, 20)
        others = [n for n in group_pages.newest(db, dimension, SAMPLE) if n.group_id != group_id]
        known = groups.get(db, {note.group_id for note in others})
        registered = {
            e.group_id: e for e in entries.of_dimension(db, dimension) if not e.is_retired
        }
    _, examples = stored_vectors(home, [note.text for note in ours])
    found, vectors = stored_vectors(home, [note.text for note in others])
    ranked = []
    if len(examples) and found:
        closeness = nearest(vectors, examples, 1)[1][:, 0]
        ranked = [others[found[row]].group_id for row in (-closeness).argsort().tolist()]
    older = (i for i in registered if i and i != group_id)
    return {
        i: f"{e.entry_id} ({e.status}): {e.pattern_summary}"
        if (e := registered.get(i))
        else known[i].summary
        for i in (*ranked, *known, *older)
    }


def _name(group: Group, entry: Entry | None) -> str:
    return entry.pattern_summary if entry else group.summary
