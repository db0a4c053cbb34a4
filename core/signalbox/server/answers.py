"""People's answers to a run's escalations, as the agent that asked may have them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from signalbox.agent import sessions
from signalbox.errors import NotFoundError
from signalbox.home import Home
from signalbox.inbox.escalation_actions import mark_delivered
from signalbox.inbox.escalation_queries import find_escalations
from signalbox.model.escalation import Escalation
from signalbox.server.shapes import Answer, AnsweredEscalation, Reply


@dataclass(frozen=True)
class WaitingAgent:
    home: Home
    projects: Sequence[str]
    """Empty for all of them."""
    session_id: str | None
    usual_project: str | None = None
    """Is tried first."""

    def look_up(self, name: str) -> AnsweredEscalation:
        """Return the latest with all answers. Whoever reads that it was resolved stops waiting."""
        found = self._find(name)
        if found[0].is_undelivered and not found[0].answer and self._is_own(found[0]):
            mark_delivered(self.home, [found[0].signal_id])
            found = self._find(name)
        return AnsweredEscalation(**dict(found[0]), answers=_replies(found))

    def has_news(self, name: str) -> bool:
        found = self._find(name)
        is_answer_owed = any(e.answer and e.is_undelivered and self._is_own(e) for e in found)
        return not found[0].is_open or is_answer_owed

    def collect(self, name: str) -> Answer:
        """Its answers then count as delivered, and the hook skips them."""
        found = self._find(name)
        if owed := [e.signal_id for e in found if e.is_undelivered and self._is_own(e)]:
            # Marked before they are read, since a person may take back one that is not yet marked.
            mark_delivered(self.home, owed)
            found = self._find(name)
        latest = found[0]
        return Answer(
            state=latest.state,
            question=latest.cause,
            answer=latest.answer,
            answered_by=latest.closed_by,
            answers=_replies(found),
            still_open=sum(escalation.is_open for escalation in found),
        )

    def _find(self, name: str) -> list[Escalation]:
        """Newest first. Sessions side by side may have given their runs one name."""
        found = self._in_usual_project(name) or find_escalations(self.home, name, self.projects)
        return [escalation for escalation in found if self._is_own(escalation)] or found

    def _in_usual_project(self, name: str) -> list[Escalation]:
        with suppress(NotFoundError):
            if self.usual_project:
                return find_escalations(self.home, name, [self.usual_project])
        return []

    def _is_own(self, escalation: Escalation) -> bool:
        if not (self.session_id and (raised_in := escalation.session_id)):
            return True
        return self.session_id in (raised_in, sessions.heir(str(self.home.state_folder), raised_in))


def _replies(newest_first: Sequence[Escalation]) -> list[Reply]:
    return [
        Reply(signal_id=e.signal_id, question=e.cause, answer=e.answer, answered_by=e.closed_by)
        for e in reversed(newest_first)
        if e.answer
    ]
