"""All that a draft may say about an entry, sanitised once."""

from functools import partial
from typing import Self

from signalbox.model.base import Value
from signalbox.model.dimension import IMPROVISATION
from signalbox.model.draft import Findings, Lead
from signalbox.model.entry import Entry, EntryKind
from signalbox.model.observation import ObservedProblem
from signalbox.model.proposal import State
from signalbox.model.time import Time
from signalbox.privacy import Audience, Origin, TextFor
from signalbox.proposals.wording.safe_text import distinct_quotes, quotable

_LONGEST_SUMMARY = 200
_LONGEST_REMEDY = 600
_MOST_QUOTES = 8
_MOST_EXAMPLES = 5


class Case(Value):
    """Its text is sanitised, and not yet escaped."""

    kind: EntryKind
    dimension: str
    summary: str
    runs: int
    window: str
    first_seen: Time
    last_seen: Time
    skills: tuple[str, ...]
    rated_runs: int
    mean_quality: float | None
    quotes: tuple[str, ...]
    leads: tuple[Lead, ...]
    observed: ObservedProblem | None
    follows_a_fix: bool

    @classmethod
    def of(
        cls, entry: Entry, findings: Findings, observed: ObservedProblem | None, text_for: TextFor
    ) -> Self:
        sanitise = partial(text_for, Audience.PULL_REQUEST, Origin.AGENT)
        wording = partial(text_for, Audience.COMMITTED_FILE, entry.summary_origin)
        evidence = entry.evidence
        # After a restore, only the examples are left.
        quotes = distinct_quotes(
            (*findings.quotes, *entry.examples),
            wording if entry.observed else sanitise,
            _MOST_QUOTES,
        )
        leads = [lead.but(text=quotable(lead.text, sanitise)) for lead in findings.leads]
        if entry.dimension == IMPROVISATION:  # It is its own workaround.
            others = [lead for lead in leads if lead.text not in quotes]
            leads = [*(Lead(text=quote, likeness=1) for quote in quotes), *others]
        return cls(
            kind=entry.kind,
            dimension=entry.dimension,
            summary=quotable(entry.pattern_summary, wording, _LONGEST_SUMMARY),
            runs=evidence.signal_count,
            window=evidence.time_window,
            first_seen=evidence.first_seen,
            last_seen=evidence.last_seen,
            skills=tuple(quotable(skill, sanitise, 80) for skill in evidence.affected_skills),
            rated_runs=findings.rated_runs,
            mean_quality=findings.mean_quality,
            quotes=tuple(quotes),
            leads=tuple(leads),
            observed=_sanitised(observed, text_for) if observed else None,
            follows_a_fix=any(p.state in (State.MERGED, State.DONE) for p in entry.proposals),
        )

    @property
    def dates(self) -> str:
        first, last = self.first_seen.date(), self.last_seen.date()
        return f"on {first}" if first == last else f"from {first} to {last}"


def _sanitised(problem: ObservedProblem, text_for: TextFor) -> ObservedProblem:
    def clean(origin: Origin, text: str) -> str:
        return quotable(text, partial(text_for, Audience.PULL_REQUEST, origin))

    ours = partial(text_for, Audience.PULL_REQUEST, Origin.OURS)
    return problem.but(
        agents=tuple(quotable(agent, ours, 80) for agent in problem.agents),
        examples=tuple(item.rewritten(clean) for item in problem.examples[:_MOST_EXAMPLES]),
        name=problem.name and clean(Origin.OURS, problem.name),
        worked=problem.worked and clean(Origin.TOOL, problem.worked),
        tip=problem.tip and clean(Origin.OURS, problem.tip),
        remedy=problem.remedy and quotable(problem.remedy, ours, _LONGEST_REMEDY),
        bypasses=tuple(dict.fromkeys(clean(Origin.TOOL, call) for call in problem.bypasses))[:3],
    )
