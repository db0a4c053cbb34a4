"""Registry entries as they are now, with what the runs that met them found."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from signalbox.agent.lookup.reader import Reader, marks
from signalbox.privacy import Audience, Origin, text_for
from signalbox.privacy.origins import unknown_origin

_COLUMNS = "uid, group_id, body"
_RETIRED = ("superseded", "withdrawn")
_APPROVED = ("approved", "open", "merged", "done")
# A sample, so that an entry of 50,000 runs costs no more than one of 200.
_RUNS_OF_GROUP = """
    SELECT notes.run_key FROM placements JOIN notes ON notes.text_id = placements.text_id
    WHERE placements.group_id = ? LIMIT 200
"""


class RegisteredProblem(NamedTuple):
    uid: str
    group_id: str | None
    entry_id: str
    summary: str
    dimension: str
    status: str
    severity: str
    runs: int
    last_seen: float
    """In seconds since 1970."""
    action_ref: str | None
    validated: bool
    origin: Origin
    """Who wrote its summary."""
    has_stopped: bool
    is_approved: bool
    """Whether a person has approved a proposal for it, and so has read its summary."""
    workaround: str | None = None

    @property
    def told(self) -> str:
        """Its summary as an agent may be told it, which may be nothing."""
        audience = Audience.AGENT_LOOKUP if self.is_approved else Audience.AGENT_PROMPT
        return text_for(audience, self.origin, self.summary)

    @property
    def is_worth_telling(self) -> bool:
        return self.status != "resolved" and not self.has_stopped and bool(self.told)


def by_uid(db: Reader, uids: Sequence[str]) -> list[RegisteredProblem]:
    return _load(db, f"uid IN ({marks(uids)})", *uids)


def still_open(db: Reader) -> list[RegisteredProblem]:
    """Return those that an agent is told of at its start."""
    found = _load(db, "status NOT IN ('resolved', 'wont-fix')")
    return [problem for problem in found if problem.is_worth_telling]


def with_findings(db: Reader, problem: RegisteredProblem) -> RegisteredProblem:
    """Add whether an outcome rated any of its runs, and what those runs did about it."""
    if problem.group_id is None:
        return problem
    rated = db.rows(
        f"SELECT 1 FROM runs WHERE run_key IN ({_RUNS_OF_GROUP}) AND quality IS NOT NULL LIMIT 1",
        problem.group_id,
    )
    is_workaround = problem.dimension == "improvisation"
    workaround = problem.summary if is_workaround else _best_workaround(db, problem.group_id)
    workaround = workaround and text_for(Audience.AGENT_PROMPT, Origin.AGENT, workaround)
    return problem._replace(validated=bool(rated), workaround=workaround)


def _best_workaround(db: Reader, group_id: str) -> str | None:
    """The improvisation of the best-rated run, else the commonest. Never one of a failed run."""
    rows = db.rows(
        f"""
        SELECT texts.text FROM ({_RUNS_OF_GROUP}) AS met
        CROSS JOIN notes CROSS JOIN texts CROSS JOIN runs
        WHERE notes.run_key = met.run_key AND texts.text_id = notes.text_id
            AND runs.run_key = met.run_key
            AND texts.dimension = 'improvisation' AND coalesce(runs.quality, 3) >= 2
        GROUP BY texts.text
        ORDER BY max(coalesce(runs.quality, 3)) DESC, count(*) DESC, texts.text LIMIT 1
        """,
        group_id,
    )
    return str(rows[0][0]) if rows else None


def _load(db: Reader, condition: str, *values: object) -> list[RegisteredProblem]:
    problems = []
    for uid, group_id, body in db.rows(
        f"SELECT {_COLUMNS} FROM entries WHERE {condition}", *values
    ):
        entry = json.loads(body)
        if entry["resolution"]["resolution_type"] in _RETIRED:
            continue
        problem = RegisteredProblem(
            uid=uid,
            group_id=group_id,
            entry_id=entry["entry_id"],
            summary=entry["pattern_summary"],
            dimension=entry["dimension"],
            status=entry["status"],
            severity=entry["severity"],
            runs=entry["evidence"]["signal_count"],
            last_seen=datetime.fromisoformat(entry["evidence"]["last_seen"]).timestamp(),
            action_ref=entry["action_ref"],
            validated=entry["rule"] == "overconfident",  # That rule fires on outcomes alone.
            origin=Origin(entry.get("origin") or unknown_origin(entry.get("observed", False))),
            has_stopped=bool(entry.get("stopped")),
            is_approved=any(proposal["state"] in _APPROVED for proposal in entry["proposals"]),
        )
        problems.append(problem)
    return problems
