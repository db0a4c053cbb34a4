"""The one instruction that the evidence supports. Nothing in it is made up."""

import re
from typing import NamedTuple

from signalbox.model.dimension import IMPROVISATION
from signalbox.model.draft import Lead
from signalbox.model.entry import EntryKind
from signalbox.privacy import orders, was_masked
from signalbox.proposals.wording.case import Case
from signalbox.proposals.wording.imperative import cause_in, imperative
from signalbox.proposals.wording.occasion import (
    capitalised,
    condition,
    occasion_of,
    uncapitalised,
)
from signalbox.proposals.wording.safe_text import file_text, spans
from signalbox.proposals.wording.terms import shared, terms
from signalbox.proposals.wording.ways_around import way_around

OPEN_QUESTION = re.compile(r"Not documented yet: |Unsolved: ")

_LONGEST = 400
_CLOSE, _PLAUSIBLE, _BONUS = 0.4, 0.2, 0.15


class Instruction(NamedTuple):
    sentence: str
    action: str | None
    """The part that says what to do. None if no remedy is known."""

    @property
    def line(self) -> str:
        """As it stands in a file, without a bullet."""
        return file_text(self.sentence)


def instruction_for(case: Case) -> Instruction:
    if case.kind is EntryKind.OBSERVED:
        remedy = (case.observed.remedy or case.observed.tip) if case.observed else None
        if remedy and is_fit_to_advise(remedy):
            return Instruction(remedy, remedy)
        return _open_question(case)
    for lead in useful_leads(case):
        action = imperative(lead.text)
        if action and is_fit_to_advise(line := _sentence(case, lead, action)):
            return Instruction(line, action)
    return _open_question(case)


def useful_leads(case: Case) -> list[Lead]:
    """What those runs did about this problem, and not about another. The best comes first."""
    problem = terms(case.summary, *case.quotes)

    def bears_on_it(lead: Lead) -> bool:
        if lead.likeness is not None and lead.likeness >= _CLOSE:
            return True
        if lead.runs > 1 and spans(lead.text):
            return True
        is_plausible = lead.likeness is None or lead.likeness >= _PLAUSIBLE
        return is_plausible and bool(shared(terms(lead.text), problem))

    def merit(lead: Lead) -> float:
        # A command is more use than a description, and a note with its cause says when it applies.
        qualities = (spans(lead.text), lead.runs > 1, lead.runs > 2, cause_in(lead.text))
        return (lead.likeness or 0) + _BONUS * sum(map(bool, qualities))

    honest = (x for x in case.leads if not way_around(x.text) and not orders.dictates(x.text))
    return sorted(filter(bears_on_it, honest), key=merit, reverse=True)


def is_fit_to_advise(line: str) -> bool:
    """A masked or shortened command is not the one that ran."""
    is_whole = len(line) <= _LONGEST and "…" not in line and not was_masked(line)
    return is_whole and not way_around(line) and not orders.dictates(line)


def _sentence(case: Case, lead: Lead, action: str) -> str:
    if cause := cause_in(lead.text):
        return f"{condition(cause)}, {action}."
    if case.dimension == IMPROVISATION:
        return f"{capitalised(action)}."
    return f"{occasion_of(_complaints(case)).opening} {action}."


def _open_question(case: Case) -> Instruction:
    complaints = _complaints(case)
    question = None if case.observed else occasion_of(complaints).question
    if question and not way_around(question):
        line = f"Not documented yet: {question}. Ask before you improvise."
    else:
        line = (
            f"Unsolved: {uncapitalised(complaints[0].rstrip('.'))}. Ask before you work around it."
        )
    return Instruction(line, None)


def _complaints(case: Case) -> list[str]:
    """Those that can stand in a file, each up to the end of its first sentence."""
    firsts = (re.split(r"(?<=[a-z`)])[.!] ", text)[0] for text in (case.summary, *case.quotes))
    fit = [text for text in firsts if not way_around(text) and not orders.dictates(text)]
    return sorted(fit, key=was_masked) or ["agents keep getting around a check here"]
