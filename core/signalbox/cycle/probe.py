"""A probe that a person asks for, with the steps of a cycle that it depends on."""

from datetime import datetime
from pathlib import Path

from signalbox.home import Home
from signalbox.model import time
from signalbox.model.actor import Actor, Role
from signalbox.model.probe import ProbeResult
from signalbox.probe.known_tools import Consent
from signalbox.probe.run import configured_paths, forget_path, probe_path
from signalbox.proposals.drafting.due import draft_due
from signalbox.proposals.publishing.follow_up import follow_up
from signalbox.recall.refresh import refresh_patterns
from signalbox.registry.mirror import sync_registry
from signalbox.scan.indexing import read_what_waits
from signalbox.store import probes


def probe_now(
    home: Home,
    path: Path,
    *,
    actor: Actor,
    tools_file: Path | None = None,
    consent: Consent | None = None,
    at: datetime | None = None,
) -> ProbeResult:
    actor.require(Role.OPERATOR, "probe routines")
    with home.store.lock("cycle"):
        at = at or time.now()
        warnings = [*read_what_waits(home), *sync_registry(home, at), *follow_up(home, at)]
        result = probe_path(home, path, tools_file and tools_file.resolve(), consent, at)
        warnings += [*result.warnings, *draft_due(home, at), *sync_registry(home, at)]
        refresh_patterns(home)
    return result.but(warnings=tuple(dict.fromkeys(warnings)))


def probe_again(home: Home, *, actor: Actor) -> list[str]:
    """Probe what was probed before, or else the home. Gives warnings."""
    with home.store.read() as db:
        earlier = {Path(path): tools for path, tools in probes.paths(db).items()}
    known = dict.fromkeys(configured_paths(home)) | earlier
    gone = [forget_path(home, path) for path in known if not path.exists()]
    targets = {path: tools for path, tools in known.items() if path.exists()} or {home.path: None}
    results = [
        probe_now(home, path, actor=actor, tools_file=Path(tools) if tools else None)
        for path, tools in targets.items()
    ]
    return gone + [warning for result in results for warning in result.warnings]
