"""The instruction that a problem's evidence supports: when this, do that."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile

from signalbox.mining.jobs import jobs_of
from signalbox.mining.paths import DRIFT, is_outside
from signalbox.mining.rules import Rule, Rulebook, fields_of, filled
from signalbox.mining.shell import PACKAGE, Step, steps_of
from signalbox.mining.stored_text import fingerprint_of
from signalbox.model.observation import (
    CauseKind,
    Observation,
    Remedy,
    StoredObservation,
    Way,
    mark_of,
)

_LONGEST_COMMAND = 120
_HELPERS = re.compile(r"(?:helper|util|common|fixture|support)[^/]*$")
# A number, a hash or a quoted text ties a command to the one time that it ran.
_OF_ONE_OCCASION = re.compile(r"\b\d{2,}\b|\b(?=[a-f]*\d)[0-9a-f]{7,}\b|[\"'`…\n]|\[secret\]|/tmp/")


_LONGEST_LINE = re.compile(r"\(\d+ > (\d+)|Maximum allowed is (\d+)|longer than (\d+) characters")
_DRIFT_TIP = (
    "The shell stays where `cd` left it. To work in a subfolder, use a subshell: "
    "`(cd DIR && COMMAND)`."
)
# Their options differ between macOS and Linux.
_SYSTEM_PROGRAM = re.compile(
    r"(?:awk|base64|cat|cp|date|du|find|grep|head|ls|mktemp|ps|readlink|sed|sort|stat|tail|xargs)\b"
)
# Any session could meet these, whatever it runs.
_MET_ANYWHERE = (CauseKind.CORRECTION, CauseKind.HOOK_CRASH)


def remedy_of(found: Sequence[StoredObservation], rules: Rulebook) -> Remedy:
    """Return what a group's findings add up to. A tool's own words never become an instruction."""
    notes = Counter(one.seen.note for one in found)
    seen = max((one.seen for one in found), key=lambda each: (notes[each.note], bool(each.detail)))
    named = Counter(
        name for name, _ in dict.fromkeys((o.seen.name, o.run_id) for o in found) if name
    )
    names = [name for name, _ in named.most_common()]
    rule, worked = rules.get(seen.rule), _what_worked(found)
    values = {
        "name": seen.name,
        "worked": _fit_to_quote(worked) if worked else None,
    }
    instruction = _instruction(seen, names, worked, [one.seen for one in found])
    written = _if_known(rule.remedy if rule else None, values)
    # A team's own words outrank ours. So do a rule's, where ours would only guess at the occasion.
    is_better_written = rule in rules.own or seen.kind in (CauseKind.TRAP, CauseKind.BLOCKED)
    is_wrong = seen.kind.is_absence or seen.kind is CauseKind.WRONG_USAGE
    is_drift = seen.fingerprint == fingerprint_of(DRIFT)
    return Remedy(
        name=_missing_folder(names) or seen.name or None,
        name_is_wrong=is_wrong and bool(seen.name),
        worked=worked and worked.worked,
        instruction=(written if is_better_written else None)
        or instruction
        or written
        or _for_lint(seen, rules),
        tip=_DRIFT_TIP if is_drift else _if_known(rule.tip if rule else None, values),
        kind=seen.kind,
        rule=seen.rule,
        names=tuple(names[:10]),
        forms=tuple(
            form for form, _ in Counter(o.seen.form for o in found).most_common(10) if form
        ),
        folders=tuple(sorted({one.seen.folder for one in found})),
        is_personal=_is_personal(found, rule, worked),
        is_of_one_person=len({one.seen.machine for one in found} - {""}) == 1,
        way=worked and worked.way,
        chances=tuple(sorted(map(mark_of, _chances(found, seen.kind, worked)))),
    )


def _if_known(template: str | None, values: Mapping[str, str | None]) -> str | None:
    """Return a rule's remedy or tip, unless it names something that the evidence does not show."""
    if not template or not all(values.get(name) for name in fields_of(template)):
        return None
    return filled(template, values)


def _for_lint(seen: Observation, rules: Rulebook) -> str | None:
    if seen.kind is not CauseKind.LINT_RULE:
        return None
    advice = rules.advice_on(seen.name)
    if "line" in seen.detail.lower() and (limit := _LONGEST_LINE.search(seen.detail)):
        advice = f"Keep lines within {limit[limit.lastindex or 0]} characters"
    return advice and f"{advice} (lint rule `{seen.name}`)."


def _is_personal(
    found: Sequence[StoredObservation], rule: Rule | None, worked: Observation | None
) -> bool:
    if len({one.seen.machine for one in found} - {""}) > 1:
        return False
    is_the_projects_own_step = worked is not None and worked.way is Way.FIRST
    seen = found[-1].seen
    is_of_the_system = seen.kind is CauseKind.WRONG_USAGE and _SYSTEM_PROGRAM.match(seen.form)
    # Whether a shell keeps its folder between calls is a setting of the agent's.
    if is_of_the_system or seen.fingerprint == fingerprint_of(DRIFT):
        return True
    is_elsewhere = seen.kind is CauseKind.NO_SUCH_PATH and is_outside(seen.name)
    return is_elsewhere or bool(rule and rule.personal and not is_the_projects_own_step)


def _what_worked(found: Sequence[StoredObservation]) -> Observation | None:
    """What most runs came to. A guess takes two, and a fifth of all the runs."""
    runs: dict[str, set[str]] = defaultdict(set)
    shown: dict[str, list[Observation]] = defaultdict(list)
    for one in found:
        if one.seen.worked:
            runs[_gist(one.seen)].add(one.run_id)
            shown[_gist(one.seen)].append(one.seen)
    enough = max(2, len({one.run_id for one in found}) / 5)
    believed = [
        gist
        for gist, each in shown.items()
        if len(runs[gist]) >= enough or any(seen.way is not Way.GUESSED for seen in each)
    ]
    # The program that failed takes along what it was told, such as which package to work in.
    programs = {one.seen.form.partition(" ")[0] for one in found}
    best = max(
        believed, key=lambda g: (g.partition(" ")[0] in programs, len(runs[g])), default=None
    )
    return min(shown[best], key=lambda seen: len(seen.worked or "")) if best else None


def _gist(seen: Observation) -> str:
    """Two runs did the same if they ran the same command, on whatever."""
    if seen.kind is CauseKind.NO_SUCH_PATH or not (step := _step(seen)):
        return seen.worked or ""
    route = re.findall(r"/([a-z_]+)(?=[/\s\"']|$)", step.text)[-2:] if step.form == "gh api" else []
    return " ".join([step.form, *route])


def _instruction(
    seen: Observation, names: list[str], worked: Observation | None, found: list[Observation]
) -> str | None:
    if seen.kind is CauseKind.NO_SUCH_PATH:
        return _for_a_path(names, worked, found)
    if seen.kind is CauseKind.WRONG_USAGE:
        return _for_usage(seen, names, worked, found)
    if seen.kind is CauseKind.NO_SUCH_PROGRAM and worked and worked.way is Way.INSTEAD:
        return _for_a_program(seen.name, worked)
    if not worked or not (command := _fit_to_quote(worked)):
        return None
    if worked.way is Way.FIRST:
        return _for_a_first_step(seen, command, command != worked.worked)
    match seen.kind:
        case CauseKind.NO_SUCH_SCRIPT:
            return _for_a_script(worked, command, names)
        case CauseKind.NO_SUCH_NAME:
            return f"Use `{command}`; there is no {_either(names)} {seen.detail}."
        case CauseKind.WRONG_COMMAND:
            job = min(jobs_of(seen.form), default="check")
            path = seen.name.removeprefix(seen.form).strip()
            return (
                f"To {job} `{path}`, run `{command}`; `{seen.form}` fails on it." if path else None
            )
        case _:
            return None


def _for_a_script(worked: Observation, command: str, names: list[str]) -> str:
    what, jobs = worked.detail.rpartition(" ")[2], jobs_of(worked.name)
    if (package := PACKAGE.search(command)) and len(jobs) == 1:
        lacks = f"that package has no `{worked.name}` {what}"
        return f"To {jobs.pop()} in `{package[1]}`, run `{command}`; {lacks}."
    return f"Run `{command}`; there is no {_either(names)} {what}."


def _for_a_program(name: str, worked: Observation) -> str | None:
    """Only the words that stand for the program, without what it was given that time."""
    step = _step(worked)
    failed = next((s for s in steps_of(worked.call or "") if name in s.words), None)
    if not step or not failed:
        return None
    given = failed.words[failed.words.index(name) + 1 :]
    runner = list(takewhile(lambda word: word not in given, step.words))
    if same := [place for place, word in enumerate(runner) if name in word]:
        runner = runner[: same[0] + 1]
    if not runner:
        return f"Run commands without `{name}`, which is not installed."
    is_plain = len(runner) <= 4 and not _OF_ONE_OCCASION.search(" ".join(runner))
    return f"Use `{' '.join(runner)}`; `{name}` is not on the PATH." if is_plain else None


def _for_a_first_step(seen: Observation, command: str, was_given_files: bool) -> str:
    match seen.kind:
        case CauseKind.FORMAT:
            takes_files = was_given_files or command.split()[-1].startswith("-")
            where = " on the files that you change" if takes_files else ""
            return f"Run `{command}`{where} before you lint or commit."
        case CauseKind.STALE_BUILD:
            return f"If an import from `{seen.name}` fails, run `{command}` to build it."
        case CauseKind.NO_SUCH_PROGRAM:
            return f"If `{seen.name}` is not found, run `{command}` first."
        case _:
            return f"In a fresh checkout, run `{command}` before `{seen.form}`."


def _for_a_path(
    names: list[str], worked: Observation | None, found: list[Observation]
) -> str | None:
    if folder := _missing_folder(names):
        homes = Counter(
            posixpath.dirname(s.worked) for s in found if s.worked and s.way is Way.INSTEAD
        )
        home = homes.most_common(1)[0][0] if homes else None
        return f"There is no `{folder}/`; look for those files in `{home}/`." if home else None
    if not worked or not (right := worked.worked) or is_outside(right):
        return None  # A path on one person's machine does not belong in a shared file.
    beside = posixpath.dirname(right)
    if len(names) > 1 and sum(map(bool, map(_HELPERS.search, names))) > len(names) / 2:
        return f"The shared helpers of `{beside}/` are in `{posixpath.basename(right)}`."
    wrong = [posixpath.basename(n) if posixpath.dirname(n) == beside else n for n in names]
    return f"Use `{right}`; there is no {_either(wrong[:3])}."


def _for_usage(
    seen: Observation, names: list[str], worked: Observation | None, found: list[Observation]
) -> str | None:
    step, forms = worked and _step(worked), list(dict.fromkeys(each.form for each in found))
    if seen.detail == "subcommand":
        parent = seen.form.partition(f" {seen.name}")[0]
        if step and step.program == seen.name:
            return f"Run `{seen.name}` without `{parent}`, which has no such subcommand."
        lacks = f"`{parent}` has no {_either(names)} subcommand"
        return f"Use `{step.form}`; {lacks}." if step else None
    if not names:
        return None
    lacks = f"There is no {_either(names)} {seen.detail or 'option'} for {_either(forms)}"
    failed = {flag for s in steps_of(worked.call or "") for flag in s.flags} if worked else set()
    added = step.flags - failed if step and seen.detail == "option" else set()
    if not step or len(added) != 1 or "=" in step.text:
        return None  # Merely dropping an option gives up on what it was for.
    return f"{lacks}; use `{step.form} {added.pop()}`."


def _fit_to_quote(worked: Observation) -> str | None:
    command = worked.worked or ""
    if worked.kind is CauseKind.FORMAT:  # The files that it was given were those of one change.
        command = " ".join(word for word in command.split() if not re.search(r"\w[./]\w", word))
    elif worked.kind is CauseKind.NO_SUCH_SCRIPT:
        command = re.sub(r"(?: \S+/\S+\.\w+)+$", " <file>", command)
    if len(command) <= _LONGEST_COMMAND and not _OF_ONE_OCCASION.search(command):
        return command
    return None


def _missing_folder(names: list[str]) -> str | None:
    return next((n for n in names if any(other.startswith(f"{n}/") for other in names)), None)


def _either(names: Sequence[str]) -> str:
    *most, last = [f"`{name}`" for name in names[:4]] or [""]
    return f"{', '.join(most)} or {last}" if most else last


def _step(seen: Observation) -> Step | None:
    return next(iter(steps_of(seen.worked or "")), None)


def _chances(
    found: Sequence[StoredObservation], kind: CauseKind, worked: Observation | None
) -> set[str]:
    """Return what a run must have used to meet it. Nothing, where any run might have."""
    if kind in _MET_ANYWHERE:
        return set()
    if kind is CauseKind.NO_SUCH_PATH:
        paths = {path for one in found for path in (one.seen.name, one.seen.worked) if path}
        return paths | {folder for path in paths if (folder := posixpath.dirname(path))}
    forms = {one.seen.form for one in found if one.seen.form}
    if kind is CauseKind.NO_SUCH_PROGRAM:
        forms |= {one.seen.name for one in found}
    if kind in (CauseKind.LINT_RULE, CauseKind.FORMAT, CauseKind.NO_SUCH_SCRIPT):
        forms |= {f"job {job}" for form in forms for job in jobs_of(form)}
    return forms.union([step.form] if worked and (step := _step(worked)) else [])
