"""Says why a call failed. Rules are asked first, and any other failure gets a fingerprint."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from signalbox.mining import fingerprints
from signalbox.mining.failures import Cause, FailedCall
from signalbox.mining.guards import Allowed, crash_cause, guard_cause
from signalbox.mining.paths import missing_path, path_cause, project_path, without_user
from signalbox.mining.rules import Rule, Rulebook, fields_of, filled
from signalbox.model.observation import CauseKind
from signalbox.shell.steps import Step, main_steps
from signalbox.transcripts.events import Call, CallStatus, ToolKind

_HIDES_THE_EXIT_CODE = re.compile(r"[|;`\n]")
_SIGNS_OF_TROUBLE = (
    *("rror", "ERR", "not found", "no matches", "nknown ", "o such ", "issing", "nrecogni"),
    *(" issues:", "Would reformat", "style issues", "Diff in", "not permitted", "denied"),
    *("FAIL", "fatal", "(fail)"),
)
# What these print is some file's text, which may quote any error.
_SHOWS_TEXT = re.compile(
    r"(?:cat|head|tail|sed|nl|awk|grep|rg|jq|less|strings|curl|ssh|tmux|echo|find)$"
    r"|git (?:log|show|diff|grep|blame)|gh (?:run|issue|pr view|pr diff|api|search)|\S+ .*\blogs?\b"
)
_SHELL_ITSELF = re.compile(r"^(?:\(eval\)|zsh|(?:/usr)?(?:/bin/)?bash):.*", re.MULTILINE)
_COMPLAINT_WITH_USAGE = re.compile(r"(?is)[\w-]+: [^\n]+\n(?:.*\n)?usage: ")
_LINES_OF_A_BARE_ERROR = 4
_CHECKS = (CauseKind.LINT_RULE, CauseKind.FORMAT)
# A test may print any other error on purpose.
_BELIEVED_OF_TESTS = (CauseKind.GUARD, CauseKind.TRAP, CauseKind.STALE_BUILD, *_CHECKS)
_ORDINARY = Cause(CauseKind.ORDINARY, "", "", "")


def may_have_failed(call: Call) -> bool:
    """Whether a call failed, or might have behind a pipe that hid its exit code."""
    if call.status is not CallStatus.SUCCEEDED:
        return call.status is CallStatus.FAILED
    is_hidden = call.kind is ToolKind.SHELL and _HIDES_THE_EXIT_CODE.search(call.target)
    return bool(is_hidden) and any(sign in call.output for sign in _SIGNS_OF_TROUBLE)


def causes_of(failure: FailedCall, rules: Rulebook, allowed: Allowed = set) -> list[Cause]:
    """Return the causes, which are none if the call did its job after all.

    `allowed` gives the forms of the commands that ran elsewhere in the same transcript.
    """
    if failure.call.kind is ToolKind.HOOK:
        return [crash_cause(failure)]
    is_hidden = failure.call.status is CallStatus.SUCCEEDED
    if is_hidden and any(map(_shows_text, main_steps(failure.command))) and not _is_usage(failure):
        failure = failure._replace(output="\n".join(_SHELL_ITSELF.findall(failure.output[:500])))
    failure = _without_ordinary_lines(failure, rules)
    if named := _named_causes(failure, rules, allowed):
        return named
    if is_hidden and not _is_unmistakable(failure):
        return []
    return fingerprints.general_causes(failure) or [_ORDINARY]


def _shows_text(step: Step) -> bool:
    return bool(_SHOWS_TEXT.match(step.form)) or "--help" in step.flags


def _is_usage(failure: FailedCall) -> bool:
    """Whether the whole output is a program's complaint about how it was called."""
    return len(failure.output) < 400 and bool(_COMPLAINT_WITH_USAGE.match(failure.output))


def _is_unmistakable(failure: FailedCall) -> bool:
    """Whether output shows a failure although the exit code does not."""
    is_an_error_in_code = fingerprints.is_about_code(failure) and "error" in failure.output.lower()
    is_bare = failure.output.count("\n") < _LINES_OF_A_BARE_ERROR
    return (
        (is_bare and failure.output.strip().lower().startswith(("error", "fatal", "(eval)", "zsh")))
        or fingerprints.is_a_test_report(failure)
        or bool(fingerprints.tagged_complaints(failure))
        or (is_an_error_in_code and not fingerprints.is_a_pass(failure))
    )


def _without_ordinary_lines(failure: FailedCall, rules: Rulebook) -> FailedCall:
    lowered, output = failure.output.lower(), failure.output
    for rule in rules.rules:
        if rule.kind is CauseKind.ORDINARY:
            for _, lines in rule.matches(failure, lowered):
                output = output.replace(lines, "", 1)
    return failure._replace(output=output.strip())


def _named_causes(failure: FailedCall, rules: Rulebook, allowed: Allowed) -> list[Cause]:
    """Return every check that rejected the work, or else the cause that the first rule names."""
    lowered, is_test = failure.output.lower(), fingerprints.is_a_test_report(failure)
    checks: dict[str, Cause] = {}
    for rule in rules.rules:
        is_check = rule.kind in _CHECKS
        if rule.kind is CauseKind.ORDINARY or (checks and not is_check):
            continue
        if is_test and rule.kind not in _BELIEVED_OF_TESTS and rule not in rules.own:
            continue
        for cause in _causes_by(rule, failure, lowered, allowed):
            if not is_check:
                return [cause]
            checks.setdefault(cause.identity, cause)
    if checks or is_test:
        return list(checks.values())
    return list(filter(None, [missing_path(failure)]))


def _causes_by(rule: Rule, failure: FailedCall, lowered: str, allowed: Allowed) -> Iterator[Cause]:
    for captured, line in rule.matches(failure, lowered):
        if rule.kind is CauseKind.GUARD:
            yield guard_cause(failure, captured.get("message", ""), line, allowed)._replace(
                rule=rule.id
            )
        elif rule.kind is CauseKind.NO_SUCH_PATH:
            cause = path_cause(failure, captured.get("name") or failure.call.target, line)
            yield cause._replace(rule=rule.id)
        elif (values := _values(rule, failure, captured, line)) is not None:
            yield _worded(rule, values, line)


def _values(
    rule: Rule, failure: FailedCall, captured: Mapping[str, str], line: str
) -> dict[str, str] | None:
    """Return what a wording may name. None if it is about a step that cannot be told."""
    name = captured.get("name", "")
    spellings = [name, f"--{name}", f"-{name}"] if name else []
    speaker = re.match(r"(?i)(?:usage: )?([\w-]+)", line)
    hints = [*spellings, speaker[1] if speaker else "", "lint" if rule.kind in _CHECKS else ""]
    step, form = failure.step(*hints), failure.form(*hints)
    if rule.kind is CauseKind.WRONG_USAGE:
        if not step:
            return None
        name = next((spelt for spelt in spellings if spelt in step.flags), name)
    elif rule.kind is CauseKind.STALE_BUILD:
        name = project_path(name, failure.call.folder, failure.root)
    elif rule.kind not in _CHECKS:
        name = fingerprints.without_random_parts(without_user(name))
    is_a_path = failure.call.kind in (ToolKind.READ, ToolKind.EDIT)
    target = (
        project_path(failure.call.target, failure.call.folder, failure.root) if is_a_path else ""
    )
    return defaultdict(
        str,
        captured,
        name=name,
        form=form,
        program=form.partition(" ")[0],
        tool=step.tool if step else failure.call.tool,
        parent=form.partition(f" {name}")[0] if name else form,
        target=target,
        called=failure.call.tool,
    )


def _worded(rule: Rule, values: Mapping[str, str], line: str) -> Cause:
    name = filled(rule.name, values).strip()
    identity = " ".join([rule.id, *(values[field] for field in sorted(set(fields_of(rule.says))))])
    wording, detail = filled(rule.says, values), filled(rule.detail, values)
    if rule.kind is CauseKind.LINT_RULE:  # Several tools and formats report the same lint rule.
        identity = f"lint {name}"
    elif rule.kind is CauseKind.NO_SUCH_SCRIPT:  # It is as missing whichever runner looks for it.
        identity = f"script {name}"
    family = filled(rule.family, values)
    return Cause(rule.kind, identity, wording, line, name, values["form"], detail, rule.id, family)
