"""Bringing groups of findings and their entries in line with a model's answer.

What a person has decided, or has begun to act on, is left as it is.
"""

from collections.abc import Sequence
from typing import NamedTuple

from signalbox.home import Home
from signalbox.mining.problems import ORDINARY
from signalbox.mining.questions.answer import NamedProblem, Problems
from signalbox.model import time
from signalbox.model.actor import JUDGE
from signalbox.model.entry import Entry, Move, group_subject
from signalbox.model.group import Group, Tier
from signalbox.model.note_id import id_of
from signalbox.model.observation import CauseKind
from signalbox.registry import writes
from signalbox.registry.lifecycle import is_untouched
from signalbox.store import Connection, candidates, entries, groups, observations, state
from signalbox.store.observed_runs import UNSETTLED


class _Judged(NamedTuple):
    group: Group
    entry: Entry | None
    runs: int
    is_a_rule: bool

    @property
    def is_free(self) -> bool:
        return self.group.settled_by is not Tier.PERSON and (
            not self.entry or is_untouched(self.entry)
        )


def apply_answer(home: Home, db: Connection, answer: Problems, shown: Sequence[str]) -> None:
    candidates.mark_judged(db, map(id_of, groups.members(db, shown)))
    for problem in answer.problems:
        if members := _read(db, problem.ids):
            _name(home, db, problem, members)
    for member in _read(db, answer.ordinary):
        if member.is_free:
            groups.save(db, [member.group.but(review=ORDINARY, settled_by=Tier.JUDGE)])
        if member.is_free and member.entry:
            at = time.now()
            writes.change(
                home, db, member.entry, Move.WITHDRAW, actor=JUDGE, at=at, reason=ORDINARY
            )
    state.put(db, UNSETTLED, "yes")


def _read(db: Connection, group_ids: Sequence[str]) -> list[_Judged]:
    members = []
    for group_id, group in groups.get(db, group_ids).items():
        entry, found = (
            entries.about(db, group_subject(group_id)),
            observations.of_group(db, group_id),
        )
        if found and not (entry and entry.is_retired):
            is_a_rule = found[0].seen.kind is CauseKind.LINT_RULE
            members.append(_Judged(group, entry, len({one.run_id for one in found}), is_a_rule))
    return members


def _name(home: Home, db: Connection, problem: NamedProblem, members: list[_Judged]) -> None:
    if sum(member.is_a_rule for member in members) > 1:
        return  # Two rules are two problems, whatever the model says.
    kept, *others = sorted(
        members, key=lambda m: (m.is_free, not m.entry, -m.runs, m.group.group_id)
    )
    group_id, at = kept.group.group_id, time.now()
    is_silenced = kept.entry and kept.entry.resolution.resolved_at
    for other in others if not is_silenced else ():
        if other.is_free and other.group.dimension == kept.group.dimension:
            theirs = groups.members(db, [other.group.group_id])
            groups.place(db, [note._replace(group_id=group_id, tier=Tier.JUDGE) for note in theirs])
            if other.entry and kept.entry:
                into = entries.get(db, kept.entry.uid)
                writes.supersede(home, db, other.entry, into, actor=JUDGE, at=at)
    if not kept.is_free:
        return
    groups.save(db, [kept.group.but(summary=problem.summary, review=None, settled_by=Tier.JUDGE)])
    groups.reexamine(db, [group_id])
    observations.save_written_remedy(db, group_id, problem.fix)
    if kept.entry:
        entry = entries.get(db, kept.entry.uid)
        writes.edit(home, db, entry, actor=JUDGE, at=at, summary=problem.summary)
