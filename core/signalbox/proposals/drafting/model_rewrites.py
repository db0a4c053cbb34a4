"""Asks a language model to improve on the offline draft by editing a file, or to decline it."""

from collections.abc import Iterator

from pydantic import BaseModel, Field

from signalbox.errors import InvalidInputError
from signalbox.home import Home
from signalbox.judge.kinds import Answered, OpenQuestion, Round, StoredKind, question_id
from signalbox.model import time
from signalbox.model.draft import Decline, DeclineReason, FileLine, Replacement, Rewrite
from signalbox.model.entry import Entry
from signalbox.model.gist import shorten
from signalbox.model.observation import CauseKind
from signalbox.model.proposal import FileChange, Proposal, ProposalStep, State
from signalbox.privacy import Audience, Origin
from signalbox.proposals import states, writes
from signalbox.proposals.drafting import draft_changes, rewrite_prompt
from signalbox.proposals.drafting.case_file import read_case
from signalbox.proposals.drafting.compose import Composer
from signalbox.proposals.drafting.due import refresh
from signalbox.proposals.drafting.look import Look
from signalbox.proposals.drafting.nearest_lines import lines_of, nearest_lines
from signalbox.proposals.drafting.refresh import as_rewritten
from signalbox.proposals.files import diffs, rewrite_rules
from signalbox.proposals.files.instruction_files import text_of
from signalbox.proposals.wording.case import Case
from signalbox.proposals.wording.safe_text import quotable
from signalbox.store import entries, observations, proposals

# With many drafts each sees less of the files, so that all the prompts stay near this size.
_CHARACTERS_FOR_ALL = 135_000
_BESIDE_THE_FILES = 6_500
_MOST_QUOTES, _LONGEST_QUOTE = 5, 200
_LEAST_ROOM, _MOST_ROOM = 2_000, 30_000


class Edit(BaseModel):
    path: str
    old: str = Field(description="Text that stands exactly once in the file, copied exactly.")
    new: str = Field(description="What takes its place.")


class Edits(BaseModel):
    edits: list[Edit] = Field(description="The main one first. None if you decline.")
    declined: DeclineReason | None = None
    line: str | None = Field(default=None, description="PATH:NUMBER")
    explanation: str | None = None


def open_questions(home: Home, wanted: Round) -> Iterator[OpenQuestion]:
    with home.store.read() as db:
        waiting = proposals.in_states(db, [State.DRAFT])
        by_uid = {entry.uid: entry for entry in entries.everything(db)} if waiting else {}
    composer = Composer(home, wanted.as_of or time.now())
    room = _CHARACTERS_FOR_ALL // max(len(waiting), 1) - _BESIDE_THE_FILES
    room = int(min(max(room, _LEAST_ROOM), _MOST_ROOM) * wanted.share)
    for draft in sorted(waiting, key=lambda each: -each.runs):
        entry = by_uid.get(draft.entry_uid or "")
        if not (entry and _is_open(draft, entry)):
            continue
        name = _question_id(draft)
        if name != draft.refused_question and not KIND.answer_to(home, name):
            case, look = read_case(home, entry, composer.at).case, composer.look_at(entry)
            facts = list(map(home.sanitise, look.background)) if look else []
            files = _shown_files(home, case, draft, look, room)
            yield OpenQuestion(
                name,
                rewrite_prompt.prompt(case, draft, facts, _quotes(home, entry), files),
                draft.proposal_id,
            )


def take(home: Home, answered: Answered[Edits]) -> None:
    with home.store.read() as db:
        draft = proposals.get(db, str(answered.context))
        entry = writes.entry_of(db, draft)
    if not (entry and _is_open(draft, entry) and _question_id(draft) == answered.question_id):
        raise InvalidInputError(f"{draft.proposal_id} changed after this question was asked.")
    composer, by = Composer(home, time.now()), answered.by.name
    look = composer.look_at(entry)
    if not answered.answer.edits:
        if look:  # A draft for agents' own notes keeps the protocol's form.
            declined = draft.but(decline=_decline(home, answered, draft, look))
            writes.replace(home, draft, declined)
            refresh(composer, declined, entry, exactly=True)
        return
    replacements = tuple(Replacement(**edit.model_dump()) for edit in answered.answer.edits)
    try:
        _check(home, replacements, read_case(home, entry, composer.at).case, draft, look)
    except InvalidInputError as error:
        reason = home.sanitise(str(error))
        step = ProposalStep(at=composer.at, actor=by, what="edit refused", reason=reason)
        writes.replace(home, draft, draft.after(step, refused_question=answered.question_id))
        raise InvalidInputError(
            f"The edit for {draft.proposal_id} was refused, as {reason}. The offline draft stands."
        ) from None
    rewrite = Rewrite(model=by, replacements=replacements, instead_of=draft.guidance or "")
    step = ProposalStep(at=composer.at, actor=by, what="rewritten")
    writes.replace(home, draft, as_rewritten(draft, rewrite, look).after(step))


def _editable(draft: Proposal, look: Look | None) -> list[FileChange]:
    if not (look and draft.targets) or look.forbidding:
        return [] if look else list(draft.changes)
    return [diffs.unchanged(path, look.tree.read(path) or b"") for path in look.editable]


def _quotes(home: Home, entry: Entry) -> list[str]:
    """Return people's latest words, which a model may read although no draft may quote them."""
    with home.store.read() as db:
        found = observations.of_group(db, entry.group_id or "") if entry.observed else []
    said = {one.run_id: one.seen.output for one in found if one.seen.kind is CauseKind.CORRECTION}
    texts = (home.text_for(Audience.MODEL, Origin.PERSON, t) for t in said.values() if t)
    return [shorten(text, _LONGEST_QUOTE) for text in texts][-_MOST_QUOTES:]


def _shown_files(
    home: Home, case: Case, draft: Proposal, look: Look | None, room: int
) -> list[dict[str, object]]:
    editable = {file.path: file.before or "" for file in _editable(draft, look)}
    others = {p: text_of(look.tree, p) for p in look.readable} if look else {}
    files = {path: lines_of(path, text) for path, text in (editable | others).items()}
    main = [file.path for file in draft.targets or draft.changes if file.path in editable]
    chosen, shown = nearest_lines(home, files, main, rewrite_prompt.about(case), room), []
    for path, lines in chosen.items():
        role = "a guide, not loaded" if look and path in look.guides else "loaded"
        role = "loaded when it is used" if look and path in look.routines else role
        role += ", editable" if path in editable else ""
        dated = list(map(look.dated, lines)) if look else lines
        is_whole = len(lines) == len(files[path])
        shown.append(rewrite_prompt.shown_file(path, role, dated, is_whole, home.sanitise))
    return shown


def _check(
    home: Home, edits: tuple[Replacement, ...], case: Case, draft: Proposal, look: Look | None
) -> None:
    files = {file.path: file.before or "" for file in _editable(draft, look)}
    known = [*look.guides, *(text_of(look.tree, p) for p in look.readable)] if look else []
    rewrite_rules.check(edits, files, rewrite_prompt.grounds(case, "\n".join(known)), home.sanitise)
    if look and (gone := look.gone_from(draft_changes.added_by(edits))):
        raise InvalidInputError(f"it is false today ({gone[0].sentence})")


def _decline(home: Home, answered: Answered[Edits], draft: Proposal, look: Look) -> Decline:
    answer, line = answered.answer, None
    path, _, number = (answer.line or "").rpartition(":")
    if path in look.readable:
        cited = (x for x in lines_of(path, text_of(look.tree, path)) if str(x.number) == number)
        line = next((_public(home, look.dated(x)) for x in cited), None)
    reason = answer.declined or DeclineReason.NO_REMEDY
    if reason in (DeclineReason.ALREADY_SAID, DeclineReason.CONTRADICTED) and not line:
        raise InvalidInputError(
            f"The reason {reason} needs a `line` that was shown, as PATH:NUMBER."
        )
    return Decline(
        model=answered.by.name,
        reason=reason,
        line=line,
        explanation=quotable(answer.explanation or "", home.sanitise, 600),
        instead_of=draft.guidance or "",
    )


def _public(home: Home, line: FileLine) -> FileLine:
    return line.but(text=quotable(line.text, home.sanitise))


def _is_open(draft: Proposal, entry: Entry) -> bool:
    """Whether it is still as it was drafted offline, and nobody has decided anything."""
    is_waiting = draft.state is State.DRAFT and not states.is_moot(draft, entry)
    is_about_a_line = draft.guidance is not None or draft.targets or draft.already_said
    is_untouched = not (draft.edited_by or draft.rewrite or draft.decline)
    return (
        is_waiting and is_untouched and bool(is_about_a_line if entry.observed else draft.guidance)
    )


def _question_id(draft: Proposal) -> str:
    files = [(change.path, change.before) for change in draft.targets or draft.changes]
    return question_id(KIND.name, draft.proposal_id, draft.guidance, files)


KIND: StoredKind[Edits] = StoredKind("drafts", Edits, open_questions, take)
