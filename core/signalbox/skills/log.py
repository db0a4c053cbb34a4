"""Takes skill runs into the performance log, so that a run told by several streams is one row."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple
from uuid import uuid4

from signalbox.model.base import stable_id
from signalbox.model.performance import LoggedRun, SkillRun, Stream, last_part, may_be_one_skill
from signalbox.model.signal import run_key
from signalbox.model.time import now
from signalbox.privacy import mask_secrets
from signalbox.store import Connection, run_owners, skill_log

FIGURES = ("quality_score", "token_cost", "duration_seconds", "outcome")
_NUMBERED = re.compile(r"(?P<word>[^\W\d]*)[\s#_-]*\d{1,4}(?:[.,]0+)?")


class KeyedRun(NamedTuple):
    run: SkillRun
    keys: tuple[str, ...] = ()
    """What it will be known by if it comes again."""


def record_observed(db: Connection, runs: Mapping[str, SkillRun]) -> None:
    """Log runs that transcripts show. The same key again replaces its figures."""
    keyed = [KeyedRun(run, (stable_id("transcript", key, length=32),)) for key, run in runs.items()]
    if keyed:
        record(db, keyed, "transcript")


def record(db: Connection, arrivals: Sequence[KeyedRun], stream: Stream) -> list[LoggedRun | None]:
    """Add each run to the row that it belongs to, or as a new one. Gives each row as it was."""
    arrivals = [arrival._replace(run=masked(arrival.run)) for arrival in arrivals]
    log_ids = skill_log.arrivals(db, (key for arrival in arrivals for key in arrival.keys))
    rows = _Rows(db, [arrival.run for arrival in arrivals], log_ids)
    changed, before = {}, []
    for run, keys in arrivals:
        run = rows.named_as_its_signals(run)
        known = next((rows.by_id[log_ids[key]] for key in keys if key in log_ids), None)
        row = known or rows.match(run, stream)
        before.append(row)
        row = row.joined(run, stream) if row else _new_row(run, stream)
        if row.run_key is None and run.run_id and not rows.of_run(run):
            row = row.but(run_key=rows.key_of(run))
        changed[row.id] = rows.put(row)
        log_ids.update(dict.fromkeys(keys, row.id))
    skill_log.save(db, changed.values())
    skill_log.remember(db, log_ids)
    skill_log.link_sessions(db, {row.session_id for row in changed.values() if row.session_id})
    return before


class _Rows:
    """The rows that a batch of runs might belong to."""

    def __init__(self, db: Connection, runs: Sequence[SkillRun], log_ids: dict[str, str]) -> None:
        self._keys = _run_keys(db, runs)
        named = [(key, i, project) for (i, project), key in self._keys.items() if project]
        self._owners = run_owners.of(db, named)
        self._keys |= {(i, p): self._owners.key_for(key, i, p) for key, i, p in sorted(named)}
        self._signalled = skill_log.stored_runs(db, self._keys.values())
        self.by_id: dict[str, LoggedRun] = {}
        self._by_run: dict[str | None, dict[str, LoggedRun]] = defaultdict(dict)
        self._by_session: dict[tuple[str | None, str], dict[str, LoggedRun]] = defaultdict(dict)
        for row in (
            *skill_log.having(db, "id", log_ids.values()),
            *skill_log.having(db, "run_key", self._keys.values()),
            *skill_log.having(db, "session_id", (run.session_id for run in runs)),
        ):
            self.put(row)

    def put(self, row: LoggedRun) -> LoggedRun:
        self.by_id[row.id] = row
        if row.run_key:
            self._by_run[row.run_key][row.skill_name] = row
        if row.session_id:
            self._by_session[row.session_id, last_part(row.skill_name)][row.id] = row
        return row

    def key_of(self, run: SkillRun) -> str | None:
        return self._keys[run.run_id, run.project] if run.run_id else None

    def of_run(self, run: SkillRun) -> LoggedRun | None:
        rows = self._by_run[self.key_of(run)]
        alike = (row for name, row in rows.items() if may_be_one_skill(name, run.skill_name))
        return rows.get(run.skill_name) or next(alike, None)

    def named_as_its_signals(self, run: SkillRun) -> SkillRun:
        name = self._signalled.get(self.key_of(run) or "")
        is_renamed = name != run.skill_name and may_be_one_skill(run.skill_name, name)
        return run.but(skill_name=name) if name and is_renamed else run

    def match(self, run: SkillRun, stream: Stream) -> LoggedRun | None:
        if row := self.of_run(run):
            return None if stream == "import" and _reuses_its_number(row, run) else row
        in_session = self._by_session[run.session_id, last_part(run.skill_name)].values()
        candidates = [
            row
            for row in in_session
            if _may_be_the_same(row, run, stream)
            and not (run.project and self._owners.are_apart(run.project, row.project))
        ]
        moment = run.timestamp or now()
        return min(candidates, key=lambda row: row.seconds_from(moment), default=None)


def _reuses_its_number(row: LoggedRun, run: SkillRun) -> bool:
    """Sheets count their runs from 1 again and again, so `2` or `run-2` alone names no run."""
    if not (numbered := _NUMBERED.fullmatch(run.run_id or "")):
        return False
    told = [
        (getattr(row, name), new) for name in FIGURES if (new := getattr(run, name)) is not None
    ]
    differs = any(old not in (None, new) for old, new in told)
    completes = not differs and any(old is None for old, _ in told)
    apart = abs((run.timestamp or now()) - row.timestamp)
    is_bare, is_far = not numbered["word"], apart >= timedelta(days=1)
    if "import" not in row.streams:
        return is_bare and is_far and differs
    return (is_far or not completes) if is_bare else bool(apart) and not completes


def _may_be_the_same(row: LoggedRun, run: SkillRun, stream: Stream) -> bool:
    """A session can use a skill twice, and then each stream tells of it twice."""
    if not may_be_one_skill(row.skill_name, run.skill_name):
        return False
    if run.run_id and (row.run_id or row.run_key):
        return False
    if stream == "log" and not run.may_be_in(row.project):
        return False
    if stream == "log" and run.timestamp == row.timestamp:
        return True  # A hook sends a run again as it grows.
    if stream not in row.streams:
        return True
    adds_only = all(None in (getattr(row, name), getattr(run, name)) for name in FIGURES)
    return stream == "log" and adds_only and any(getattr(run, name) is not None for name in FIGURES)


def _new_row(run: SkillRun, stream: Stream) -> LoggedRun:
    told = dict(run) | {"timestamp": run.timestamp or now()}
    return LoggedRun(**told, id=f"log-{uuid4().hex}", streams=(stream,))


def _run_keys(db: Connection, runs: Sequence[SkillRun]) -> dict[tuple[str, str | None], str]:
    """By run id and project. Where only one side names a project, the id's only run is meant."""
    named = {(run.run_id, run.project) for run in runs if run.run_id}
    needs_projects = any(not project and run_key(i, "any") != i for i, project in named)
    projects = skill_log.projects(db) if needs_projects else []
    options = {
        (run_id, project): {
            run_key(run_id, p) for p in (None, *([project] if project else projects))
        }
        for run_id, project in named
    }
    stored = skill_log.stored_runs(db, {key for keys in options.values() for key in keys})
    found = {pair: keys & stored.keys() for pair, keys in options.items()}
    return {pair: min(keys) if len(keys) == 1 else run_key(*pair) for pair, keys in found.items()}


def masked(run: SkillRun) -> SkillRun:
    texts = {name: mask_secrets(value) for name, value in run if isinstance(value, str)}
    task_type = texts.get("task_type")
    return run.but(**texts | {"task_type": task_type and task_type.lower()})
