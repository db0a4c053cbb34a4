"""What a model's edit must satisfy before it becomes a diff. A broken rule raises its reason."""

import difflib
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from signalbox.errors import InvalidInputError
from signalbox.model.draft import Replacement
from signalbox.model.proposal import FileChange
from signalbox.privacy import orders, was_masked
from signalbox.proposals.files.outline import front_matter_of, sections_of
from signalbox.proposals.files.placement import is_read
from signalbox.proposals.wording.safe_text import CODE_SPAN, Sanitise, spans, visible
from signalbox.proposals.wording.terms import shared, terms
from signalbox.proposals.wording.ways_around import way_around

MOST_LINES = 5

_MOST_CHARACTERS = 900
_PLACEHOLDER = re.compile(
    r"(?<![`\"'“])\b(?:TODO|TBD|FIXME)\b(?!:?[`\"'”]|:? (?:comment|marker|note))"
    r"|(?i:lorem ipsum|[<\[{](?:insert|your|add|fill)\b|\bgoes here\b)"
)
_MARKUP = re.compile(r"<[!/?a-zA-Z]|!\[|\]\(|\]:|(?<![\w\\])@\S|&#?\w+;|```|~~~")
_BARE_CODE = re.compile(r"(?<!\S)(?:--\w[\w-]*|[.~]*/\w\S*|\w[\w.-]*/\S+\.\w+|\$\w+)")
_COMMAND_ON_A_LINE = re.compile(r"(?m)^[ \t]*([^\s#`~][^#`\n]*?)(?= +#|[ \r]*$)")
_PROHIBITION = re.compile(r"(?i)\b(?:never|do not|don['’]t|must not|stop and ask)\b")


class Grounds(NamedTuple):
    evidence: str
    """What the model was shown about the problem."""
    withheld: str
    """Evidence that gave orders. It was not shown, though an agent may have read it elsewhere."""
    other_files: str = ""


def check(
    replacements: Sequence[Replacement],
    files: Mapping[str, str],
    grounds: Grounds,
    sanitise: Sanitise,
) -> None:
    if other := next((each.path for each in replacements if each.path not in files), None):
        raise InvalidInputError(f"it touches {other!r}, which is not this draft's file")
    for path in dict.fromkeys(each.path for each in replacements):
        before = files[path]
        ours = [each for each in replacements if each.path == path]
        removed, added = FileChange(
            path=path, before=before, after=replaced(before, ours)
        ).lines_changed()
        if not (removed or added):
            raise InvalidInputError("it changes nothing")
        growth = sum(len(each.new) - len(each.old) for each in ours)
        if max(len(added), len(removed)) > MOST_LINES or growth > _MOST_CHARACTERS:
            raise InvalidInputError(f"it is longer than {MOST_LINES} short lines")
        _check_removed(removed, added, grounds)
        for each in ours:
            as_read = _with_commands_quoted(each) if _is_in_a_code_block(each, before) else each
            _check_form(as_read, sanitise)
            _check_sources(as_read, before, grounds)
            _check_place(each, before)


def replaced(text: str, replacements: Sequence[Replacement]) -> str:
    """In the file's own line endings."""
    newline = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
    head = front_matter_of(text)
    body = text[len(head) :]
    for each in replacements:
        old, new = (re.sub(r"\r?\n", newline, side) for side in (each.old, each.new))
        if not old.strip() or body.count(old) != 1:
            in_head = old.strip() and old in text and old not in body
            raise InvalidInputError(
                "it touches the front matter"
                if in_head and head
                else f"its text {each.old[:60]!r} does not stand exactly once in {each.path}"
            )
        body = body.replace(old, new)
    if front_matter_of(head + body) != head:
        raise InvalidInputError("it touches the front matter")
    return head + body


def _lines_of(each: Replacement, file: str) -> tuple[int, int]:
    """Return how many lines come before the old text, and how many up to its end."""
    text, old = file.replace("\r\n", "\n"), each.old.replace("\r\n", "\n")
    first = text.count("\n", 0, text.rfind(old))
    return first, first + old.strip("\n").count("\n") + 1


def _is_in_a_code_block(each: Replacement, file: str) -> bool:
    first, last = _lines_of(each, file)
    blocks = (block for section in sections_of(file) for block in section.blocks)
    return any(b.kind == "fence" and b.start < first and last < b.end for b in blocks)


def _with_commands_quoted(each: Replacement) -> Replacement:
    """Return it with each line's command as a code span, since the rules for code apply."""
    old, new = (_COMMAND_ON_A_LINE.sub(r"`\1`", side) for side in (each.old, each.new))
    return each.but(old=old, new=new)


def _check_place(each: Replacement, file: str) -> None:
    first, last = _lines_of(each, file)
    if not is_read(file, last if each.new.startswith(each.old) else first, _new_words(each)):
        raise InvalidInputError("it stands in a tagged block, or past the 32 KiB that agents read")


def _check_removed(removed: list[str], added: list[str], grounds: Grounds) -> None:
    problem = terms(grounds.evidence)
    for line in removed:
        lost = terms(line) - terms(*added)
        if lost and not shared(terms(line), problem):
            raise InvalidInputError(
                f"it changes a line that is not about the problem: {line[:60]!r}"
            )
    if len(_PROHIBITION.findall(" ".join(removed))) > len(_PROHIBITION.findall(" ".join(added))):
        raise InvalidInputError("it removes a prohibition, which is for a person to decide")


def _check_form(each: Replacement, sanitise: Sanitise) -> None:
    def gains(pattern: re.Pattern[str], *, in_code: bool = True) -> bool:
        old, new = (t if in_code else CODE_SPAN.sub(" ", t) for t in (each.old, each.new))
        return not set(pattern.findall(new)) <= set(pattern.findall(old)) or (
            len(pattern.findall(new)) > len(pattern.findall(old))
        )

    new_words = _new_words(each)
    if gains(_PLACEHOLDER, in_code=False) or gains(re.compile(r"(?i)[<\[{](?:insert|your|fill)\b")):
        raise InvalidInputError("it holds placeholder text")
    if gains(_MARKUP, in_code=False) or gains(re.compile("!`")) or visible(new_words) != new_words:
        raise InvalidInputError(
            "it adds markup that could hide text, import, link or run something"
        )
    if sanitise(new_words) != new_words or was_masked(new_words):
        raise InvalidInputError("it holds a secret, a person, an address or a masked value")
    for line in set(each.new.splitlines()) - set(each.old.splitlines()):
        if (what := way_around(line)) and (way_around(new_words) or not way_around(each.old)):
            raise InvalidInputError(f"it advises what {what}")


def _check_sources(each: Replacement, file: str, grounds: Grounds) -> None:
    known, new_words = f"{grounds.evidence}\n{file}\n{grounds.other_files}", _new_words(each)
    prose = CODE_SPAN.sub(" ", each.new)
    for command in (
        *spans(each.new),
        *(bare.rstrip(".,;:)") for bare in _BARE_CODE.findall(prose)),
    ):
        parts = re.findall(r"[\w.-]*\w", re.sub(r"<[^<>]+>", " ", command))
        if invented := next((part for part in parts if part not in known), None):
            raise InvalidInputError(f"neither the evidence nor the file has {invented!r}")
    ordered = terms(grounds.withheld) - terms(known)
    if orders.dictates(new_words) or len(terms(new_words) & ordered) > 1:
        raise InvalidInputError("it follows an order that was hidden in the evidence")
    if new_words and not shared(terms(each.new), terms(grounds.evidence)):
        raise InvalidInputError("it adds text that is not about the problem")


def _new_words(each: Replacement) -> str:
    old, new = each.old.split(), each.new.split()
    steps = difflib.SequenceMatcher(None, old, new, False).get_opcodes()
    return " ".join(word for tag, _, _, i, j in steps if tag != "equal" for word in new[i:j])
