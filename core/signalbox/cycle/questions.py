"""The kinds of question, and who answers them: the configured model, or an agent with no key."""

from datetime import datetime
from enum import Enum, auto

from signalbox.errors import InvalidInputError
from signalbox.grouping.place_notes import place_pending
from signalbox.home import Home
from signalbox.judge.answers import addressed
from signalbox.judge.apply_verdicts import apply_verdicts
from signalbox.judge.asker import Asker, in_turns
from signalbox.judge.claims import CLAIMS
from signalbox.judge.corrections import apply_restored
from signalbox.judge.grouping_kind import GROUPING
from signalbox.judge.kinds import QuestionKind, Round
from signalbox.judge.store_answers import AnswerCounts, RejectedAnswer
from signalbox.llm import connect
from signalbox.mining.questions import KIND as TRANSCRIPTS
from signalbox.model import time
from signalbox.model.actor import Actor, Role
from signalbox.model.progress import Progress, silent
from signalbox.model.verdict import Question
from signalbox.proposals.drafting.model_rewrites import KIND as DRAFTS
from signalbox.registry.mirror import read_registry, sync_registry


class Stage(Enum):
    BEFORE_DETECTION = auto()
    AFTER_DETECTION = auto()


KINDS: tuple[tuple[QuestionKind, Stage], ...] = (
    (CLAIMS, Stage.BEFORE_DETECTION),
    (GROUPING, Stage.BEFORE_DETECTION),
    (TRANSCRIPTS, Stage.BEFORE_DETECTION),
    (DRAFTS, Stage.AFTER_DETECTION),
)

ALL = "all"


def pose_questions(
    home: Home,
    *,
    actor: Actor,
    kind: str = GROUPING.name,
    limit: int = 100,
    progress: Progress = silent,
) -> list[Question]:
    """Questions for an agent or a person to answer. They stay the same until something changes."""
    actor.require(Role.REVIEWER, "ask for the judge's questions")
    if not (kinds := [each for each, _ in KINDS if kind in (ALL, each.name)]):
        names = ", ".join(each.name for each, _ in KINDS)
        raise InvalidInputError(f"No kind of question is named {kind!r}. Use {names} or {ALL}.")
    with home.store.lock("cycle"):
        read_registry(home)
        apply_restored(home)
        place_pending(home, progress)
        apply_verdicts(home, time.now())
        wanted = Round(None, max(limit, 0), alongside=frozenset(each.name for each in kinds))
        posed = in_turns(home, [(each, wanted) for each in kinds])
    return [question for _, question in posed[: wanted.limit]]


def take_answers(home: Home, answers: object, *, actor: Actor) -> AnswerCounts:
    """Keep every valid answer and regroup. Raising what became actionable is the next cycle's."""
    actor.require(Role.REVIEWER, "answer the judge's questions")
    fresh, rejected = [], []
    with home.store.lock("cycle"):
        read_registry(home)
        for number, value in enumerate(answers if isinstance(answers, list) else [answers], 1):
            try:
                question_id, answer = addressed(value)
                fresh.append(_kind_of(question_id).record(home, question_id, answer, actor))
            except InvalidInputError as error:
                rejected.append(RejectedAnswer(source=f"answer {number}", reason=str(error)))
        applied = apply_verdicts(home, time.now(), answered_by=actor)
        sync_registry(home)
    return AnswerCounts(
        accepted=fresh.count(True),
        duplicate=fresh.count(False),
        rejected=tuple(rejected),
        moved=applied.moved,
        withdrawn=applied.withdrawn,
        suggestions=applied.suggestions,
    )


class Consultation:
    """The judge's two steps in one cycle, which share a budget. The caller holds the lock."""

    def __init__(self, home: Home, as_of: datetime, progress: Progress = silent) -> None:
        model = connect(home.settings)
        self._asker = model and Asker(home, model, as_of, progress)

    def before_detection(self, home: Home, as_of: datetime) -> list[str]:
        self._ask(Stage.BEFORE_DETECTION)
        apply_verdicts(home, as_of)
        return []

    def after_detection(self, home: Home, as_of: datetime) -> list[str]:
        """Gives the warning for both steps."""
        if not self._asker:
            return []
        self._ask(Stage.AFTER_DETECTION)
        return self._asker.conclude()

    def _ask(self, stage: Stage) -> None:
        if self._asker:
            self._asker.ask([kind for kind, its_stage in KINDS if its_stage is stage])


def _kind_of(question_id: str) -> QuestionKind:
    """Only grouping's ids do not begin with their kind's name."""
    name = question_id.partition("-")[0]
    return next((kind for kind, _ in KINDS if kind.name == name), GROUPING)
