"""The demo shows every state, and the checkout's registry is what a cycle makes of the samples."""

import os
import shutil
import subprocess
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from signalbox.admin.demo import samples
from signalbox.admin.demo.build import build_demo
from signalbox.cycle.queries import last_report
from signalbox.cycle.run import run_cycle
from signalbox.home import Home
from signalbox.inbox.escalation_queries import open_escalations
from signalbox.model.entry import HealthRule, Move, Status
from signalbox.model.fitness import AlertKind, ParetoStatus
from signalbox.model.pattern import PatternState
from signalbox.model.time import now
from signalbox.proposals.review.queries import list_proposals
from signalbox.recall.search import list_notebooks
from signalbox.registry.queries import list_entries
from signalbox.registry.savings import savings
from signalbox.signals.queries import list_signals
from signalbox.skills.queries import list_skills

REGISTRY = Path(__file__).parents[2] / "registry"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    users_database = tmp_path_factory.mktemp("user") / "real.db"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIGNALBOX_DATABASE_URL", f"sqlite:///{users_database}")
        assert build_demo(folder) == []
        assert "SIGNALBOX_DATABASE_URL" in os.environ
        assert not users_database.exists()
        patch.delenv("SIGNALBOX_DATABASE_URL")
        home = Home.open(folder)
    with closing(home):
        yield home


def test_it_is_marked_as_a_sample_and_ends_today(demo):
    assert (demo.state_folder / "sample").exists()
    signals = [stored.signal for stored in list_signals(demo, limit=None)]
    assert timedelta(0) <= now() - signals[0].timestamp < timedelta(days=1)
    kinds = {"done", "checkpoint", "hands-up", "blocked", "outcome", "partnership", "learning"}
    assert {signal.kind for signal in signals} >= kinds


def test_every_status_and_rule_appears(demo):
    entries, report = list_entries(demo), last_report(demo)
    assert {entry.status for entry in entries} == set(Status)
    assert {entry.rule for entry in entries} == {*HealthRule, None}
    assert "tool_drift" in {entry.dimension for entry in entries}
    assert Move.RELAPSE in {event.move for entry in entries for event in entry.history}
    assert {event.actor for entry in entries for event in entry.history} >= {"demo script"}
    assert {pattern.state for pattern in report.patterns} == set(PatternState) - {
        PatternState.REOPENED
    }
    assert report.slow_burners
    assert open_escalations(demo).total == 5
    assert "runbook" in {notebook.notebook_id for notebook in list_notebooks(demo)}


def test_every_class_and_alert_appears(demo):
    board = list_skills(demo)
    assert {skill.pareto_status for skill in board.skills} == {*ParetoStatus, None}
    assert "healthy" in {skill.health.state for skill in board.skills}
    assert {alert.kind for alert in board.alerts} == set(AlertKind) - {AlertKind.FAILING}


def test_drafts_were_merged_and_others_wait_with_diffs_that_apply(demo):
    proposals = list_proposals(demo)
    assert {proposal.state for proposal in proposals} >= {"draft", "open", "merged", "rejected"}
    waiting = [proposal for proposal in proposals if proposal.state == "draft" and proposal.diff]
    assert {proposal.kind for proposal in waiting} == {"pr", "new-skill"}
    for proposal in waiting:
        subprocess.run(
            ["git", "apply", "--check"], input=proposal.diff.encode(), cwd=demo.path, check=True
        )
    assert "lockfile" in (demo.path / ".claude/skills/cve-remediation/SKILL.md").read_text()


def test_transcripts_of_three_agents_show_what_worked_and_what_a_fix_saved(demo):
    [lint] = [draft for draft in list_proposals(demo) if "`lint`" in draft.title]
    assert "**Agents:** claude-code, codex, copilot" in lint.body
    assert ("`pnpm run check`" in lint.diff, lint.cost.tokens > 0) == (True, True)
    [saved] = [saving for saving in savings(demo) if saving.cost]
    assert "4 of 5 runs before, 0 of 6 since" in saved.text
    assert not any(draft.needs_answer for draft in list_proposals(demo))


def test_a_folder_with_files_is_left_alone(box):
    box.write("mine.txt", "keep")
    done = box.cli("demo", "--build-only", box.path)
    assert (done.exit_code, os.listdir(box.path)) == (1, ["mine.txt"])
    assert "not empty" in done.stderr


def test_the_checkouts_registry_is_current(box):
    start = samples.LAST_MOMENT - timedelta(days=samples.DAYS)
    report = run_cycle(box.home, [samples.SAMPLES], as_of=samples.LAST_MOMENT, since=start)
    assert (report.ingest.rejected, report.ingest.warnings) == ([], [])
    if os.environ.get("UPDATE_REGISTRY"):
        shutil.rmtree(REGISTRY, ignore_errors=True)
        shutil.copytree(box.path / "registry", REGISTRY, ignore=shutil.ignore_patterns("state"))

    def files(folder):
        return {path.name: path.read_text("utf-8") for path in folder.glob("*.yaml")}

    assert files(REGISTRY) == files(box.path / "registry") != {}, (
        "To regenerate registry/: UPDATE_REGISTRY=1 pytest tests/admin/test_demo.py -k registry"
    )
