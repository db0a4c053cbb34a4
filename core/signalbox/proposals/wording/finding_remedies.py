"""The sentence for each kind of finding: when this, do that."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from signalbox.model.observation import CauseKind, Observation, Way, is_outside
from signalbox.shell.jobs import jobs_of
from signalbox.shell.steps import PACKAGE, Step, steps_of

_LONGEST_COMMAND = 120
_HELPERS = re.compile(r"(?:helper|util|common|fixture|support)[^/]*$")
# A number, a hash or a quoted text ties a command to the one time that it ran.
_OF_ONE_OCCASION = re.compile(r"\b\d{2,}\b|\b(?=[a-f]*\d)[0-9a-f]{7,}\b|[\"'`…\n]|\[secret\]|/tmp/")
_LONGEST_LINE = re.compile(r"\(\d+ > (\d+)|Maximum allowed is (\d+)|longer than (\d+) characters")
DRIFT_TIP = (
    "The shell stays where `cd` left it. To work in a subfolder, use a subshell: "
    "`(cd DIR && COMMAND)`."
)
_TAKE_A_BARE_TARGET = ("make", "just", "task")


def from_the_evidence(
    seen: Observation, names: list[str], worked: Observation | None, found: list[Observation]
) -> str | None:
    """Return the instruction for a typical finding, its group's names and what most runs did."""
    if seen.kind is CauseKind.NO_SUCH_PATH:
        return _for_a_path(names, worked, found)
    if seen.kind is CauseKind.WRONG_USAGE:
        return _for_usage(seen, names, worked, found)
    if seen.kind is CauseKind.NO_SUCH_PROGRAM and worked and worked.way is Way.INSTEAD:
        return _for_a_program(seen.name, worked)
    if not worked or not (command := fit_to_quote(worked)):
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


def for_a_lint_rule(seen: Observation, advice: str | None) -> str | None:
    """Return the instruction for a lint rule, given the advice that a rule file has for it."""
    if seen.kind is not CauseKind.LINT_RULE:
        return None
    if "line" in seen.detail.lower() and (limit := _LONGEST_LINE.search(seen.detail)):
        advice = f"Keep lines within {limit[limit.lastindex or 0]} characters"
    return advice and f"{advice} (lint rule `{seen.name}`)."


def for_a_script_at_the_top(runner: str, name: str) -> str:
    command = f"{runner} {name}" if runner in _TAKE_A_BARE_TARGET else f"{runner} run {name}"
    return f"Run `{command}` from the repository root; not every package has that script."


def _for_a_script(worked: Observation, command: str, names: list[str]) -> str:
    what, jobs = worked.detail.rpartition(" ")[2], jobs_of(worked.name)
    if (package := PACKAGE.search(command)) and len(jobs) == 1:
        lacks = f"that package has no `{worked.name}` {what}"
        return f"To {jobs.pop()} in `{package[1]}`, run `{command}`; {lacks}."
    return f"Run `{command}`; there is no {_either(names)} {what}."


def _for_a_program(name: str, worked: Observation) -> str | None:
    """Only the words that stand for the program, without what it was given that time."""
    step = step_that_worked(worked)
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
    if folder := missing_folder(names):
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
    step = worked and step_that_worked(worked)
    forms = list(dict.fromkeys(each.form for each in found))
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


def fit_to_quote(worked: Observation) -> str | None:
    """Return the command that worked, unless it would work only that once."""
    command = worked.worked or ""
    if worked.kind is CauseKind.FORMAT:  # The files that it was given were those of one change.
        command = " ".join(word for word in command.split() if not re.search(r"\w[./]\w", word))
    elif worked.kind is CauseKind.NO_SUCH_SCRIPT:
        command = re.sub(r"(?: \S+/\S+\.\w+)+$", " <file>", command)
    if len(command) <= _LONGEST_COMMAND and not _OF_ONE_OCCASION.search(command):
        return command
    return None


def missing_folder(names: list[str]) -> str | None:
    """Return the missing path in which others of them would lie."""
    return next((n for n in names if any(other.startswith(f"{n}/") for other in names)), None)


def _either(names: Sequence[str]) -> str:
    *most, last = [f"`{name}`" for name in names[:4]] or [""]
    return f"{', '.join(most)} or {last}" if most else last


def step_that_worked(seen: Observation) -> Step | None:
    return next(iter(steps_of(seen.worked or "")), None)
