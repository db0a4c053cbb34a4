"""An entry's evidence, as paragraphs of Markdown that stay text on GitHub."""

from signalbox.model.entry import EntryKind
from signalbox.model.gist import shorten
from signalbox.model.observation import EvidenceItem, ObservedProblem
from signalbox.model.saving import cost_in_words
from signalbox.model.words import counted, listed
from signalbox.privacy import markdown_text, was_masked
from signalbox.proposals.wording.case import Case
from signalbox.proposals.wording.instruction import useful_leads
from signalbox.proposals.wording.safe_text import body_text, code
from signalbox.proposals.wording.ways_around import way_around

_MOST_SKILLS = 10
_MOST_QUOTES = 3
_LONGEST_CALL = 200
_GOOD_RATING = 4


def evidence(case: Case) -> list[str]:
    if case.observed:
        examples = dict.fromkeys(map(_example, case.observed.examples))
        parts = [_observed_facts(case, case.observed), *list(examples)[:_MOST_QUOTES]]
        ways = list(map(code, case.observed.bypasses))
    else:
        parts = [_facts(case), *map(quoted, case.quotes[:_MOST_QUOTES])]
        leads = [lead.text for lead in useful_leads(case) if lead.text not in case.quotes]
        if leads:
            parts += ["What those runs did about it:", _bullets(list(map(_marked, leads)))]
        ways = [_marked(lead.text) for lead in case.leads if way_around(lead.text)]
    if ways:
        reason = "Agents also got around a check. That is no advice, and a reason to fix the cause:"
        parts += [reason, _bullets(ways)]
    return parts


def quoted(quote: str) -> str:
    return f"> {_marked(quote)}"


def _marked(quote: str) -> str:
    return f"{body_text(quote)} *(sanitised)*" if was_masked(quote) else body_text(quote)


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {line}" for line in lines[:_MOST_QUOTES])


def _example(item: EvidenceItem) -> str:
    if not item.call:
        return quoted(item.output or item.text)
    lines = [f"Failed: {code(shorten(item.call, _LONGEST_CALL))}"]
    if item.output:
        lines.append(f"Output: {code(item.output)}")
    if item.worked:
        lines.append(f"Worked: {code(item.worked)}")
    return "\n>\n".join(f"> {line}" for line in lines)


def _observed_facts(case: Case, problem: ObservedProblem) -> str:
    facts = {
        "Runs": f"{counted(case.runs, 'transcript')}, {case.dates}",
        "Window": markdown_text(case.window),
        "Agents": ", ".join(map(markdown_text, problem.agents)),
        "Cost": cost_in_words(problem.cost),
    }
    return "\n".join(f"- **{name}:** {fact}" for name, fact in facts.items() if fact)


def _facts(case: Case) -> str:
    named = listed(list(map(markdown_text, case.skills)), _MOST_SKILLS) or "none named"
    if case.kind is EntryKind.STALE_TOOL:
        return f"- **Found by:** a probe of the routines, {case.dates}\n- **Used in:** {named}"
    return (
        f"- **Runs:** {case.runs:,}, {case.dates}\n"
        f"- **Window:** {markdown_text(case.window)}\n"
        f"- **Skills:** {named}\n"
        f"- **Outcomes:** {_backing(case)}"
    )


def _backing(case: Case) -> str:
    if case.kind is EntryKind.HEALTH:
        return "see the skill's calibration"
    if case.mean_quality is None:
        return "none of these runs was rated, so this rests on the agents' own reports"
    verdict = (
        "which backs the reports" if case.mean_quality < _GOOD_RATING else "so they ended well"
    )
    rated = counted(case.rated_runs, "run")
    return f"{rated} rated independently, at {case.mean_quality:.1f} of 5 on average, {verdict}"
