"""Groups, their notes, and why each note is where it is."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from signalbox.errors import InvalidInputError, NotFoundError, StaleViewError
from signalbox.grouping.map_cache import SAMPLE
from signalbox.grouping.neighbours import nearest
from signalbox.grouping.place_notes import stored_vectors
from signalbox.grouping.related import related_groups
from signalbox.home import Home
from signalbox.judge.asker import LAST_WARNING
from signalbox.llm import connect
from signalbox.mining.requests import requests_of
from signalbox.model.base import Value
from signalbox.model.dimension import NOTE_DIMENSIONS
from signalbox.model.entry import Entry, Status, group_subject
from signalbox.model.group import Placement, Tier
from signalbox.model.note_id import id_of
from signalbox.model.scan import Request
from signalbox.model.words import counted
from signalbox.store import Connection, entries, group_pages, groups, members, state, verdicts

_COMPARED_WITH = 50


class _Counted(Value):
    runs: int
    """Over its whole life."""
    has_more_runs: bool = False
    """Whether counting stopped early. An entry's count is always whole."""
    skills: tuple[str, ...]

    @property
    def runs_in_words(self) -> str:
        return f"{self.runs}+ runs" if self.has_more_runs else counted(self.runs, "run")


class GroupRow(_Counted):
    group_id: str
    dimension: str
    summary: str
    review: str | None
    settled_by: Tier | None
    entry_id: str | None
    status: Status | None
    wordings: int

    @property
    def standing(self) -> tuple[object, ...]:
        """What a person goes by when they decide about it."""
        return self.group_id, self.entry_id, self.status, self.summary


class NoteRow(_Counted):
    note_id: str
    text: str
    group_id: str
    tier: Tier
    nearest: str | None
    score: float | None

    @property
    def why(self) -> str:
        if self.nearest is None or self.score is None:
            return _placed_by(self.tier)
        return f"{_placed_by(self.tier)}; {self.score:.2f} alike to “{self.nearest}”"


def _placed_by(tier: Tier) -> str:
    # A match and not a table, so that mypy reports a tier that is left out.
    match tier:
        case Tier.EMBEDDING:
            return "Placed by embeddings"
        case Tier.FINGERPRINT:
            return "Placed by its fingerprint in the transcripts"
        case Tier.RESTORED:
            return "Restored from the registry"
        case Tier.JUDGE:
            return "Placed by the judge"
        case Tier.PERSON:
            return "Held here by a person's decision"


class Deciding(NamedTuple):
    tier: Tier
    description: str
    warning: str | None = None


def deciding(home: Home) -> Deciding:
    """Which tier decides where new notes go, short of a person."""
    with home.store.read() as db:
        warning, has_answers = state.get(db, LAST_WARNING), verdicts.any_given(db)
    if model := connect(home.settings):
        return Deciding(Tier.JUDGE, f"{model.name} reads new notes in each cycle.", warning or None)
    if has_answers:
        return Deciding(Tier.EMBEDDING, "The judge's answers so far stand, but none is connected.")
    return Deciding(Tier.EMBEDDING, "A language model as judge makes fewer mistakes.")


def list_groups(
    home: Home, dimension: str | None = None, *, search: str = "", limit: int = 50
) -> list[GroupRow]:
    """The groups of the newest notes, or of those that match, with the most wordings first."""
    if dimension and dimension not in NOTE_DIMENSIONS:
        raise InvalidInputError(f"{dimension} is not one of {', '.join(NOTE_DIMENSIONS)}.")
    with home.store.read() as db:
        sizes = Counter(
            note.group_id
            for name in ([dimension] if dimension else NOTE_DIMENSIONS)
            for note in group_pages.newest(db, name, SAMPLE, search)
        )
        rows = describe_groups(db, [group_id for group_id, _ in sizes.most_common(limit)])
    return sorted(rows, key=lambda row: (-row.runs, -row.wordings))


def list_requests(home: Home) -> list[Request]:
    with home.store.read() as db:
        return requests_of(home, db)


def get_group(home: Home, name: str) -> GroupRow:
    """By its id or its entry's. A merged entry leads to the one that it joined."""
    with home.store.read() as db:
        entry = entries.find(db, name) or entries.about(db, group_subject(name))
        while entry and entry.resolution.superseded_by:
            entry = entries.find(db, entry.resolution.superseded_by)
        found = describe_groups(db, [(entry and entry.group_id) or name])
    if not found:
        raise NotFoundError(f"No group is named {name}. It may have been merged or regrouped.")
    return found[0]


def notes_of(home: Home, group_id: str, limit: int = 50, offset: int = 0) -> list[NoteRow]:
    with home.store.read() as db:
        notes = group_pages.in_group(db, group_id, limit, offset)
    return _explain(home, notes)


def notes_named(home: Home, note_ids: Sequence[str]) -> list[NoteRow]:
    with home.store.read() as db:
        notes = members.named(db, note_ids)
    return _explain(home, sorted(notes, key=lambda note: note.group_id))


def groups_named(home: Home, group_ids: Iterable[str]) -> list[GroupRow]:
    with home.store.read() as db:
        return describe_groups(db, list(dict.fromkeys(group_ids)))


def related_to(home: Home, entry: Entry) -> list[GroupRow]:
    """The groups that look like an entry's: entries first, then the closest."""
    return sorted(groups_named(home, related_groups(home, entry)), key=lambda row: not row.entry_id)


def require_as_seen(home: Home, seen: Sequence[GroupRow]) -> None:
    """Refuse a decision on groups whose entry, status or name has changed. New notes are fine."""
    now = {row.group_id: row for row in groups_named(home, (row.group_id for row in seen))}
    for row in seen:
        if row.group_id not in now or now[row.group_id].standing != row.standing:
            raise StaleViewError(
                f"Nothing was changed: {row.entry_id or 'a group'} changed after you saw it. "
                "Look again before you decide."
            )


def describe_groups(db: Connection, group_ids: Sequence[str]) -> list[GroupRow]:
    """In the order given, without those that are gone or empty."""
    known, rows = groups.get(db, group_ids), []
    registered = entries.registered_groups(db)
    for group_id in group_ids:
        if group_id not in known or not (wordings := group_pages.size_of(db, group_id)):
            continue
        entry = entries.about(db, group_subject(group_id)) if group_id in registered else None
        described = known[group_id].model_dump(exclude={"cohesion", "observed"})
        rows.append(GroupRow(**described | _standing(db, group_id, entry), wordings=wordings))
    return rows


def _standing(db: Connection, group_id: str, entry: Entry | None) -> dict[str, object]:
    if entry is None:
        return {
            "entry_id": None,
            "status": None,
            **group_pages.usage_of_group(db, group_id)._asdict(),
        }
    return {
        "summary": entry.pattern_summary,
        "entry_id": entry.entry_id,
        "status": entry.status,
        "runs": entry.evidence.signal_count,
        "skills": entry.evidence.affected_skills,
    }


def _explain(home: Home, notes: Sequence[Placement]) -> list[NoteRow]:
    with home.store.read() as db:
        usage = [group_pages.usage_of_text(db, note.text_id) for note in notes]
        company = {
            group_id: group_pages.in_group(db, group_id, _COMPARED_WITH)
            for group_id in {note.group_id for note in notes}
        }
    closest: dict[str, tuple[str, float]] = {}
    for group_id, examples in company.items():
        closest |= _closest(home, [note for note in notes if note.group_id == group_id], examples)
    return [
        NoteRow(
            note_id=id_of(note),
            text=note.text,
            group_id=note.group_id,
            tier=note.tier,
            **dict(zip(("nearest", "score"), closest.get(id_of(note), (None, None)), strict=True)),
            **used._asdict(),
        )
        for note, used in zip(notes, usage, strict=True)
    ]


def _closest(
    home: Home, notes: Sequence[Placement], examples: Sequence[Placement]
) -> dict[str, tuple[str, float]]:
    """Worked out afresh, since the note that drew one in may have left the group."""
    if len(examples) < 2:
        return {}
    ours, vectors = stored_vectors(home, [note.text for note in notes])
    theirs, pool = stored_vectors(home, [example.text for example in examples])
    positions, cosines = nearest(vectors, pool, 2)
    closest = {}
    for row, best, scores in zip(ours, positions.tolist(), cosines.tolist(), strict=True):
        for position, score in reversed(list(zip(best, scores, strict=True))):
            if id_of(example := examples[theirs[position]]) != id_of(notes[row]):
                closest[id_of(notes[row])] = example.text, round(min(score, 1), 3)
    return closest
