"""A report as Markdown, HTML or JSON."""

import json
from functools import partial
from typing import Any, Literal, TypeVar

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from signalbox.model.pattern import Pattern
from signalbox.model.report import FixCheck, Report
from signalbox.model.saving import Saving
from signalbox.model.words import shortened
from signalbox.privacy import Audience, Origin, TextFor, markdown_text, public_run_id
from signalbox.reports import outline

Form = Literal["markdown", "html", "json"]
Told = TypeVar("Told", Pattern, FixCheck, Saving)

_TEMPLATES = {"markdown": "report.md.jinja", "html": "report.html.jinja"}
# Fields that hold Signalbox's own vocabulary, where a configured name must not be masked.
_NOT_PROSE = {"state", "severity", "dimension", "rule", "outcome", "period", "window"}


def with_findings_masked(report: Report, text_for: TextFor) -> Report:
    """Return the report without what tools' errors quoted or ordered."""

    def masked(told: Told) -> Told:
        if not told.observed:
            return told
        return told.but(summary=text_for(Audience.COMMITTED_FILE, Origin.TOOL, told.summary))

    return report.but(
        patterns=tuple(map(masked, report.patterns)),
        verifying=tuple(map(masked, report.verifying)),
        savings=tuple(map(masked, report.savings)),
    )


def sanitised(report: Report, text_for: TextFor) -> Report:
    """Return the report as it may be shared."""
    sanitise = partial(text_for, Audience.COMMITTED_FILE, Origin.AGENT)

    def clean(value: Any, field: str = "") -> Any:
        if isinstance(value, dict):
            return {name: clean(item, name) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return [clean(item, field) for item in value]
        if not isinstance(value, str) or field in _NOT_PROSE:
            return value
        return public_run_id(value) if field == "run_ids" else shortened(sanitise(value))

    return Report.model_validate(clean(with_findings_masked(report, text_for).model_dump()))


def render(report: Report, form: Form) -> str:
    if form == "json":
        return json.dumps(report.model_dump(mode="json"), indent=2)
    environment = Environment(
        loader=PackageLoader("signalbox.reports"),
        autoescape=select_autoescape(["html.jinja"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["text"] = markdown_text
    title, subtitle = outline.heading(report)
    template = environment.get_template(_TEMPLATES[form])
    return template.render(title=title, subtitle=subtitle, sections=outline.sections(report))
