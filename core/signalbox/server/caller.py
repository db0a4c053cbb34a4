"""What an agent can ask for, by HTTP or by MCP. Each call checks its scope and workspace here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from signalbox.access.tokens import require_still_valid
from signalbox.cycle import queries as cycle_queries
from signalbox.cycle.questions import pose_questions, take_answers
from signalbox.home import Home
from signalbox.inbox import escalation_queries
from signalbox.judge.store_answers import AnswerCounts
from signalbox.mining.storing import take_in_observed
from signalbox.model.access import Grant, Scope
from signalbox.model.actor import Actor, Role
from signalbox.model.escalation import Escalation
from signalbox.model.fitness import Advice, SkillFitness
from signalbox.model.intake import IntakeResult
from signalbox.model.observation import EvidenceItem, ObservedRun
from signalbox.model.pattern import Pattern
from signalbox.model.performance import PerformanceRow, SkillRun
from signalbox.model.recall import Added, Hit, KnownProblem, Note, Notebook
from signalbox.model.report import CycleSummary, Report
from signalbox.model.signal import Signal
from signalbox.model.verdict import Question
from signalbox.privacy import Audience
from signalbox.proposals.review.hand_off import prompt_for
from signalbox.recall import actions, known
from signalbox.recall import search as recall
from signalbox.registry.queries import entry_evidence
from signalbox.reports.formats import with_findings_masked
from signalbox.server.answers import WaitingAgent
from signalbox.server.shapes import Page, Paging
from signalbox.signals import intake
from signalbox.signals import queries as signal_queries
from signalbox.skills import advice_queries
from signalbox.skills import queries as skill_queries
from signalbox.skills.actions import log_run


@dataclass(frozen=True)
class Caller:
    home: Home
    grant: Grant

    @property
    def own_project(self) -> str | None:
        """What an agent on this machine means when it names none."""
        return (self.home.settings.project or self.home.path.name) if self.grant.is_local else None

    def send_signals(self, data: bytes) -> IntakeResult:
        self.grant.require(Scope.WRITE)
        source = f"http ({self.grant.name})"
        return intake.take_in_bytes(self.home, data, source, projects=self.grant.workspaces)

    def log_runs(self, runs: Sequence[SkillRun]) -> list[PerformanceRow]:
        self.grant.require(Scope.WRITE)
        placed = [run.but(project=self.grant.choose_workspace(run.project)) for run in runs]
        return [log_run(self.home, run, actor=self.grant.actor) for run in placed]

    def add_observed(self, runs: Sequence[ObservedRun]) -> IntakeResult:
        self.grant.require(Scope.WRITE)
        for run in runs:
            self.grant.require_workspace(run.workspace)
        return IntakeResult(accepted=take_in_observed(self.home, runs))

    def signals(self, kind: str | None, project: str | None, paging: Paging) -> Page[Signal]:
        self.grant.require(Scope.READ)
        found = signal_queries.list_signals(
            self.home,
            signal_type=kind,
            project=self.grant.choose_workspace(project),
            limit=paging.limit + 1,
            offset=paging.offset,
        )
        return paging.page([stored.signal for stored in found])

    def open_escalations(self, project: str | None, paging: Paging) -> Page[Escalation]:
        self.grant.require(Scope.READ)
        project = self.grant.choose_workspace(project)
        queue = escalation_queries.open_escalations(
            self.home, project=project, limit=paging.limit + 1, offset=paging.offset
        )
        return paging.page(queue.items)

    def asker(self, project: str | None, session_id: str | None) -> WaitingAgent:
        """It finds no escalation outside the token's workspaces, nor outside `project`."""
        self.grant.require(Scope.READ)
        require_still_valid(self.home, self.grant)
        if project:
            self.grant.require_workspace(project)
            return WaitingAgent(self.home, [project], session_id)
        return WaitingAgent(self.home, self.grant.workspaces, session_id, self.own_project)

    def patterns(self, paging: Paging) -> Page[Pattern]:
        self._require_everywhere(Scope.READ)
        report = cycle_queries.last_report(self.home)
        return paging.page(self._for_agents(report).patterns[paging.offset :] if report else ())

    def evidence(self, entry_id: str, paging: Paging) -> Page[EvidenceItem]:
        self._require_everywhere(Scope.READ)
        found = entry_evidence(self.home, entry_id)[paging.offset :][: paging.limit + 1]
        rewrite = partial(self.home.text_for, Audience.AGENT_LOOKUP)
        return paging.page([item.rewritten(rewrite) for item in found])

    def fix_prompt(self, name: str) -> str:
        """It quotes evidence, which may be any workspace's."""
        self._require_everywhere(Scope.READ)
        return prompt_for(self.home, name)

    def cycles(self, paging: Paging) -> Page[CycleSummary]:
        self._require_everywhere(Scope.READ)
        latest = cycle_queries.list_cycles(self.home, paging.offset + paging.limit + 1)
        return paging.page(latest[paging.offset :])

    def report(self, cycle_id: str) -> Report:
        self._require_everywhere(Scope.READ)
        return self._for_agents(cycle_queries.cycle_report(self.home, cycle_id))

    def skills(self, paging: Paging) -> Page[SkillFitness]:
        self._require_everywhere(Scope.READ)
        return paging.page(skill_queries.list_skills(self.home).skills[paging.offset :])

    def advice(self, skill: str | None) -> list[Advice]:
        self._require_everywhere(Scope.READ)
        return advice_queries.advise(self.home, skill=skill)

    def known_problems(self, text: str, limit: int) -> list[KnownProblem]:
        """All workspaces share the registry."""
        self.grant.require(Scope.RECALL)
        return known.known_problems(self.home, text, limit)

    def search(self, workspace: str | None, query: str, limit: int) -> list[Hit]:
        workspace = self._workspace(Scope.RECALL, workspace)
        return recall.search(self.home, query, workspace=workspace, limit=limit)

    def notebooks(self, workspace: str) -> list[Notebook]:
        return recall.list_notebooks(self.home, self._workspace(Scope.RECALL, workspace))

    def add_notes(self, workspace: str | None, notebook: str, notes: Sequence[Note]) -> Added:
        workspace = self._workspace(Scope.NOTES, workspace)
        return actions.add_notes(
            self.home, notebook, notes, actor=self.grant.actor, workspace=workspace
        )

    def judge_questions(self, kind: str, limit: int) -> list[Question]:
        return pose_questions(self.home, actor=self._judge(), kind=kind, limit=limit)

    def judge_answers(self, answers: list[dict[str, Any]]) -> AnswerCounts:
        return take_answers(self.home, answers, actor=self._judge())

    def _for_agents(self, report: Report) -> Report:
        return with_findings_masked(report, self.home.text_for)

    def _judge(self) -> Actor:
        """Saying which notes are one problem is a reviewer's work, lent for these calls only."""
        self._require_everywhere(Scope.JUDGE)
        return Actor(self.grant.name, Role.REVIEWER)

    def _require_everywhere(self, scope: Scope) -> None:
        self.grant.require(scope)
        self.grant.require_workspace(None)

    def _workspace(self, scope: Scope, asked: str | None) -> str:
        self.grant.require(scope)
        return recall.workspace_of(self.home, self.grant.choose_workspace(asked))
