"""Keeps an entry's findings with it when the rules change, so that nothing is raised twice.

New rules may give a known problem a new fingerprint. That joins the entry if the same calls were
in it, if its wording is the same, or if the entry's stored errors get that fingerprint today.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from signalbox.mining.causes import causes_of
from signalbox.mining.failures import FailedCall
from signalbox.mining.rules import Rulebook
from signalbox.mining.stored_text import fingerprint_of
from signalbox.model.group import Placement, Tier, text_id
from signalbox.model.observation import CauseKind, StoredObservation
from signalbox.store import Connection, groups, observations, observed_runs
from signalbox.transcripts.events import Call, CallStatus, ToolKind

_QUOTED_ERROR = re.compile(r"(?:A command|`(?P<command>[^`]+)`) fails: (?P<output>.+)")
_TOOL_CALL = re.compile(r"(?P<tool>[A-Z]\w+|mcp__\S+)(?: (?P<target>.*))?", re.DOTALL)


def carry_over(
    db: Connection, found: list[StoredObservation], rules: Rulebook
) -> list[StoredObservation]:
    """Place new fingerprints where their problems are, and return the findings that count."""
    held = observations.held_groups(db)
    placed = {i: place for i, place in observations.placed(db).items() if place.group_id in held}
    failures = [one for one in found if one.seen.kind is not CauseKind.CORRECTION]
    current = [one for one in failures if one.seen.mined_by == rules.digest]
    outdated = [o for o in failures if o.seen.mined_by != rules.digest and o.seen.text_id in placed]
    homes = dict(_as_read_today(outdated, placed, {o.seen.text_id for o in found}, rules))
    homes |= _by_shared_calls(current, outdated, placed)
    moving: dict[str, list[StoredObservation]] = defaultdict(list)
    for one in failures:
        for reading in one.seen.readings if one.seen.text_id not in placed else ():
            same_words = placed.get(text_id(one.seen.kind.dimension, reading.note))
            if home := same_words.group_id if same_words else homes.get(reading.fingerprint):
                homes[reading.fingerprint] = home
                moving[reading.fingerprint].append(one._replace(seen=one.seen.read_as(reading)))
                break
    moving = {i: its for i, its in moving.items() if i not in placed}
    observations.save_wordings(db, moving)
    joining = [
        Placement(i, 0, its[0].seen.note, homes[i], Tier.FINGERPRINT) for i, its in moving.items()
    ]
    groups.place(db, joining)
    placed |= {place.text_id: place for place in joining}
    # The rest are calls that today's rules pass over, or whose transcripts are gone.
    read_again = {
        (one.seen.key, placed[reading.fingerprint].group_id)
        for one in current
        for reading in one.seen.readings
        if reading.fingerprint in placed
    }
    doubled = [o for o in outdated if (o.seen.key, placed[o.seen.text_id].group_id) in read_again]
    observed_runs.drop(db, doubled)
    gone = set(map(id, doubled))
    return [one for one in found if id(one) not in gone]


def _by_shared_calls(
    current: Sequence[StoredObservation],
    outdated: Sequence[StoredObservation],
    placed: Mapping[str, Placement],
) -> dict[str, str]:
    """Return the group for each fingerprint that most of a group's calls now have."""
    now = defaultdict(list)
    for one in current:
        now[one.seen.key].append(one.seen)
    read_again = [one for one in outdated if one.seen.key in now]
    sizes = Counter(placed[one.seen.text_id].group_id for one in read_again)
    shared = Counter(
        (reading.fingerprint, placed[one.seen.text_id].group_id)
        for one in read_again
        for seen in now[one.seen.key]
        # One call may break several lint rules, which are not one problem.
        if len(now[one.seen.key]) == 1 or seen.name == one.seen.name
        for reading in seen.readings
    )
    return {
        fingerprint: group_id
        for (fingerprint, group_id), calls in reversed(shared.most_common())
        if 2 * calls >= sizes[group_id]
    }


def _as_read_today(
    outdated: Sequence[StoredObservation],
    placed: Mapping[str, Placement],
    with_findings: set[str],
    rules: Rulebook,
) -> Iterator[tuple[str, str]]:
    """Yield today's fingerprint and the group of each stored error, or one quoted in a file."""
    errors = {one.seen.text_id: (one.seen.call or "", one.seen.output) for one in outdated}
    for name, place in placed.items():
        if name not in with_findings and (quoted := _QUOTED_ERROR.fullmatch(place.text)):
            errors[name] = quoted["command"] or "command", quoted["output"]
    for name, (shown, output) in errors.items():
        causes = causes_of(FailedCall.of(_call(shown, output), ""), rules) if output else []
        if len(causes) == 1 and causes[0].identity:
            yield fingerprint_of(causes[0].identity), placed[name].group_id


def _call(shown: str, output: str) -> Call:
    call = Call(
        "", "", None, "Bash", ToolKind.SHELL, shown, status=CallStatus.FAILED, output=output
    )
    if other := _TOOL_CALL.fullmatch(shown):
        call.tool, call.target = other["tool"], other["target"] or ""
        call.kind = ToolKind.READ if call.tool in ("Read", "Grep", "Glob") else ToolKind.OTHER
    return call
