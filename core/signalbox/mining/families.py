"""Fingerprints that one fix would settle, although the names in them differ."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from signalbox.agent.words import stems
from signalbox.model.observation import CauseKind, Observation, StoredObservation, Way
from signalbox.shell.jobs import jobs_of

Fingerprints = Mapping[str, Sequence[StoredObservation]]
"""The observations of each, by its text's id, the oldest fingerprint first."""

_FEWEST_WORDS = 4
_REWORDED_FROM = 0.8
_MOST_COMPARED = 200


class Family(NamedTuple):
    summary: str
    text_ids: list[str]


def families_of(fingerprints: Fingerprints, recurs_from: int) -> list[Family]:
    """A fingerprint is in one at most. Unless it is a path, one that recurs stands by itself."""
    by_kind: dict[CauseKind, dict[str, Sequence[StoredObservation]]] = defaultdict(dict)
    rare: dict[str, list[str]] = defaultdict(list)
    for text_id, found in fingerprints.items():
        by_kind[found[0].seen.kind][text_id] = found
        if len({one.run_id for one in found}) < recurs_from and (name := _wider(found[0].seen)):
            rare[name].append(text_id)
    joined = [
        *(Family(summary, text_ids) for summary, text_ids in rare.items()),
        *_of_paths(by_kind[CauseKind.NO_SUCH_PATH]),
    ]
    joined = [family for family in joined if len(family.text_ids) > 1]
    taken = {text_id for family in joined for text_id in family.text_ids}
    others = {i: found for i, found in by_kind[CauseKind.OTHER].items() if i not in taken}
    return joined + _reworded(others)


def _wider(seen: Observation) -> str | None:
    match seen.kind:
        case CauseKind.NO_SUCH_SCRIPT if len(jobs := jobs_of(seen.name)) == 1:
            # Another package, or the top of the repository, may well have one.
            return f"Agents try to {jobs.pop()} where there is no {seen.detail} for that"
        case CauseKind.NO_SUCH_PROGRAM if seen.way is Way.FIRST:
            return f"The project's tools are missing until `{seen.worked}` has been run"
        case _:
            return seen.family


def _of_paths(fingerprints: Fingerprints) -> Iterator[Family]:
    names = {text_id: found[0].seen.name for text_id, found in fingerprints.items()}
    meant = {i: _path_meant([one.seen for one in found]) for i, found in fingerprints.items()}
    real = {folder for path in meant.values() if path for folder in _folders_of(path)}
    # One miss may be a command that ran in the wrong place, which says nothing of what lies below.
    parents = {posixpath.dirname(name) for name in names.values()}
    repeated = {names[text_id] for text_id, found in fingerprints.items() if len(found) > 1}
    above = {folder for name in names.values() for folder in _folders_of(name)}
    missing_folders = (above - real) & (repeated | parents.intersection(names.values()))
    endings = Counter(map(_ending, names.values()))
    # A file that goes by many wrong names is likely meant by its folder's unexplained ones too.
    elusive = {posixpath.dirname(p): p for p, n in Counter(meant.values()).items() if p and n > 2}
    joined: dict[str, list[str]] = defaultdict(list)
    for text_id, name in names.items():
        if gone := [path for path in (name, *_folders_of(name)) if path in missing_folders]:
            joined[f"There is no `{gone[-1]}`"].append(text_id)
        elif right := meant[text_id] or ("/" in name and elusive.get(posixpath.dirname(name))):
            joined[f"Agents look for `{right}` under names that do not exist"].append(text_id)
        elif endings[_ending(name)] > 1 and "/" in name:
            joined[f"There is no `{_ending(name)}` where agents look"].append(text_id)
    return (Family(summary, text_ids) for summary, text_ids in joined.items())


def _path_meant(found: Sequence[Observation]) -> str | None:
    sure = [seen.worked for seen in found if seen.way is Way.INSTEAD]
    votes = Counter(filter(None, sure or [seen.worked for seen in found]))
    return min(votes, key=lambda path: (-votes[path], path), default=None)


def _folders_of(path: str) -> Iterator[str]:
    while (path := posixpath.dirname(path)).strip("/"):
        yield path


def _ending(path: str) -> str:
    return "/".join(path.split("/")[-2:])


def _reworded(fingerprints: Fingerprints) -> list[Family]:
    """Join errors of one program that say the same in nearly the same words, as after an update."""
    by_program: dict[str, list[tuple[set[str], Family]]] = defaultdict(list)
    for text_id, found in fingerprints.items():
        seen = found[0].seen
        said = seen.note.partition(": ")[2]
        # A quoted name or a path is what such an error is about.
        words, names = stems(said), " ".join(re.findall(r"""['"`]\S+|\S*[/_]\S*""", said))
        if len(words) < _FEWEST_WORDS:
            continue
        earlier = by_program[f"{seen.form.partition(' ')[0]} {names}"]
        same = (f for theirs, f in earlier[-_MOST_COMPARED:] if _says_the_same(words, theirs))
        if family := next(same, None):
            family.text_ids.append(text_id)
        else:
            earlier.append((words, Family(seen.note, [text_id])))
    return [f for earlier in by_program.values() for _, f in earlier if len(f.text_ids) > 1]


def _says_the_same(one: set[str], other: set[str]) -> bool:
    shared = len(one & other)
    is_nested = shared == min(len(one), len(other)) and 3 * shared >= 2 * len(one | other)
    return is_nested or shared >= _REWORDED_FROM * len(one | other)
