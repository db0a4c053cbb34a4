"""Corrects a line of the instructions that names a file or a script which is not there."""

import posixpath
import re
from itertools import takewhile
from typing import NamedTuple

from signalbox.errors import InvalidInputError
from signalbox.model.draft import FileLine, Replacement
from signalbox.model.observation import CauseKind, Way, is_outside
from signalbox.proposals.drafting.look import Look
from signalbox.proposals.files import rewrite_rules
from signalbox.proposals.files.instruction_files import text_of
from signalbox.proposals.files.outline import split_lines
from signalbox.proposals.wording.safe_text import Sanitise
from signalbox.repository.manifests import is_ignored, scripts_of

_RUNS_ONE_SCRIPT = re.compile(r"(?P<runner>\w+) (?:run )?(?P<name>\w[\w:-]*)")


class Correction(NamedTuple):
    wrong: str
    right: str
    replacements: tuple[Replacement, ...]


def correction_for(look: Look, sanitise: Sanitise) -> Correction | None:
    """Return the edit, if the repository itself shows that one name is all that is wrong."""
    if look.remedy.way is not Way.INSTEAD or not look.instruction:
        return None
    if not (lines := look.recommending_what_failed) or look.forbidding:
        return None
    if not (names := _moved_file(look, lines) or _renamed_script(look, lines)):
        return None
    wrong, right = names
    texts = {path: text_of(look.tree, path) for path in look.loaded}
    replacements = tuple(r for x in lines for r in _replacements(x, texts[x.path], wrong, right))
    stale = _whole(wrong)
    mentions = [x for text in texts.values() for x in split_lines(text) if stale.search(x)]
    if not replacements or len(replacements) < len(mentions):
        return None  # Half a correction would leave the instructions at odds with themselves.
    grounds = rewrite_rules.Grounds(f"{wrong} {look.instruction.sentence}", withheld="")
    try:
        rewrite_rules.check(replacements, {p: texts[p] for p in look.editable}, grounds, sanitise)
    except InvalidInputError:
        return None
    return Correction(wrong, right, replacements)


def _moved_file(look: Look, lines: list[FileLine]) -> tuple[str, str] | None:
    """Return both paths of a file that has another folder or extension than the lines give."""
    tree, wrong, right = look.tree, look.remedy.name or "", look.remedy.worked or ""
    if look.remedy.kind is not CauseKind.NO_SUCH_PATH or is_outside(wrong) or is_outside(right):
        return None
    stem, extension = posixpath.splitext(wrong)
    is_respelt = bool(extension) and stem == posixpath.splitext(right)[0]
    is_moved = posixpath.basename(wrong) == posixpath.basename(right)
    # A package's own instructions give paths from its folder, and an ignored file is made locally.
    meant = [wrong, *(posixpath.join(posixpath.dirname(line.path), wrong) for line in lines)]
    is_absent = not any(map(tree.exists, meant)) and not is_ignored(tree, wrong)
    is_stale = (is_respelt or is_moved) and is_absent and tree.is_file(right)
    return (wrong, right) if is_stale else None


def _renamed_script(look: Look, lines: list[FileLine]) -> tuple[str, str] | None:
    """Return both commands, if the script was there when the lines were written, and has gone."""
    remedy = look.remedy
    if remedy.kind is not CauseKind.NO_SUCH_SCRIPT or remedy.folders != ("",):
        return None
    right = next(iter(look.advised), "")
    if not (script := _RUNS_ONE_SCRIPT.fullmatch(right)):
        return None
    runner, name = script["runner"], remedy.name or ""
    today = scripts_of(look.tree, runner) or ()
    then = [look.tree_when_written(line) for line in lines]
    had_it = all(tree and name in (scripts_of(tree, runner) or ()) for tree in then)
    written = re.search(rf"{runner} (?:run )?{re.escape(name)}", lines[0].text)
    is_renamed = had_it and name not in today and script["name"] in today
    return (written[0], right) if written and is_renamed else None


def _replacements(passage: FileLine, file: str, wrong: str, right: str) -> list[Replacement]:
    """Return one for each line of the passage that has the wrong name, unless it has both."""
    if _whole(right).search(passage.text):
        return []
    stale = _whole(wrong)
    lines = map(str.strip, split_lines(file)[passage.number - 1 :])
    return [
        Replacement(path=passage.path, old=line, new=stale.sub(lambda _: right, line))
        for line in takewhile(lambda line: line and line in passage.text, lines)
        if stale.search(line)
    ]


def _whole(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w./-]){re.escape(name)}(?![\w/-]|[.:]\w)")
