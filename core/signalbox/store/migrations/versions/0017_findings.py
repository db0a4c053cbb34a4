"""Findings are no longer also stored as made-up signals, and sessions get their figures."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_COUNTS = ("stepped_in", "input_tokens", "output_tokens", "cache_creation", "cache_read")
_FINDINGS = "SELECT text_id FROM observations"
_MADE_UP = "SELECT signal_id FROM signals WHERE source = 'transcripts'"
_REGISTERED = "SELECT group_id FROM entries WHERE group_id IS NOT NULL"


def upgrade() -> None:
    db = op.get_bind()
    for name in _COUNTS:
        column = sa.Column(name, sa.BigInteger(), nullable=False, server_default="0")
        op.add_column("observed_runs", column)
    for name in ("title", "skills"):
        op.add_column(
            "observed_runs", sa.Column(name, sa.Text(), nullable=False, server_default="")
        )
    op.add_column("transcripts", sa.Column("gap", sa.Text()))
    op.create_index("transcripts_by_run", "transcripts", ["run_id"])
    op.create_index("observations_by_time", "observations", ["workspace", "at"])
    for name in ("uncached_tokens", "failed_calls", "stepped_in"):
        op.add_column("skill_log", sa.Column(name, sa.BigInteger()))
    told = sa.text("(coalesce(failed_calls, uncached_tokens) IS NOT NULL)")
    op.create_index(
        "skill_log_observed", "skill_log", ["skill_name"], sqlite_where=told, postgresql_where=told
    )
    # Where a log or an import told of the run too, the figure may be theirs.
    op.execute(
        "UPDATE skill_log SET uncached_tokens = token_cost, token_cost = token_cost + "
        "coalesce(cache_creation_tokens, 0) + coalesce(cache_read_tokens, 0) / 10 "
        "WHERE streams = 'transcript'"
    )
    _convert_written_sections(db)
    _convert_tool_failures(db)
    _release_unconfirmed_messages(db)
    for statement in (
        f"DELETE FROM notes WHERE signal_id IN ({_MADE_UP})",
        "DELETE FROM signals WHERE source = 'transcripts'",
        "DELETE FROM runs WHERE observed AND run_key NOT IN (SELECT run_key FROM signals)",
        "DELETE FROM outbox WHERE kind = 'observed_blocker'",
        f"UPDATE texts SET pending = false WHERE text_id IN ({_FINDINGS})",
        "DELETE FROM state WHERE name = 'findings_unsettled'",
        "INSERT INTO state (name, value) "
        "VALUES ('findings_unsettled', 'yes'), ('messages_ungrouped', 'yes')",
    ):
        op.execute(statement)
    op.drop_table("tool_failures")
    op.drop_column("runs", "observed")


def _convert_written_sections(db: sa.Connection) -> None:
    """A section that a model wrote is in the change too, so only its author needs keeping."""
    update = sa.text("UPDATE proposals SET body = :body WHERE proposal_id = :name")
    for name, text in db.execute(sa.text("SELECT proposal_id, body FROM proposals")).all():
        body = json.loads(text)
        if section := body.pop("advice", None):
            step = {"at": body["drafted_at"], "actor": section["model"], "what": "written"}
            body["history"] = [*body.get("history", [])[:1], step, *body.get("history", [])[1:]]
        db.execute(update, {"name": name, "body": json.dumps(body)})


def _convert_tool_failures(db: sa.Connection) -> None:
    """Turn the failed calls that format 0010 kept into findings."""
    known = set(db.scalars(sa.text("SELECT key FROM observations")))
    reported = {(run_id, note): rest for run_id, note, *rest in _reported(db)}
    failures = db.execute(
        sa.text("SELECT failure_id, run_id, note, unknown_tool FROM tool_failures")
    )
    insert = sa.text(
        "INSERT INTO observations (workspace, key, text_id, run_id, agent, at, calls, tokens, "
        "seconds, body) VALUES (:workspace, :key, :text_id, :run_id, :agent, :at, 0, 0, 0, :body)"
    )
    for key, run_id, note, tool in failures.all():
        if key in known or (run_id, note) not in reported:
            continue
        text_id, workspace, agent, at = reported[run_id, note]
        body = {"key": key, "source_id": key, "note": note, "name": tool or ""}
        body["at"] = (_EPOCH + timedelta(microseconds=at)).isoformat()
        body["kind"] = "no-such-tool" if tool else "blocked"
        row = {"workspace": workspace or "default", "key": key, "text_id": text_id, "at": at}
        text = json.dumps(body, separators=(",", ":"))
        db.execute(insert, row | {"run_id": run_id, "agent": agent or "", "body": text})


def _reported(db: sa.Connection) -> Iterator[tuple[Any, ...]]:
    """Yield each failure's run, note, text id, project, agent and time, stored or still queued."""
    yield from map(
        tuple,
        db.execute(
            sa.text(
                "SELECT runs.run_id, texts.text, texts.text_id, runs.project, runs.agent, "
                "notes.occurred_at FROM notes JOIN texts ON texts.text_id = notes.text_id "
                "JOIN runs ON runs.run_key = notes.run_key WHERE runs.observed"
            )
        ).all(),
    )
    queued = sa.text("SELECT payload FROM outbox WHERE kind = 'observed_blocker'")
    for signal in map(json.loads, db.scalars(queued).all()):
        at = (datetime.fromisoformat(signal["timestamp"]) - _EPOCH) // timedelta(microseconds=1)
        for dimension, notes in signal["patterns"].items():
            for note in [notes] if isinstance(notes, str) else notes:
                text_id = sha256(f"{dimension}\x1f{note}".encode()).hexdigest()[:20]
                yield (
                    signal["run_id"],
                    note,
                    text_id,
                    signal.get("project"),
                    signal["agent_name"],
                    at,
                )


def _release_unconfirmed_messages(db: sa.Connection) -> None:
    """Those that a phrase picked out, and that nobody decided on, are now grouped by meaning."""
    loose = sa.text(
        "SELECT placements.text_id FROM placements JOIN groups ON groups.group_id = "
        "placements.group_id WHERE groups.observed AND placements.text LIKE 'People say: %' "
        f"AND groups.settled_by IS NULL AND groups.group_id NOT IN ({_REGISTERED})"
    )
    for text_id in db.scalars(loose).all():
        its = {"text_id": text_id}
        found = sa.text("SELECT workspace, key, body FROM observations WHERE text_id = :text_id")
        for workspace, key, body in db.execute(found, its).all():
            one = {"workspace": workspace, "key": key}
            where = "WHERE workspace = :workspace AND key = :key AND text_id ="
            db.execute(sa.text(f"DELETE FROM observations {where} ''"), one)
            db.execute(
                sa.text(f"UPDATE observations SET text_id = '', body = :body {where} :text_id"),
                one
                | its
                | {"body": json.dumps(json.loads(body) | {"note": ""}, separators=(",", ":"))},
            )
        for table in ("placements", "texts"):
            db.execute(sa.text(f"DELETE FROM {table} WHERE text_id = :text_id"), its)
    op.execute(
        "DELETE FROM groups WHERE observed AND group_id NOT IN (SELECT group_id FROM placements) "
        f"AND group_id NOT IN ({_REGISTERED})"
    )
