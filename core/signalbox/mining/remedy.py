"""Adds up a group's findings: what worked, whose problem it is, and which runs could hit it."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from signalbox.mining.paths import DRIFT
from signalbox.mining.rules import Rule, Rulebook, fields_of, filled
from signalbox.mining.stored_text import fingerprint_of
from signalbox.model.observation import (
    CauseKind,
    Observation,
    Remedy,
    StoredObservation,
    Way,
    is_outside,
    mark_of,
)
from signalbox.proposals.wording.finding_remedies import (
    DRIFT_TIP,
    fit_to_quote,
    for_a_lint_rule,
    from_the_evidence,
    missing_folder,
    step_that_worked,
)
from signalbox.shell.jobs import jobs_of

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
        "worked": fit_to_quote(worked) if worked else None,
    }
    instruction = from_the_evidence(seen, names, worked, [one.seen for one in found])
    written = _if_known(rule.remedy if rule else None, values)
    # A team's own words outrank ours. So do a rule's, where ours would only guess at the occasion.
    is_better_written = rule in rules.own or seen.kind in (CauseKind.TRAP, CauseKind.BLOCKED)
    is_wrong = seen.kind.is_absence or seen.kind is CauseKind.WRONG_USAGE
    is_drift = seen.fingerprint == fingerprint_of(DRIFT)
    return Remedy(
        name=missing_folder(names) or seen.name or None,
        name_is_wrong=is_wrong and bool(seen.name),
        worked=worked and worked.worked,
        instruction=(written if is_better_written else None)
        or instruction
        or written
        or for_a_lint_rule(seen, rules.advice_on(seen.name)),
        tip=DRIFT_TIP if is_drift else _if_known(rule.tip if rule else None, values),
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
    if seen.kind is CauseKind.NO_SUCH_PATH or not (step := step_that_worked(seen)):
        return seen.worked or ""
    route = re.findall(r"/([a-z_]+)(?=[/\s\"']|$)", step.text)[-2:] if step.form == "gh api" else []
    return " ".join([step.form, *route])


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
    return forms.union([step.form] if worked and (step := step_that_worked(worked)) else [])
