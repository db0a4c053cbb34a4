"""The next round of questions on which notes are one problem."""

from collections.abc import Collection, Sequence
from itertools import zip_longest
from typing import NamedTuple

from signalbox.errors import InvalidInputError
from signalbox.grouping.place_notes import vectors_for
from signalbox.grouping.splitting import RESTATED
from signalbox.grouping.vagueness import is_vague
from signalbox.home import Home
from signalbox.judge import claims
from signalbox.judge.kinds import Round
from signalbox.judge.plan import plan
from signalbox.judge.prompt import as_shown, short_ids, write_prompt
from signalbox.model import time
from signalbox.model.base import stable_id
from signalbox.model.dimension import NOTE_DIMENSIONS, WHAT_WORKED
from signalbox.model.note_id import key_of
from signalbox.model.verdict import Candidate, Question, ShownNote
from signalbox.store import candidates, groups, verdicts
from signalbox.textfiles import decode_text

_NEWEST = 10_000
_FEWEST_SEATS = 4
_MAX_TEXT = 1_000


class _Batch(NamedTuple):
    question_id: str
    dimension: str
    notes: list[Candidate]
    examples: Collection[str]


def next_round(home: Home, wanted: Round) -> list[Question]:
    """The dimensions take turns, so that a busy one does not use up the budget."""
    postponed = claims.waiting(home, wanted.as_of) if claims.CLAIMS.name in wanted.alongside else {}
    dimensions = (name for name in NOTE_DIMENSIONS if name != WHAT_WORKED)
    planned = [_plan(home, name, wanted, postponed) for name in dimensions]
    batches = [batch for turn in zip_longest(*planned) for batch in turn if batch][: wanted.limit]
    if not batches:
        return []
    guidance = _guidance(home)
    note_ids = {batch.question_id: [note.note_id for note in batch.notes] for batch in batches}
    with home.store.write() as db:
        verdicts.pose(db, note_ids, time.now())
    return [_write(home, batch, guidance) for batch in batches]


def _plan(home: Home, dimension: str, wanted: Round, postponed: Collection[str]) -> list[_Batch]:
    with home.store.read() as db:
        pool = candidates.newest(db, dimension, wanted.as_of, _NEWEST)
        pool = [note for note in pool if key_of(note.note_id)[0] not in postponed]
        if not any(note.is_open and _is_concrete(note) for note in pool):
            return []
        pool = list(filter(_is_concrete, pool))
        pool += candidates.examples_beyond(db, dimension, pool)
        by_id = {note.note_id: note for note in pool}
        sightings = verdicts.sightings_of(db, by_id)
    vectors = vectors_for(home, [note.text for note in pool])
    seats = max(_FEWEST_SEATS, wanted.seats(home.settings.judge.notes_per_question))
    planned = plan(pool, vectors, sightings, seats=seats, limit=wanted.limit)
    if planned.finished:
        with home.store.write() as db:
            candidates.mark_judged(db, planned.finished)

    def question_id(batch: Sequence[str]) -> str:
        # The same notes make a new question once there are new answers about them.
        ours = set(batch)
        answered = {seen.question_id for seen in sightings if seen.note_id in ours}
        return f"q{stable_id(*sorted(ours), *sorted(answered), length=12)}"

    return [
        _Batch(question_id(batch), dimension, [by_id[note] for note in batch], planned.examples)
        for batch in planned.batches
    ]


def _is_concrete(note: Candidate) -> bool:
    """A vague note would stand alone, unless a model or a person has seen a problem in it."""
    return note.is_fixed or key_of(note.note_id)[1] >= RESTATED or not is_vague(note.text)


def _write(home: Home, batch: _Batch, guidance: str) -> Question:
    name_of = {note: name for name, note in short_ids(n.note_id for n in batch.notes).items()}
    examples = [note for note in batch.notes if note.note_id in batch.examples]
    with home.store.read() as db:
        run_ids = candidates.run_ids(db, name_of)
        described = groups.get(db, {note.group_id for note in examples})
    shown = [
        ShownNote(
            id=name_of[note.note_id],
            text=as_shown(note.text, home.sanitise, _MAX_TEXT),
            run_ids=tuple(run_ids[note.note_id]),
        )
        for note in batch.notes
    ]
    summaries = {
        name_of[note.note_id]: as_shown(group.summary, home.sanitise, _MAX_TEXT)
        for note in examples
        if (group := described.get(note.group_id)) and group.settled_by
    }
    texts = {note.id: note.text for note in shown}
    prompt = write_prompt(batch.question_id, batch.dimension, texts, summaries, guidance)
    return Question(question_id=batch.question_id, prompt=prompt, notes=tuple(shown))


def _guidance(home: Home) -> str:
    judge = home.settings.judge
    try:
        from_file = home.resolve(judge.guidance_file).read_bytes() if judge.guidance_file else b""
    except OSError as error:
        raise InvalidInputError(f"`judge.guidance_file` cannot be read: {error}.") from None
    return home.sanitise(f"{judge.guidance}\n{decode_text(from_file)}")
