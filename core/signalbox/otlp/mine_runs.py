"""The cycle's step: mines each run that has new steps, and deletes the steps that are old."""

from collections import defaultdict
from collections.abc import Sequence

from signalbox.home import Home
from signalbox.mining.findings import Setting
from signalbox.mining.rules import Rulebook, rules_of
from signalbox.mining.runs import mine_run
from signalbox.mining.storing import store_runs
from signalbox.model.observation import ObservedRun
from signalbox.model.time import now
from signalbox.otlp.runs import run_ids, transcript_of
from signalbox.otlp.steps import TraceStep
from signalbox.store import observed_runs, otlp
from signalbox.store.sql import batches

_THREADS_AT_ONCE = 200


def mine_steps(home: Home) -> None:
    """The caller holds the cycle's lock. Steps that come meanwhile wait for the next cycle."""
    by_workspace: dict[str, list[str]] = defaultdict(list)
    with home.store.read() as db:
        for workspace, thread in otlp.waiting_threads(db):
            by_workspace[workspace].append(thread)
    for workspace, threads in by_workspace.items():
        for batch in batches(threads, _THREADS_AT_ONCE):
            _mine_threads(home, workspace, batch)
    with home.store.write() as db:
        otlp.drop_mined(db, now() - home.settings.server.keep_spans)


def _mine_threads(home: Home, workspace: str, threads: Sequence[str]) -> None:
    with home.store.read() as db:
        rows = otlp.of_threads(db, workspace, threads)
        steps = [TraceStep.from_json(row.body) for row in rows]
        places = run_ids(steps)
        placed = [row._replace(run_id=places[row.thread, row.step_id]) for row in rows]
        # A run that loses steps to a conversation has changed too.
        touched = {row.run_id for row in (*rows, *placed) if row.run_id}
        others = [row for row in otlp.of_runs(db, workspace, touched) if row.thread not in threads]
    by_run: dict[str | None, list[TraceStep]] = defaultdict(list)
    steps += (TraceStep.from_json(row.body) for row in others)
    for row, step in zip([*placed, *others], steps, strict=True):
        by_run[row.run_id].append(step)
    rules = rules_of(home.path)
    mined = list(filter(None, (_mined(workspace, n, by_run[n], rules) for n in sorted(touched))))
    with home.store.write() as db:
        store_runs(db, mined, moving=True)
        for emptied in {row.run_id for row in rows if row.run_id} - {run.run_id for run in mined}:
            observed_runs.drop_run(db, workspace, emptied)
        otlp.place(db, (new for old, new in zip(rows, placed, strict=True) if new != old))


def _mined(
    workspace: str, run_id: str, steps: Sequence[TraceStep], rules: Rulebook
) -> ObservedRun | None:
    if not (transcript := transcript_of(steps, run_id)):
        return None
    return mine_run(
        [transcript],
        Setting(rules, transcript.folder, {}, now()),
        run_id=run_id,
        workspace=workspace,
    )
