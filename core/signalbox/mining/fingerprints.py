"""The fingerprint that any failure gets, whatever printed it: a telling line, less what varies.

Nothing here knows a particular tool. An output often has several such lines, so each is offered,
and `grouping` later takes the one that most transcripts share.
"""

import re

from signalbox.mining.failures import Cause, FailedCall
from signalbox.mining.paths import project_path, without_user
from signalbox.model.observation import CauseKind
from signalbox.shell.steps import main_steps, steps_of
from signalbox.transcripts.events import ToolKind

_MOST_READINGS = 4
_LONGEST_WORDING = 160
_SHORT_OUTPUT = 3
_DISTINCTIVE_WORDS = 3

_ERROR_WORD = re.compile(
    r"(?i)(?:error|exception)\b|\b(?:fatal|fail(?:ed|s|ure)?|cannot|can't|could not|couldn't|unable"
    r"|invalid|denied|refused|rejected|not (?:found|allowed|supported|trusted|set|defined|running"
    r"|installed|configured|permitted|available|recogni[sz]ed)|missing|required|requires|must"
    r"|unknown|unsupported|unrecogni[sz]ed|deprecated|timed out|exceed(?:s|ed)|forbidden|expired"
    r"|unauthori[sz]ed|blocked|no such|no match(?:es)?|does not|doesn't|already|ignored)\b|ERR_"
)
# A line that opens like this is the program's own verdict, and not some text that it printed.
_VERDICT = re.compile(
    r"(?i)\W{0,4}(?:\w*(?:error|exception)|fatal|panic|E\s\s|ERR_|npm error|caused by)\b"
    r"|(?-i:[a-z(/][\w./()-]{0,40}):(?:\d+:| line \d+:)? \S"
)
# These say only that something failed, sum up, give directions, or quote code.
_SAYS_NOTHING = re.compile(
    r"(?i)exit(?:ed)? (?:with )?(?:error )?(?:code|status)|exited \(\d+\)|non-zero exit|--help"
    r"|\*\*\* \["
    r"|\b(?:task|script|command|build|hook|step|job|recipe|setup|checks?)\b.{0,30}\bfail(?:ed|ure)"
    r"(?: in \S+| with an exception)?\W*(?:code \d+\W*)?$|\b\d+ (?:errors?|problems?|issues?|fail)"
    r"|^(?:[>$#+*|│-] |at |//|\d+ *[|│]|note:|help:|usage:|-{1,2}[a-z])|[{(;,]$|(?<!:) := |\t.*\t"
    r"|^\W*(?:STARTED|SKIPPED|COMPLETED|INFO|DEBUG|PASS|ok|✓|✔)\b"
)
_PLAIN_WORDS = frozenset(
    """
    error errors err fatal fail failed fails failure failures exception occurred unexpected some the
    an and to of in on at be is are was were with while for not test tests suite run running check
    checks expected expect received actual got want equal assert assertion assertionerror true false
    null undefined none tobe toequal traceback trace too many emitted code npm above see details
    all any every something went wrong
    """.split()
)
_TEST_REPORT = re.compile(
    r"(?im)\b[1-9]\d* (?:failed|failing|fail|failures?)\b|AssertionError|^not ok \d|^Failures:$"
    r"|^(?!BUILD )(?:\S+ )?\s*(?:--- )?(?-i:FAIL(?:ED)?)\b(?!.*(?:setup|build) failed|$)"
    r"|test result: FAILED|Failures: [1-9]|Failed: +[1-9]"
)
_TESTS_PASSED = re.compile(r"\b(?:[1-9]\d* pass(?:ed|ing)?|0 fail(?:ed|ures)?)\b")
_FAILING_TEST = re.compile(r"\W*(?:FAIL(?:ED)?|Failed|ERROR|not ok \d+|fail\)|[●✗✕×✘])\W+\S")
_EXCEPTION = re.compile(r"(?:\w*(?:Error|Exception)|\berror|\bpanic)\b(?: ?\[?\w+\]?)?: ")
_LOCATION = re.compile(r"\.\w{1,6}(?::\d+(?::\d+)?:? |\(\d+,\d+\): )")
_STACK = re.compile(r"(?m)^Traceback \(most recent|^\s+at .{1,300}:\d+|^\s*--> \S+:\d+|^panic: ")
# Linters end a complaint with the name of their rule.
_TAGGED = re.compile(r"(?m)^.*\.\w{1,6}:\d+(?::\d+)?:? (?P<message>.+) \((?P<tag>[a-z][\w:-]+)\)$")
_COMPILER_TAGS = ("typecheck", "compile")
_INLINE_SCRIPT = re.compile(
    r'File "<(?:string|stdin)>"|\[eval\]|\[stdin\]|^jq: error', re.MULTILINE
)
# In these, the name is the problem. In others, a name that the call supplied is one of many.
_ABOUT_A_NAME = re.compile(
    r"(?i)not found|no such|missing|unknown|unrecogni|invalid (?:option|choice)|not exist|not set"
    r"|no \w+ named|did not match|not defined|not recogni|not installed"
)
_STOPPED_FROM_OUTSIDE = re.compile(r"(?i)hook|denied|blocked|permission|not allowed|read-only")
# A non-zero exit is how these say "no", and their output is some file's text.
_ASKS = frozenset(
    "grep rg ag find ls cat head tail sed diff cmp test which type command pgrep pkill kill lsof ps"
    " wc nl".split()
)

_PREFIX = re.compile(r"^(?:\[[\w:. -]{1,30}\] |[@\w/-]+:[\w:-]+: |[\d/T:.Z-]{8,} +|E {2,})+")
_RANDOM = re.compile(
    r"(?<![a-zA-Z\d])(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4,}"
    r"|(?![A-Z]{1,5}\d{1,5}\b|[a-zA-Z]+\d{1,3}\b)(?=[a-zA-Z]*\d)(?=\d*[a-zA-Z])[a-zA-Z\d]{5,})"
    r"(?![a-zA-Z\d])"
)
_NUMBERED_HOST = re.compile(r"(?<![\w.-])(?=[\w-]*\d)(?=[\w-]*[a-z])[\w-]{4,}(?=(?:\.[a-z-]+){2,})")
_VARIABLE = [
    (re.compile(r"\w+://(?:[^\s/]*@)?([\w.-]+)[^\s'\"`)]*"), r"\1"),
    (re.compile(r"(?<![\w.])(?:~|[A-Za-z]:)?[/\\](?:[^\s/\\'\"`]+[/\\])+"), "…/"),
    (re.compile(r"(?<=\w)(?::\d+(?::\d+)?(?=:? )|\(\d+,\d+\))| ?[(\[]?\d[\d.]* ?m?s[)\]]?$"), ""),
    (_NUMBERED_HOST, "…"),
    (re.compile(r"(?<![\w.-])(?![45]\d\d\b(?! ?m?s\b|[.,]\d))\d+(?:[.:,-]\d+)*(?![a-z]*\d)"), "N"),
    (_RANDOM, "…"),
    (re.compile(r"\s+"), " "),
]
_QUOTED = re.compile(r"(?<!\w)['\"`‘][^'\"`’]{1,200}['\"`’]")
_NAME = re.compile(rf"{_QUOTED.pattern}|\S*[/…*]\S*")


def general_causes(failure: FailedCall) -> list[Cause]:
    """Return what the output itself says is wrong, which is nothing if it only says "no"."""
    if failure.call.kind is ToolKind.EDIT and not _STOPPED_FROM_OUTSIDE.search(failure.output):
        return []  # The edit did not fit the file. Its tool says so, and the agent tries again.
    if tagged := tagged_complaints(failure):
        return tagged
    if _INLINE_SCRIPT.search(failure.output):
        return []  # The script was written for this one call.
    kind = CauseKind.BROKEN_CODE if is_about_code(failure) else CauseKind.OTHER
    readings = {
        c.identity: c for line in _telling_lines(failure) for c in [_read(failure, kind, line)]
    }
    if not readings:
        return []
    first, *others = readings.values()
    return [first._replace(alternatives=tuple(others))]


def tagged_complaints(failure: FailedCall) -> list[Cause]:
    """Return a cause for each lint rule that complaints name, as in `a.go:1:2: text (rule)`."""
    found = _TAGGED.finditer(failure.output) if failure.command and ")" in failure.output else ()
    lines = {match["tag"]: match[0] for match in found if match["tag"] not in _COMPILER_TAGS}
    return [lint_cause(tag, line, failure.form("lint")) for tag, line in lines.items()]


def lint_cause(name: str, line: str, form: str) -> Cause:
    wording = f"The lint rule `{name}` keeps rejecting work"
    return Cause(CauseKind.LINT_RULE, f"lint {name}", wording, line, name, form)


def is_a_test_report(failure: FailedCall) -> bool:
    return bool(_TEST_REPORT.search(failure.output))


def is_a_pass(failure: FailedCall) -> bool:
    """Whether tests ran and none failed, whatever errors they logged on the way."""
    return bool(_TESTS_PASSED.search(failure.output)) and not is_a_test_report(failure)


def is_about_code(failure: FailedCall) -> bool:
    """Whether a test, a compiler or a crashing program speaks of the project's code."""
    output = failure.output
    is_located = failure.command and (_LOCATION.search(output) or _STACK.search(output))
    return bool(is_located) or is_a_test_report(failure)


def generalised(line: str, root: str = "") -> str:
    """Return a line without what differs each time: folders, ids, numbers and durations."""
    line = _PREFIX.sub("", line.replace(f"{root}/", "") if len(root) > 1 else line)
    for pattern, replacement in _VARIABLE:
        line = pattern.sub(replacement, line)
    return without_user(line).strip()[:_LONGEST_WORDING]


def without_random_parts(name: str) -> str:
    """Return a name such as `tmp_8f3k2a` or `pr-41.preview.example.com` with that part blanked."""
    return _RANDOM.sub("…", _NUMBERED_HOST.sub("…", name))


def _telling_lines(failure: FailedCall) -> list[str]:
    """Return the lines that could name the cause, the likeliest first."""
    lines = [
        bare for line in failure.output.splitlines() if (bare := _PREFIX.sub("", line.strip()))
    ]
    steps = main_steps(failure.command)
    if is_a_test_report(failure):  # A test may print any error on purpose.
        raised = [line for line in lines if _EXCEPTION.search(line)]
        offered = [*raised[:2], *filter(_FAILING_TEST.match, lines)]
    elif steps and not failure.is_refused and all(step.program in _ASKS for step in steps):
        speakers = (*(f"{step.program}: " for step in steps), "(eval):", "zsh:", "bash:", "/bin/")
        offered = [line for line in lines if line.startswith(speakers)]
    else:
        offered = [line for line in lines if _ERROR_WORD.search(line) or _LOCATION.search(line)]
        offered.sort(key=lambda line: not _VERDICT.match(line))
        if not failure.command:
            offered = [*lines[:1], *offered[:1]]
        elif len(lines) <= _SHORT_OUTPUT:
            offered += [line for line in lines if _VERDICT.match(line) and len(line.split()) > 3]
            offered += [line for line in lines[-1:] if not offered and len(line.split()) > 3]
    given = set(_words(" ".join(step.form for step in steps)))
    telling = (line for line in dict.fromkeys(offered[:50]) if _tells(line, given))
    return list(telling)[:_MOST_READINGS]


def _tells(line: str, given: set[str]) -> bool:
    if _SAYS_NOTHING.search(line):
        return False
    if _FAILING_TEST.match(line):  # It must name a test, and not only a file or a package.
        return bool(set(_words(re.sub(r"\S*/[\w./-]*", "", line))) - _PLAIN_WORDS - given)
    return bool(set(_words(_NAME.sub("", line))) - _PLAIN_WORDS - given)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d]{2,}", text.lower())


def _read(failure: FailedCall, kind: CauseKind, line: str) -> Cause:
    said, is_about_a_name = generalised(line, failure.root), bool(_ABOUT_A_NAME.search(line))
    if kind is CauseKind.OTHER and not is_about_a_name:
        said = _without_given_names(said, failure)
    speaker = re.match(r"\W*([\w-]+)", line)
    named = (word.strip("'\"`.,:") for word in line.split()[-1:] if is_about_a_name)
    form = failure.form(speaker[1] if speaker else "", *named)
    who = form.partition(" ")[0] if len(main_steps(failure.command)) > 1 else form
    if failure.call.kind is ToolKind.READ and is_about_a_name and "/" not in said:
        said += f" ({project_path(failure.call.target, failure.call.folder, failure.root)})"
    # Which step of a command spoke is a guess, so a line that is long enough stands by itself.
    is_distinctive = failure.command and len(_words(said)) >= _DISTINCTIVE_WORDS
    identity = said if is_distinctive else f"{form.partition(' ')[0]}: {said}"
    wide = _NAME.sub("…", said)
    is_widened = kind is CauseKind.OTHER and not re.search(r"(?i)file|path|directory|module", said)
    family = f"`{form.partition(' ')[0]}` fails: {wide}" if is_widened and wide != said else ""
    return Cause(kind, f"line {identity}", f"`{who}` fails: {said}", line, "", form, family=family)


def _without_given_names(said: str, failure: FailedCall) -> str:
    """Blank the names that the call itself supplied. One that the program chose matters."""
    given = f"{failure.call.target} {generalised(failure.call.target[:_LONGEST_WORDING])}"
    steps = steps_of(failure.command)
    objects = {
        w for step in steps for w in step.arguments[len(step.form.split()) :] if w[:1] != "-"
    }

    def blanked(name: re.Match[str]) -> str:
        bare = name[0].strip("'\"`‘’.,:;()")
        return "…" if bare and (bare in given or "*" in bare or "…/" in bare) else name[0]

    words = _NAME.sub(blanked, said).split(" ")
    return " ".join("…" if w in objects and not w.isalpha() else w for w in words)
