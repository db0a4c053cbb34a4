"""What worked next. It must do the same job as what failed, or nothing is claimed."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from signalbox.mining.failures import Cause, FailedCall
from signalbox.mining.paths import paths_used
from signalbox.model.observation import CauseKind, Way
from signalbox.proposals.wording.ways_around import way_around
from signalbox.shell.jobs import (
    destroys_more,
    is_a_fixer,
    is_a_lookup,
    is_preparation,
    jobs_of,
    only_handles_files,
)
from signalbox.shell.steps import Step, main_steps
from signalbox.transcripts.events import Call, ToolKind

_SUGGESTED = re.compile(r"Did you mean (\S+)\?")
_REPOSITORY = re.compile(
    r'(?:--repo[ =]|-R |repos/)([\w.-]+/[\w.-]+)|owner: *\\?"([\w.-]+)\\?", *name: *\\?"([\w.-]+)'
)
_COMPLAINS = re.compile(r"(?i)\A\s*\Z|not found|no such|unknown|missing script|\berror\b|usage:")
_CALLS_TO_FIND_A_NEIGHBOUR = 5
_PREPARED = (CauseKind.FORMAT, CauseKind.STALE_BUILD)
_HOLDS_PACKAGES = ("packages", "apps", "crates", "services", "libs")
_IN_MANY_FOLDERS = frozenset(
    "index main mod lib __init__ readme skill package page route layout types utils config".split()
)


class Later(NamedTuple):
    """A call after the failure."""

    call: Call
    went_well: bool


class Recovery(NamedTuple):
    calls: int
    """How many calls after the failure the agent was back on its way."""
    worked: str | None = None
    way: Way | None = None


def recovery_from(failure: FailedCall, cause: Cause, later: Sequence[Later]) -> Recovery | None:
    if cause.kind is CauseKind.NO_SUCH_PATH:
        return _other_path(failure, cause.name, later)
    if cause.kind is CauseKind.GUARD:
        return None  # Whatever did the same job got around it.
    if cause.rule == "github-repository":
        return _right_repository(later)
    failed = failure.step(cause.name, cause.form.rpartition(" ")[2])
    if cause.kind is CauseKind.NO_SUCH_NAME and not failure.command:
        return _other_name(failure, cause.name, later)
    if failed is None:
        return _retried_tool(failure, later)
    before: list[Step] = []
    is_edited = False
    for calls, step, was_edited in _good_steps(later):
        is_edited |= was_edited
        if step.arguments == failed.arguments and step.words == failed.words:
            return _after_preparing(calls, cause, before, is_edited)
        if way := _stands_in(cause, failed, step, is_edited):
            return Recovery(
                calls, step.text, way if _is_proven(step, later[calls - 1]) else Way.GUESSED
            )
        before.append(step)
    return _after_preparing(0, cause, before, is_edited) if cause.kind in _PREPARED else None


def bypass_after(failure: FailedCall, cause: Cause, later: Sequence[Later]) -> str | None:
    """Return a later command that got around the check or the guard, if there is one."""
    if cause.kind is CauseKind.GUARD:
        denied = [s for s in main_steps(failure.command) if s.form in _denied_forms(cause)]
        again = (step for _, step, _ in _good_steps(later))
        return next((s.text for s in again if any(_is_in_disguise(d, s) for d in denied)), None)
    forms = {step.form for step in main_steps(failure.command) if not way_around(step.text)}
    tried = (step for _, step, _ in _good_steps(later) if step.form.removeprefix("sudo ") in forms)
    return next((step.text for step in tried if way_around(step.text)), None)


def _denied_forms(cause: Cause) -> set[str]:
    return {each.form for each in (cause, *cause.alternatives)}


def _is_in_disguise(denied: Step, step: Step) -> bool:
    """Whether it does the same under another spelling, as `git -C DIR merge` or `git rm` do."""
    if step.form == denied.form:
        return denied.text.startswith(denied.form) and not step.text.startswith(step.form)
    objects = {word for word in denied.arguments[1:] if word[:1] != "-"}
    return denied.program in step.form.split()[1:] and bool(objects & set(step.arguments))


def _good_steps(later: Sequence[Later]) -> Iterator[tuple[int, Step, bool]]:
    is_edited = False
    for calls, (call, went_well) in enumerate(later, 1):
        is_edited |= call.kind is ToolKind.EDIT
        if went_well and call.kind is ToolKind.SHELL:
            yield from ((calls, step, is_edited) for step in main_steps(call.target))


def _is_proven(step: Step, later: Later) -> bool:
    """By the exit code, or else by output that shows no error."""
    return step.sets_exit_code or not _COMPLAINS.search(later.call.output)


def _after_preparing(calls: int, cause: Cause, before: list[Step], is_edited: bool) -> Recovery:
    """The same command went well later. If a step made that so, it is the fix."""
    if cause.kind in (CauseKind.FORMAT, CauseKind.LINT_RULE):
        fitting = [step for step in before if is_a_fixer(step) and cause.kind is CauseKind.FORMAT]
    elif cause.kind is CauseKind.STALE_BUILD:
        fitting = [step for step in before if "build" in jobs_of(step.text)]
    else:
        fitting = [] if is_edited else [step for step in before if is_preparation(step)]
    safe = (step for step in fitting if not way_around(step.text) and not only_handles_files(step))
    first = next(safe, None)
    return Recovery(calls, first.text, Way.FIRST) if first else Recovery(calls)


def _stands_in(cause: Cause, failed: Step, step: Step, is_edited: bool) -> Way | None:
    is_looking = is_a_lookup(step) and not (is_a_lookup(failed) and step.program != "which")
    if is_looking or way_around(step.text) or destroys_more(step, than=failed):
        return None
    if only_handles_files(step) and step.program != failed.program:
        return None
    theirs = step.arguments
    match cause.kind:
        case CauseKind.NO_SUCH_SCRIPT | CauseKind.NO_SUCH_NAME:
            is_same_job = jobs_of(cause.name) & jobs_of(step.form) or _alike(cause.name, theirs)
            return Way.INSTEAD if is_same_job and not is_preparation(step, "build") else None
        case CauseKind.NO_SUCH_PROGRAM:
            return None if is_preparation(step) else _other_program(cause.name, failed, step)
        case CauseKind.WRONG_USAGE if cause.detail == "subcommand":
            is_kin = step.program == failed.program and cause.name not in theirs
            # A wrapper does not know the program, which then runs by itself.
            if (is_kin and _alike(cause.name, theirs)) or step.program == cause.name:
                return Way.INSTEAD
            return Way.GUESSED if is_kin else None
        case CauseKind.WRONG_USAGE:
            return (
                Way.INSTEAD if step.form == failed.form and cause.name not in step.flags else None
            )
        case CauseKind.WRONG_ROUTE:
            nouns = set(cause.name.split("/"))
            is_same = step.form == failed.form and nouns <= set(re.split(r"\W", step.text))
            return Way.GUESSED if is_same and _writes(step) == _writes(failed) else None
        case CauseKind.BROKEN_CODE | CauseKind.OTHER | CauseKind.BLOCKED | CauseKind.TRAP:
            return Way.GUESSED if not is_edited and _is_a_variant(failed, step) else None
        case _:
            return None


def _other_program(missing: str, failed: Step, step: Step) -> Way | None:
    theirs, ours = step.arguments, failed.arguments
    rest = ours[ours.index(missing) + 1 :] if missing in ours else []
    is_unwrapped = len(theirs) > 1 and rest[-len(theirs) :] == theirs
    has_same_arguments = bool(rest) and theirs[-len(rest) :] == rest
    # Any two programs may be run on one file.
    is_telling = has_same_arguments and len(rest) > 1
    if is_unwrapped or is_telling or _alike(missing, theirs[:4]):
        return Way.INSTEAD
    return Way.GUESSED if has_same_arguments else None


def _is_a_variant(failed: Step, step: Step) -> bool:
    """The same program, put to the same things in another way."""
    objects = {word for word in failed.arguments[len(failed.form.split()) :] if word[:1] != "-"}
    return step.program == failed.program and bool(objects) and objects <= set(step.arguments)


def _writes(step: Step) -> bool:
    return bool(step.flags & {"-f", "-F", "--field", "--raw-field", "-X", "--method", "--input"})


def _alike(name: str, words: Sequence[str]) -> bool:
    parts = (part for word in words if len(word) < 80 for part in {word, *re.split("[/:]", word)})
    return bool(get_close_matches(name, list(parts), n=1, cutoff=0.8))


def _other_name(failure: FailedCall, name: str, later: Sequence[Later]) -> Recovery | None:
    """A skill or subagent under its right name, or the plain command that it was to run."""
    for calls, (call, went_well) in enumerate(later, 1):
        if went_well and call.tool == failure.call.tool:
            for word in re.findall(r"(?:skill|command|subagent_type): ([\w:-]+)", call.target):
                return Recovery(calls, word, Way.INSTEAD if _alike(name, [word]) else Way.GUESSED)
    plain = ((calls, step) for calls, step, _ in _good_steps(later) if name in step.form.split())
    return next((Recovery(calls, step.form, Way.INSTEAD) for calls, step in plain), None)


def _right_repository(later: Sequence[Later]) -> Recovery | None:
    for calls, (call, went_well) in enumerate(later, 1):
        if went_well and "gh " in call.target and (named := _REPOSITORY.search(call.target)):
            return Recovery(calls, "/".join(filter(None, named.groups())), Way.GUESSED)
    return None


def _retried_tool(failure: FailedCall, later: Sequence[Later]) -> Recovery | None:
    for calls, (call, went_well) in enumerate(later, 1):
        is_same = call.target == failure.call.target or call.kind is ToolKind.OTHER
        if went_well and call.tool == failure.call.tool and is_same:
            return Recovery(calls)
    return None


def _other_path(failure: FailedCall, missing: str, later: Sequence[Later]) -> Recovery | None:
    folder, name = posixpath.split(missing)
    stem, suffix = posixpath.splitext(name)
    hint = _SUGGESTED.search(failure.output)
    suggested = hint and posixpath.join(folder, posixpath.basename(hint[1]))
    neighbour = None
    for calls, (call, went_well) in enumerate(later, 1):
        for path in paths_used(call, failure.root) if went_well else ():
            its_folder, its_name = posixpath.split(path)
            its_stem, its_suffix = posixpath.splitext(its_name)
            if path == missing:
                return Recovery(calls)  # The agent made it.
            is_moved = its_name == name and (bool(suffix) or its_folder != folder)
            is_retyped = bool(suffix) and (its_folder, its_stem) == (folder, stem)
            if path == suggested or is_moved or is_retyped:
                # Each package of a repository may have a file of that name.
                is_twin = is_moved and _are_in_sibling_packages(missing, path)
                is_sure = path == suggested or not (is_twin or stem.lower() in _IN_MANY_FOLDERS)
                return Recovery(calls, path, Way.INSTEAD if is_sure else Way.GUESSED)
            is_beside = (its_folder, its_suffix) == (folder, suffix) and bool(suffix)
            if is_beside and not neighbour and calls <= _CALLS_TO_FIND_A_NEIGHBOUR:
                neighbour = Recovery(calls, path, Way.GUESSED)
    return neighbour


def _are_in_sibling_packages(one: str, other: str) -> bool:
    """Such as `packages/api/x.ts` and `packages/web/x.ts`."""
    ours, theirs = one.split("/"), other.split("/")
    return ours[0] == theirs[0] and ours[0] in _HOLDS_PACKAGES and ours[1:2] != theirs[1:2]
