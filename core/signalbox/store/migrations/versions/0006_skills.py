"""Create the skills tables."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "skill_log",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("timestamp", sa.BigInteger(), nullable=False),
        sa.Column("skill_name", sa.Text(), nullable=False),
        sa.Column("task_type", sa.Text()),
        sa.Column("quality_score", sa.Double()),
        sa.Column("token_cost", sa.BigInteger()),
        sa.Column("duration_seconds", sa.Double()),
        sa.Column("outcome", sa.Text()),
        sa.Column("project", sa.Text()),
        sa.Column("notes", sa.Text()),
        sa.Column("agent_name", sa.Text()),
        sa.Column("run_id", sa.Text()),
        sa.Column("session_id", sa.Text()),
        sa.Column("cache_read_tokens", sa.BigInteger()),
        sa.Column("cache_creation_tokens", sa.BigInteger()),
        sa.Column("run_key", sa.Text()),
        sa.Column("streams", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("skill_log_by_run", "skill_log", ["run_key", "skill_name"], unique=True)
    op.create_index("skill_log_by_session", "skill_log", ["session_id"])
    op.create_index("skill_log_by_time", "skill_log", ["timestamp"])
    op.create_table(
        "skill_arrivals",
        sa.Column("arrival_key", sa.Text(), nullable=False),
        sa.Column("log_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("arrival_key"),
    )
    op.create_index("skill_arrivals_by_row", "skill_arrivals", ["log_id"])
    tallies = op.create_table(
        "skill_tallies",
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("skill_name", sa.Text(), nullable=False),
        sa.Column("task_type", sa.Text()),
        sa.Column("project", sa.Text()),
        sa.Column("uses", sa.BigInteger(), nullable=False),
        sa.Column("rated", sa.BigInteger(), nullable=False),
        sa.Column("quality_sum", sa.Double()),
        sa.Column("quality_squares", sa.Double()),
        sa.Column("costed", sa.BigInteger(), nullable=False),
        sa.Column("cost_sum", sa.Double()),
        sa.Column("timed", sa.BigInteger(), nullable=False),
        sa.Column("duration_sum", sa.Double()),
        sa.Column("judged", sa.BigInteger(), nullable=False),
        sa.Column("successes", sa.BigInteger(), nullable=False),
        sa.Column("assessed", sa.BigInteger(), nullable=False),
        sa.Column("confidence_sum", sa.Double()),
        sa.Column("first_at", sa.BigInteger(), nullable=False),
        sa.Column("last_at", sa.BigInteger(), nullable=False),
    )
    op.create_index("skill_tallies_by_day", "skill_tallies", ["day"])
    op.create_index("skill_tallies_by_skill", "skill_tallies", [*tallies.c.keys()[1:], "day"])
    op.create_table("skill_stale_days", sa.Column("day", sa.Integer(), nullable=False))
    op.create_index("skill_stale_days_by_day", "skill_stale_days", ["day"])
    _extras()


def _extras() -> None:
    is_postgres = op.get_bind().dialect.name == "postgresql"
    op.execute(_USES)
    op.execute(_PERFORMANCE.format(timestamp=_POSTGRES_TIME if is_postgres else _SQLITE_TIME))
    op.execute(_METRICS.format(name="skill_metrics", keys="skill_name"))
    op.execute(_METRICS.format(name="skill_agent_metrics", keys="skill_name, agent_name"))
    op.execute(_PARETO)
    for table in _TIME_COLUMNS:
        for event, rows in _EVENTS.items():
            name = f"{table}_{event.lower()}_marks_days"
            marks = "".join(_mark_days(table, row) for row in rows)
            trigger = f"CREATE TRIGGER {name} AFTER {event} ON {table} FOR EACH ROW"
            if is_postgres:
                op.execute(
                    f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql"
                    f" AS $$ BEGIN {marks} RETURN NULL; END $$"
                )
                op.execute(f"{trigger} EXECUTE FUNCTION {name}()")
            else:
                op.execute(f"{trigger} BEGIN {marks} END")


def _mark_days(table: str, row: str) -> str:
    """Statements that mark as stale the row's own day and that of its run in the other table."""
    [other] = _TIME_COLUMNS.keys() - {table}
    own_day = f"{row}.{_TIME_COLUMNS[table]} / 86400000000"
    other_day = f"{other}.{_TIME_COLUMNS[other]} / 86400000000"
    unmarked = "{0} IS NOT NULL AND NOT EXISTS (SELECT 1 FROM skill_stale_days WHERE day = {0})"
    return f"""
        INSERT INTO skill_stale_days SELECT {own_day} WHERE {unmarked.format(own_day)};
        INSERT INTO skill_stale_days SELECT {other_day} FROM {other}
            WHERE {other}.run_key = {row}.run_key AND {unmarked.format(other_day)};"""


_TIME_COLUMNS = {"runs": "last_at", "skill_log": '"timestamp"'}
_EVENTS = {"INSERT": ["NEW"], "UPDATE": ["OLD", "NEW"], "DELETE": ["OLD"]}

_JOINED = """
    coalesce(l.task_type, lower(r.task_type)) AS task_type,
    coalesce(l.quality_score, r.quality / 5) AS quality_score,
    coalesce(l.token_cost, r.tokens) AS token_cost,
    coalesce(l.duration_seconds, r.duration_seconds) AS duration_seconds,
    coalesce(l.outcome, CASE WHEN r.quality >= 4 THEN 'success' WHEN r.quality >= 2 THEN 'partial'
        WHEN r.quality < 2 THEN 'failure' END) AS outcome,
    coalesce(r.project, l.project) AS project,
    l.notes,
    coalesce(r.agent, l.agent_name) AS agent_name,
    coalesce(l.run_id, r.run_id) AS run_id,
    coalesce(l.session_id, r.session_id) AS session_id,
    l.cache_read_tokens, l.cache_creation_tokens, r.run_key, l.id AS log_id, r.confidence"""

# First the runs that signals name a skill for, then the logged runs that are not among them.
_USES = f"""
CREATE VIEW skill_uses AS
SELECT r.run_key AS id, r.last_at AS "timestamp", r.skill AS skill_name, {_JOINED}
FROM runs r LEFT JOIN skill_log l ON l.run_key = r.run_key AND l.skill_name = r.skill
WHERE r.skill IS NOT NULL AND r.last_at IS NOT NULL
UNION ALL
SELECT l.id, l."timestamp", l.skill_name, {_JOINED}
FROM skill_log l
LEFT JOIN runs r ON r.run_key = l.run_key AND (r.skill IS NULL OR r.skill = l.skill_name)
WHERE r.skill IS NULL OR r.last_at IS NULL"""

_SQLITE_TIME = """strftime('%Y-%m-%dT%H:%M:%SZ', "timestamp" / 1000000, 'unixepoch')"""
_POSTGRES_TIME = 'to_timestamp("timestamp" / 1000000)'

_PERFORMANCE = """
CREATE VIEW skill_performance AS
SELECT id, {timestamp} AS "timestamp", skill_name, task_type, quality_score, token_cost,
    duration_seconds, outcome, project, notes, agent_name, run_id, session_id,
    cache_read_tokens, cache_creation_tokens
FROM skill_uses"""

_METRICS = """
CREATE VIEW {name} AS
SELECT {keys}, count(*) AS total_uses, avg(quality_score) AS avg_quality,
    avg(CAST(token_cost AS DOUBLE PRECISION)) AS avg_cost, avg(duration_seconds) AS avg_duration,
    CASE WHEN count(outcome) > 0 THEN
        CAST(count(CASE WHEN outcome = 'success' THEN 1 END) AS DOUBLE PRECISION) / count(*)
    END AS success_rate,
    min("timestamp") AS first_used, max("timestamp") AS last_used
FROM skill_performance GROUP BY {keys}"""

# The margins keep a value that equals the mean from passing it through rounding.
_PARETO = """
CREATE VIEW skill_pareto AS
SELECT skill_name, total_uses, avg_quality, avg_cost, avg_duration, success_rate, first_used,
    last_used,
    CASE WHEN avg_quality IS NULL OR avg_cost IS NULL THEN NULL
        WHEN avg_quality > mean_quality + 1e-9 AND avg_cost < mean_cost - 1e-6 THEN 'PARETO-OPTIMAL'
        WHEN avg_quality < mean_quality - 1e-9 AND avg_cost > mean_cost + 1e-6 THEN 'DOMINATED'
        ELSE 'TRADE-OFF'
    END AS pareto_status
FROM (
    SELECT *, avg(avg_quality) OVER () AS mean_quality, avg(avg_cost) OVER () AS mean_cost
    FROM skill_metrics
) AS compared
WHERE total_uses >= 3"""
