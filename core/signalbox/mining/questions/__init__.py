"""The model tier: what people keep saying, and what fingerprints cannot settle.

A model first reads people's messages, a batch at a time, and names what each asks for. It then
reads those names, and the fingerprints, to join what has one cause and drop what is ordinary.
"""

from collections.abc import Iterator

from signalbox.home import Home
from signalbox.judge.kinds import Answered, OpenQuestion, Round, StoredKind
from signalbox.mining.grouping import group_findings
from signalbox.mining.questions import findings, messages
from signalbox.mining.questions.answer import KIND_NAME, Problems, Shown


def _open_questions(home: Home, wanted: Round) -> Iterator[OpenQuestion]:
    group_findings(home)
    yield from findings.questions(home, wanted, of_corrections=False)
    unread = list(messages.questions(home, wanted))
    yield from unread or findings.questions(home, wanted, of_corrections=True)


def _take(home: Home, answered: Answered[Problems]) -> None:
    shown = Shown.model_validate(answered.context)
    answer = answered.answer.checked(shown, home.sanitise)
    (messages if shown.are_messages else findings).take(home, answer, shown)


KIND = StoredKind(KIND_NAME, Problems, _open_questions, _take)
