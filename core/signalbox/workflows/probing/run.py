"""One probe of a folder: read its routines, check each name, keep the findings."""

from datetime import datetime
from pathlib import Path

from signalbox.errors import InvalidInputError, NotFoundError
from signalbox.model import time
from signalbox.model.actor import Actor, Role
from signalbox.model.entry import tool_subject
from signalbox.model.probe import Finding, ProbeResult, Routine
from signalbox.probe import routines, verdicts
from signalbox.store import Connection, entries, probes
from signalbox.textfiles import decode_text
from signalbox.workflows.drafting import draft_due
from signalbox.workflows.home import Home
from signalbox.workflows.indexing import finish_indexing
from signalbox.workflows.mirror import sync_registry
from signalbox.workflows.notebooks import refresh_patterns
from signalbox.workflows.probing.drift import follow_drift
from signalbox.workflows.probing.knowing import Consent, gather
from signalbox.workflows.publishing import follow_up


def probe(
    home: Home,
    path: Path,
    *,
    actor: Actor,
    tools_file: Path | None = None,
    consent: Consent | None = None,
    at: datetime | None = None,
) -> ProbeResult:
    """Probe now, with the steps of a cycle that a stale tool's entry depends on."""
    actor.require(Role.OPERATOR, "probe routines")
    with home.store.lock("cycle"):
        at = at or time.now()
        warnings = [*finish_indexing(home), *sync_registry(home, at), *follow_up(home, at)]
        result = _probe(home, path, tools_file and tools_file.resolve(), consent, at)
        warnings += [*result.warnings, *draft_due(home, at), *sync_registry(home, at)]
        refresh_patterns(home)
    return result.but(warnings=tuple(dict.fromkeys(warnings)))


def probe_again(home: Home, *, actor: Actor) -> list[str]:
    """Probe what was probed before, or else the home. Gives warnings."""
    with home.store.read() as db:
        earlier = {Path(path): tools for path, tools in probes.paths(db).items()}
    known = dict.fromkeys(_configured_paths(home)) | earlier
    targets = {path: tools for path, tools in known.items() if path.exists()} or {home.path: None}
    results = [
        probe(home, path, actor=actor, tools_file=Path(tools) if tools else None)
        for path, tools in targets.items()
    ]
    return [warning for result in results for warning in result.warnings]


def probe_configured(home: Home, as_of: datetime) -> list[str]:
    """A cycle's step. It starts only servers that a person has already allowed."""
    warnings: list[str] = []
    for path in _configured_paths(home):
        try:
            warnings += _probe(home, path, None, None, as_of).warnings
        except (InvalidInputError, NotFoundError) as error:
            warnings.append(f"The probe failed: {error}")
    return warnings


def latest_probe(home: Home) -> ProbeResult:
    with home.store.read() as db:
        return _with_entries(db, probes.latest(db))


def _configured_paths(home: Home) -> list[Path]:
    return [home.resolve(path).resolve() for path in home.settings.probe.paths]


def _probe(
    home: Home, path: Path, tools_file: Path | None, consent: Consent | None, at: datetime
) -> ProbeResult:
    if not (root := path.resolve()).exists():
        raise NotFoundError(f"There is no file or folder at {path}")
    named, unreadable = _read(root)
    needed = {s.server for names in named.values() for n in names if (s := verdicts.split(n))}
    known, warnings = gather(home, root, tools_file, needed, consent)
    result = ProbeResult(
        findings=tuple(
            Finding(file=_shown(home, file), tool=name, **doubt._asdict())
            for file, names in named.items()
            for name in names
            if (doubt := verdicts.check(name, known, for_copilot=routines.is_for_copilot(file)))
        ),
        routines=tuple(
            Routine(file=_shown(home, file), tools=len(names), probed_at=at)
            for file, names in named.items()
        ),
        warnings=(*warnings, *(f"{f} cannot be read: {why}." for f, why in unreadable.items())),
    )

    def was_probed(file: str) -> bool:
        where = home.path.resolve() / file
        return where.is_relative_to(root) and where not in unreadable

    with home.store.write() as db:
        probes.replace(
            db, [r.file for r in probes.latest(db).routines if was_probed(r.file)], result
        )
        probes.keep_listings(db, known.listings)
        probes.keep_path(db, str(root), str(tools_file) if tools_file else None)
        follow_drift(home, db, was_probed, at)
        return _with_entries(db, result)


def _read(root: Path) -> tuple[dict[Path, list[str]], dict[Path, str | None]]:
    named, unreadable = {}, {}
    for file in routines.find_routines(root):
        try:
            found = routines.mentions(decode_text(file.read_bytes()))
            named[file] = list(dict.fromkeys(mention.name for mention in found))
        except OSError as error:
            unreadable[file] = error.strerror
    return named, unreadable


def _shown(home: Home, file: Path) -> str:
    base = home.path.resolve()
    return (file.relative_to(base) if file.is_relative_to(base) else file).as_posix()


def _with_entries(db: Connection, result: ProbeResult) -> ProbeResult:
    found = {f.tool: entries.about(db, tool_subject(f.tool)) for f in result.stale}
    ids = {tool: entry.entry_id for tool, entry in found.items() if entry}
    return result.but(findings=tuple(f.but(entry_id=ids.get(f.tool)) for f in result.findings))
