"""The wording of notifications. They are plain text, in which agents' words mention nobody."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from signalbox.model.entry import Entry
from signalbox.model.escalation import Escalation
from signalbox.model.gist import shorten
from signalbox.model.report import Report
from signalbox.model.words import counted, listed
from signalbox.privacy import Audience, terminal_text, text_for
from signalbox.reports import outline

Sanitise = Callable[[str], str]

ESCALATED = "escalated"
MOST_LISTED = 10
_LONGEST_LINE = 200
_LISTED_IN_A_SECTION = 3
# In the order in which they are told: what is counted in the title, and what starts the line.
_EVENTS = {
    ESCALATED: ("urgent escalation", None, "Escalation"),
    "relapsed": ("fix that did not hold", "fixes that did not hold", "Fix did not hold"),
    "reopened": ("problem that came back", "problems that came back", "Came back"),
    "new": ("new pattern", None, "New"),
}
# Slack, Teams and Discord write mentions and links in angle brackets.
_ANGLES = str.maketrans("<>", "‹›")
# Chat services also find @names, #channels, [links](…) and bare domains in plain text.
_FOUND_IN_CHAT = re.compile(r"[@#](?=\S)|\](?=[(\[:])|(?<=\w)[.:](?=[^\W\d])")
_JOINER = "\u2060"


class Message(NamedTuple):
    title: str
    lines: Sequence[str]
    more: int = 0
    """How many items have no line."""
    link: str | None = None
    is_urgent: bool = False

    def body(self, room: int) -> str:
        """As many whole lines as fit in so many characters, and the count of the rest."""
        for shown in range(len(self.lines), -1, -1):
            left_out = self.more + len(self.lines) - shown
            rest = f"… and {left_out:,} more" if left_out else None
            text = "\n".join(filter(None, [*self.lines[:shown], rest, self.link]))
            if len(text) <= room:
                break
        return text


def inert(text: str, sanitise: Sanitise, limit: int = _LONGEST_LINE) -> str:
    # Masked before it is cut, or half a secret would go unrecognised.
    line = shorten(sanitise(terminal_text(text)), limit).translate(_ANGLES)
    return _FOUND_IN_CHAT.sub(rf"\g<0>{_JOINER}", line)


def alert(
    escalations: Sequence[Escalation],
    escalated: int,
    news: Sequence[tuple[str, Entry]],
    sanitise: Sanitise,
    link: str | None,
) -> Message:
    """One cycle's news. `escalations` are the most urgent of the `escalated`."""
    order = list(_EVENTS)
    ranked = sorted(news, key=lambda n: (order.index(n[0]), -n[1].severity.rank, n[1].entry_id))
    # A flood of one kind must leave room for the other.
    shown = escalations[: max(MOST_LISTED // 2, MOST_LISTED - len(news))]
    lines = [_escalation_line(escalation, sanitise) for escalation in shown]
    lines += [_entry_line(*told, sanitise) for told in ranked[: MOST_LISTED - len(lines)]]
    counts = Counter(event for event, _ in news) + Counter({ESCALATED: escalated})
    parts = [counted(counts[event], *_EVENTS[event][:2]) for event in order if counts[event]]
    return Message(f"Signalbox: {listed(parts)}", lines, counts.total() - len(lines), link, True)


def digest_message(report: Report, sanitise: Sanitise, link: str | None) -> Message:
    title, subtitle = outline.heading(report)
    sections = outline.sections(report.but(record=(), advice=()))
    # The counts come first, since a short message keeps only its first lines.
    lines = [f"{subtitle}."]
    lines += [f"{s.title}: {len(s.items) + s.more:,}" for s in sections] or ["Nothing to report."]
    for section in sections:
        lines += [
            f"• {section.title.partition(':')[0]}: "
            + inert(f"{item.label} {item.text}".strip(), sanitise)
            for item in section.items[:_LISTED_IN_A_SECTION]
        ]
    more = sum(len(s.items[_LISTED_IN_A_SECTION:]) + s.more for s in sections)
    return Message(f"Signalbox: {title.lower()}", lines, more, link)


def _escalation_line(escalation: Escalation, sanitise: Sanitise) -> str:
    agent = inert(escalation.agent_name, sanitise, 40)
    cause = inert(escalation.cause or "No reason given", sanitise)
    return f"• Escalation, {escalation.severity}, from {agent}: {cause}"


def _entry_line(event: str, entry: Entry, sanitise: Sanitise) -> str:
    wording = text_for(Audience.COMMITTED_FILE, entry.summary_origin, entry.pattern_summary)
    summary = inert(wording, sanitise)
    runs = counted(entry.evidence.signal_count, "run")
    return f"• {_EVENTS[event][2]}, {entry.severity}, {entry.entry_id}: {summary} ({runs})"
