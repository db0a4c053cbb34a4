"""Who wrote a piece of text, which decides where it may go."""

from enum import StrEnum

from signalbox.privacy.orders import orders_an_agent
from signalbox.privacy.patterns import compiled


class Origin(StrEnum):
    OURS = "ours"
    """Signalbox's own wording, with short names in it."""
    REVIEWER = "reviewer"
    """What a person wrote or confirmed in Signalbox, for others to read."""
    AGENT = "agent"
    """An agent's note or message, or a model's answer."""
    TOOL = "tool"
    """A tool's call or output."""
    PERSON = "person"
    """What a person said to their agent."""


# By `CauseKind`. Any kind that is not listed counts as a tool's output.
_KINDS = {
    Origin.PERSON: "correction",
    Origin.OURS: "blocked no-such-program no-such-tool no-such-path no-such-script no-such-name "
    "wrong-usage wrong-route wrong-command stale-build trap lint-rule format hook "
    "guard hook-crash",
}
_ORIGIN_OF_KIND = {kind: origin for origin, kinds in _KINDS.items() for kind in kinds.split()}

_CODE_SPAN = r"`([^`\n]*)`"
_LONGEST_NAME = 120
_MOST_ARGUMENTS = 4
_MOST_WORDS_IN_A_PART = 6


def origin_of_finding(kind: str, note: str, name: str = "") -> Origin:
    """Return the origin of a finding's wording. Ours is a tool's if more than a name got in."""
    origin = _ORIGIN_OF_KIND.get(kind, Origin.TOOL)
    if origin is Origin.OURS and not (holds_only_names(note) and is_short_name(name)):
        return Origin.TOOL
    return origin


def unknown_origin(is_observed: bool) -> Origin:
    """Return the origin to assume for a problem's wording when none is recorded."""
    return Origin.TOOL if is_observed else Origin.AGENT


def holds_only_names(wording: str) -> bool:
    """Whether each code span is a short name, and no message follows a colon."""
    spans = compiled(_CODE_SPAN)
    message = spans.sub("name", wording).partition(": ")[2]
    return " " not in message and all(map(is_short_name, [message, *spans.findall(wording)]))


def is_short_name(name: str) -> bool:
    """Whether it is a path, flag, rule or short command, with no room for a sentence."""
    if len(name) > _LONGEST_NAME or not compiled(r"[\w@~./\\:+*=,#…\[\] -]*").fullmatch(name):
        return False
    parts = [compiled(r"[A-Z]?[a-z]+|[^\W\da-z_]+").findall(part) for part in name.split("/")]
    return (
        len(name.split()) <= _MOST_ARGUMENTS
        and all(len(words) <= _MOST_WORDS_IN_A_PART for words in parts)
        and not any(len(words) > 3 and orders_an_agent(" ".join(words)) for words in parts)
    )
