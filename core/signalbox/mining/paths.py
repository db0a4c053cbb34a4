"""Paths as the repository knows them, and the cause of a failure to find one."""

import posixpath
import re
from functools import lru_cache

from signalbox.mining.failures import Cause, FailedCall
from signalbox.model.observation import CauseKind, is_outside
from signalbox.shell.steps import steps_of
from signalbox.transcripts.events import Call, ToolKind

DRIFT = "shell-drift"
"""The identity of failing because an earlier `cd` left the shell in a subfolder."""

_PATH = r"[\"'`‘]?(?P<path>(?:[A-Za-z]:(?=[\\/]))?[^\s\"'`‘’:]{1,300})[\"'`’]?"
# The system's own words, which most programs pass on. A tool's own wording is a rule.
_MISSING = [
    re.compile(rf"(?i)no such file or directory(?::|, \w+) {_PATH}"),
    re.compile(rf"(?i)(?<![^\s:]){_PATH}: (?:\[Errno 2\] )?No such file or directory"),
]
_MISSING_TARGET = re.compile(r"(?i)\A.{0,30}\b(?:not exist|not found|no such file)")
_ASKS_OUTSIDE = re.compile(r"(?:ls|stat): (?:cannot \w+ )?\W?[/~]")
_SCRATCH = re.compile(r"/(?:private/)?(?:tmp|var/folders)/|.*(?:[*$]|/Temp/)|\.$")
_LOOKS_LIKE_A_PATH = re.compile(r"[\w.~/@$-]*(?:/[\w.@-]+|\w\.[a-zA-Z]\w{0,5})/?")
_USER_FOLDER = re.compile(
    r"(?:\b[A-Za-z]:|/[a-z](?=/U))?[/\\](?:home|Users)[/\\][^/\\\s]+|^/root(?=/)"
)
_WORKTREE = re.compile(r"^.*?(?:^|/)[\w.-]*worktrees/[^/]+(?:/|$)")
_DRIVE = re.compile(r"^([A-Za-z]):(?=/)|^/([a-z])(?=/)")


def missing_path(failure: FailedCall) -> Cause | None:
    """Return the cause if the system, or a tool that opens files, says that a path is missing."""
    if failure.call.kind is ToolKind.READ and _MISSING_TARGET.match(failure.output):
        return path_cause(failure, failure.call.target, failure.output.partition("\n")[0])
    if "uch file" not in failure.output or "spawn" in failure.output:
        return None
    match = next(filter(None, (pattern.search(failure.output) for pattern in _MISSING)), None)
    return match and path_cause(failure, match["path"], failure.line_of(match))


def path_cause(failure: FailedCall, written: str, line: str) -> Cause:
    """Return the cause of a failure to find the path that was written."""
    form = failure.form(written)
    if _has_drifted(failure, written):
        return drift_cause(line, form)
    path = project_path(written, folder_after_cd(failure.call, written), failure.root)
    # Outside the repository, `ls` only asks whether something is there.
    is_a_question = _ASKS_OUTSIDE.match(line) and (not failure.root or failure.root not in line)
    if _SCRATCH.match(path) or is_a_question:
        return Cause(CauseKind.ORDINARY, "", "", line)
    return Cause(CauseKind.NO_SUCH_PATH, f"path {path}", f"There is no `{path}`", line, path, form)


def drift_cause(line: str, form: str) -> Cause:
    wording = "After a `cd`, the shell stays there and paths from the root fail"
    return Cause(CauseKind.TRAP, DRIFT, wording, line, form=form)


def paths_used(call: Call, root: str) -> list[str]:
    if call.kind in (ToolKind.READ, ToolKind.EDIT):
        return [project_path(call.target, call.folder, root)] if call.target else []
    steps = steps_of(call.target) if call.kind is ToolKind.SHELL else ()
    words = (word for step in steps if step.program != "cd" for word in step.arguments)
    named = (word for word in words if len(word) < 300 and _LOOKS_LIKE_A_PATH.fullmatch(word))
    return [project_path(word, folder_after_cd(call, word), root) for word in named]


@lru_cache(maxsize=4096)
def project_path(path: str, folder: str, root: str) -> str:
    """Return the path from the repository's top, which is the same in every clone and worktree.

    One that lies outside stays whole, but keeps no user's name.
    """
    path, folder, root = map(_with_slashes, (path, folder or root, root))
    is_anchored = path.startswith(("/", "~", "$")) or path[1:2] == ":"
    whole = posixpath.normpath(path if is_anchored else posixpath.join(folder, path))
    if root and f"{whole}/".startswith(f"{root.rstrip('/')}/"):
        whole = whole[len(root.rstrip("/")) + 1 :]
    elif not is_anchored and not path.startswith(".."):
        whole = posixpath.normpath(path)  # The command ran in another checkout.
    return without_user(_WORKTREE.sub("", whole) if "worktrees/" in whole else whole) or "."


def folder_after_cd(call: Call, path: str = "") -> str:
    """Return where a call works, given a `cd` at its start to anywhere but this path."""
    steps = steps_of(call.target) if call.kind is ToolKind.SHELL else ()
    if not steps or steps[0].program != "cd" or (to := steps[0].arguments[-1]) in (path, "cd"):
        return call.folder
    return to if is_outside(to) and not to.startswith("..") else f"{call.folder or '.'}/{to}"


def without_user(text: str) -> str:
    return _USER_FOLDER.sub("~", text)


def user_of(folder: str) -> str:
    """Return the home folder in which a folder lies, or nothing."""
    home = _USER_FOLDER.search(folder)
    return _with_slashes(home[0]) if home else ""


def _with_slashes(path: str) -> str:
    r"""Return `c:\work`, `C:/work` and Git Bash's `/c/work` in one spelling."""
    return _DRIVE.sub(lambda drive: f"{(drive[1] or drive[2]).upper()}:", path.replace("\\", "/"))


def _has_drifted(failure: FailedCall, written: str) -> bool:
    """Whether the shell has moved down, and the path starts by naming where it now stands."""
    folder, start = _with_slashes(failure.call.folder), _with_slashes(failure.start)
    if not failure.command or not start or not folder.startswith(f"{start}/"):
        return False
    here = project_path(folder, start, start)
    relative = _with_slashes(written).removeprefix(f"{folder}/").removeprefix("./")
    return here != "." and relative.split("/")[0] in here.split("/")
