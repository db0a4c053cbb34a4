"""Groups what people keep asking for, by meaning. A person confirms each before it is raised."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from signalbox.home import Home
from signalbox.mining.messages import sentences_of
from signalbox.mining.wishes import (
    examples,
    is_a_wish,
    likeliest_first,
    substance_of,
    worth_embedding,
)
from signalbox.model.base import stable_id
from signalbox.model.group import Group, Placement, Tier
from signalbox.model.observation import CauseKind, Observation, StoredObservation
from signalbox.model.progress import Progress, silent
from signalbox.model.scan import Request
from signalbox.shell.jobs import is_a_lookup, jobs_of
from signalbox.shell.steps import main_steps
from signalbox.store import Connection, groups, observations, observed_runs, state
from signalbox.store.observed_runs import IS_SAID, NEW_MESSAGES, UNSETTLED

if TYPE_CHECKING:
    from signalbox.grouping.encoder import Matrix

UNCONFIRMED = "People keep saying this. A person or a model should confirm that it is one wish."
DISMISSED = "A person dismissed it."
BY_MEANING = "by-meaning"
"""The `rule` of a sentence that was grouped here, and not named by a model."""

_SAME_FROM = 0.5
_QUOTES = 4
_LEAST_WEIGHT = -0.05  # Below this a sentence is plainly something else, and would blur a group.
_REFUSED = "People keep refusing "
_WEIGHT_OF_A_REFUSAL, _LIKENESS_OF_REFUSALS = 0.2, 0.5
_LONGEST_REASON = 80  # A longer one is about something other than the call.

Said = Mapping[str, list[StoredObservation]]
"""The messages that hold each sentence, by its text id."""


class _Cluster(NamedTuple):
    text_ids: list[str]
    """The most typical first."""
    likeness: float
    held_id: str | None = None
    """The group that a person decided on, if the sentences join one."""


def group_requests(home: Home, progress: Progress = silent) -> list[str]:
    """Regroup people's messages if they have changed, and return warnings."""
    with home.store.read() as db:
        if not state.get(db, NEW_MESSAGES):
            return []
        held = _decided(db)
        messages = observed_runs.unread_messages(db)
    said, refused = _sentences(messages), _refusals(messages)
    fixed = {place.text_id for members in held.values() for place in members}
    clusters = [_Cluster([text_id], _LIKENESS_OF_REFUSALS) for text_id in refused]
    if free := worth_embedding({i: its for i, its in said.items() if i not in fixed}, bool(held)):
        from signalbox.grouping.encoder import ModelError

        try:
            clusters += _clusters(home, said, free, held, progress)
        except ModelError as error:
            cause = str(error).partition(" To work")[0]
            return [f"What people keep asking for is left out for now. {cause}"]
    with home.store.write() as db:
        _store(db, {**said, **refused}, clusters, home.settings.thresholds.tsg_gap)
    return []


def requests_of(home: Home, db: Connection, workspace: str | None = None) -> list[Request]:
    """Return the groups that wait for a person, the likeliest corrections first."""
    placed = observations.placed(db)
    by_group: dict[str, list[StoredObservation]] = defaultdict(list)
    for one in observations.findings(db, IS_SAID):
        if one.seen.text_id in placed and workspace in (None, one.workspace):
            by_group[placed[one.seen.text_id].group_id].append(one)
    waiting = {
        name: group
        for name, group in groups.get(db, by_group).items()
        if group.review == UNCONFIRMED
        and len({one.run_id for one in by_group[name]}) >= home.settings.thresholds.tsg_gap
    }
    order = likeliest_first({n: (by_group[n], group.cohesion or 0) for n, group in waiting.items()})
    return [_request(waiting[name], by_group[name]) for name in order]


def _request(group: Group, found: Sequence[StoredObservation]) -> Request:
    by_run = {one.run_id: one.seen for one in found}
    quotes = (s.note if s.note in s.output else s.output or s.call for s in by_run.values())
    others = [quote for quote in dict.fromkeys(quotes) if quote and quote != group.summary]
    return Request(
        group_id=group.group_id,
        summary=group.summary,
        count=len(by_run),
        source_ids=tuple(dict.fromkeys(one.seen.source_id for one in found)),
        quotes=tuple(sorted(others, key=lambda quote: not is_a_wish(quote))[:_QUOTES]),
        last_seen=found[-1].seen.at,
    )


def _sentences(messages: Sequence[StoredObservation]) -> Said:
    said = defaultdict(list)
    for message in messages:
        for sentence in sentences_of(message.seen.output):
            one = _changed(message, note=sentence, rule=BY_MEANING)
            said[one.seen.text_id].append(one)
    return said


def _refusals(messages: Sequence[StoredObservation]) -> Said:
    """Return the commands that people stopped with few words or none, by what they are for."""
    refused = defaultdict(list)
    for message in messages:
        command = message.seen.call or ""
        steps = [] if re.match(r"[A-Z]|mcp__", command) else main_steps(command)
        step = next((each for each in reversed(steps) if not is_a_lookup(each)), None)
        if step and len(message.seen.output) <= _LONGEST_REASON:
            jobs = jobs_of(step.form)
            what = f"commands that {jobs.pop()}" if len(jobs) == 1 else f"`{step.form}`"
            one = _changed(
                message, note=_REFUSED + what, rule=BY_MEANING, weight=_WEIGHT_OF_A_REFUSAL
            )
            refused[one.seen.text_id].append(one)
    return refused


def _changed(one: StoredObservation, **fields: object) -> StoredObservation:
    return one._replace(seen=one.seen.model_copy(update=fields))


def _decided(db: Connection) -> dict[str, list[Placement]]:
    """Return the members of each request that a person has confirmed or dismissed."""
    placed, members = observations.placed(db), defaultdict(list)
    said = {one.seen.text_id for one in observations.findings(db, IS_SAID)}
    ours = {placed[text_id].group_id for text_id in said & placed.keys()}
    by_people = {name for name, g in groups.get(db, ours).items() if g.settled_by is Tier.PERSON}
    by_people |= observations.confirmed_requests(db)
    for place in placed.values():
        if place.group_id in by_people:
            members[place.group_id].append(place)
    return members


def _clusters(
    home: Home, said: Said, free: list[str], held: Mapping[str, list[Placement]], progress: Progress
) -> Iterator[_Cluster]:
    """Weigh the free sentences, and link them with each other and with the held groups."""
    import numpy as np

    from signalbox.grouping.linkage import link

    vectors = _vectors(home, [said[i][0].seen.note for i in free], progress)
    wishes, others = ((vectors @ _vectors(home, each).T).max(axis=1) for each in examples())
    for text_id, weight in zip(free, (wishes - others).tolist(), strict=True):
        said[text_id][:] = (_changed(one, weight=round(weight, 2)) for one in said[text_id])
    kept = np.flatnonzero(wishes - others > _LEAST_WEIGHT)
    means = [_vectors(home, [place.text for place in its]).mean(axis=0) for its in held.values()]
    points = np.vstack([*means, vectors[kept]])
    scores = points @ points.T
    scores[: len(held), : len(held)] = -np.inf
    for members in link(scores, [*map(len, held.values()), *[1] * len(kept)], _SAME_FROM):
        if rows := [int(kept[n - len(held)]) for n in members if n >= len(held)]:
            closeness = vectors[rows] @ vectors[rows].mean(axis=0)
            # The mean cosine of two different ones. One sentence, said again and again, has none.
            likeness = (closeness.sum() - 1) / (len(rows) - 1) if len(rows) > 1 else _SAME_FROM
            typical = [free[rows[n]] for n in np.argsort(-closeness, kind="stable")]
            held_id = list(held)[members[0]] if members[0] < len(held) else None
            yield _Cluster(typical, round(float(likeness), 3), held_id)


def _vectors(home: Home, sentences: Sequence[str], progress: Progress = silent) -> "Matrix":
    from signalbox.grouping.place_notes import vectors_for

    return vectors_for(home, list(map(substance_of, sentences)), progress)


def _store(db: Connection, said: Said, clusters: Sequence[_Cluster], threshold: int) -> None:
    placed, held = observations.placed(db), observations.held_groups(db)
    fixed = {i: place.group_id for i, place in placed.items() if place.group_id in held}
    loose = [
        one
        for one in observations.findings(db, IS_SAID)
        if one.seen.rule == BY_MEANING and one.seen.text_id not in fixed
    ]
    observed_runs.drop(db, loose)
    places = {i: fixed[i] for i in said if i in fixed}
    taken = set(held)
    for cluster in sorted(clusters, key=lambda each: -len(each.text_ids)):
        members, name = [i for i in cluster.text_ids if i not in fixed], cluster.held_id
        if not name:
            if len({one.run_id for i in members for one in said[i]}) < threshold:
                continue
            name = _name_for(members, placed, taken)
            group = _unconfirmed(name, [said[i][0].seen for i in members])
            groups.save(db, [group.but(cohesion=cluster.likeness)])
        places |= dict.fromkeys(members, name)
    observed_runs.save(db, [one for i in places for one in said[i]])
    observations.save_wordings(db, {i: said[i] for i in places})
    moved = [(i, name) for i, name in places.items() if i not in fixed]
    groups.place(db, [Placement(i, 0, said[i][0].seen.note, g, Tier.EMBEDDING) for i, g in moved])
    observations.unplace(db, {one.seen.text_id for one in loose} - places.keys())
    state.put(db, NEW_MESSAGES, "")
    state.put(db, UNSETTLED, "yes")


def _name_for(members: Sequence[str], placed: Mapping[str, Placement], taken: set[str]) -> str:
    """Return the id that most of them had, so that a link or a printed command still works."""
    earlier = Counter(placed[i].group_id for i in members if i in placed)
    kept = (name for name, _ in earlier.most_common() if name not in taken)
    name = next(kept, None) or stable_id("request", *sorted(members))
    taken.add(name)
    return name


def _unconfirmed(group_id: str, sentences: Sequence[Observation]) -> Group:
    """It is named by whichever of its typical sentences reads most like a wish."""
    typical = sentences[: max(len(sentences) // 3, 2)]
    return Group(
        group_id=group_id,
        dimension=CauseKind.CORRECTION.dimension,
        summary=max(typical, key=lambda seen: seen.weight + 0.1 * is_a_wish(seen.note)).note,
        review=UNCONFIRMED,
        observed=True,
    )
