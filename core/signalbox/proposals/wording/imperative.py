"""Turns a note on what an agent did into an order: "Ran X and pinned Y" is "run X and pin Y"."""

import re

from signalbox.grouping.gist import FUNCTION_WORDS
from signalbox.proposals.wording.safe_text import CODE_SPAN, spans
from signalbox.proposals.wording.verbs import VERBS, Verb

_TOKEN = re.compile(r"(?:`[^`]*`|\S)+")
_PREAMBLE = re.compile(
    r"(?i)^(?:(?:i|we|had to|have to|ended up|just|simply|finally|eventually|manually|always|then"
    r"|instead,?|what worked was|the (?:fix|trick|workaround) (?:was|is)(?: to)?|workaround:"
    r"|work(?:ed)? around (?:it|this) by|(?:fixed|solved) (?:it|this) by)\s+)+"
)
_CAUSE_FIRST = re.compile(r"(?i),? so (?=i |we |had to )")
_ASIDE = re.compile(r"(?i)[.!] |; |,? (?:which|because|since|after it|as i)\b| [-–—]+ ")
_ABOUT_ONESELF = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e)\b")
_NO_SUCCESS = re.compile(
    r"(?i)\b(?:did ?n[o']t (?:work|help)|still fail\w*|no luck|gave up|to no avail)\b"
    r"|\bbut (?:it|that)\b|\b(?:also |too )?failed(?: too| again)?\W*$"
)
_OUTCOME = re.compile(r"work(?:ed|s)|help(?:ed|s)|found|showed|got|let|was|were|is|are|failed")
_JOINING = ("and", "then")
_LOOKS_LIKE_CODE = re.compile(r"^--?[a-zA-Z]|\w_\w|^[.~]*/\w|\w/\S+\.\w|[*<>$|\\]|\w=")
_ENDING = ".,;:!?"


def imperative(note: str) -> str | None:
    """In lower case, without a full stop. None if it cannot be done without guessing."""
    if _NO_SUCCESS.search(_blanked(note)):
        return None
    done = _PREAMBLE.sub("", _CAUSE_FIRST.split(note)[-1].strip())
    if aside := _ASIDE.search(_blanked(done)):
        done = done[: aside.start()]
    first, *rest = _TOKEN.findall(done.rstrip(_ENDING + " ")) or [""]
    verb = VERBS.get(first.lower())
    if not verb or not rest or _ABOUT_ONESELF.search(_blanked(done)):
        return f"use `{spans(note)[0]}`" if _is_about_one_command(note) else None
    if verb.tense != "past":
        rest = _before_the_outcome(rest, verb)
    return " ".join([verb.plain, *_with_code(verb, _joined_verbs(rest, verb))]) if rest else None


def cause_in(note: str) -> str | None:
    """The first half of "The diff was too large, so I split it"."""
    *cause, _ = _CAUSE_FIRST.split(note)
    return cause[0] if cause else None


def _is_about_one_command(note: str) -> bool:
    said = _blanked(note)
    is_praised = re.search(r"(?i)\b(?:work(?:ed|s)|fixed|solved|did the (?:job|trick))\b", said)
    return len(spans(note)) == 1 and bool(is_praised or CODE_SPAN.fullmatch(note.strip(". ")))


def _before_the_outcome(tokens: list[str], verb: Verb) -> list[str]:
    """In "Running X from the root changed one file", the advice ends at "changed"."""
    for place, token in enumerate(tokens[1:], 1):
        follower = VERBS.get(word := token.rstrip(_ENDING))
        is_a_verb = _OUTCOME.fullmatch(word) or (follower and follower.tense == "past")
        previous = tokens[place - 1]
        if is_a_verb and (previous not in FUNCTION_WORDS or previous in ("it", "them")):
            # "Test results were stale" starts with a noun.
            return tokens[:place] if verb.tense == "gerund" else []
    return tokens


def _joined_verbs(tokens: list[str], first: Verb) -> list[str]:
    def plain(previous: str, token: str) -> str:
        verb = VERBS.get(token)
        is_joined = previous in _JOINING or previous.endswith(",")
        return verb.plain if is_joined and verb and verb.tense == first.tense else token

    return list(map(plain, ["", *tokens], tokens))


def _with_code(verb: Verb, tokens: list[str]) -> list[str]:
    """Put in spans what was written bare, so that nothing in it has to be escaped."""
    prose = (n for n, t in enumerate(tokens) if t.rstrip(_ENDING) in FUNCTION_WORDS)
    end = next(prose, len(tokens))
    command = " ".join(tokens[:end])
    is_command = verb.plain.endswith("run") and any(map(_LOOKS_LIKE_CODE.search, tokens[:end]))
    if is_command and "`" not in command:
        return [_span(command), *map(_span_if_code, tokens[end:])]
    return list(map(_span_if_code, tokens))


def _span_if_code(token: str) -> str:
    return _span(token) if "`" not in token and _LOOKS_LIKE_CODE.search(token) else token


def _span(text: str) -> str:
    kept = text.rstrip(",;")
    return f"`{kept}`{text[len(kept) :]}"


def _blanked(text: str) -> str:
    """The same length, with nothing in its code spans."""
    return CODE_SPAN.sub(lambda span: "_" * len(span[0]), text)
