"""All that an operator can do about the escalations on a card."""

from collections.abc import Callable
from functools import partial
from typing import Any

from signalbox.dashboard import actions, typed
from signalbox.errors import InvalidInputError
from signalbox.home import Home
from signalbox.inbox import escalation_actions as act
from signalbox.model.actor import Actor, Role
from signalbox.model.escalation import Escalation, EscalationState
from signalbox.model.words import counted


def is_being_answered(key: str) -> bool:
    return bool(typed.unsent(key).strip())


def answer_field(actor: Actor, fold: list[Escalation], key: str) -> typed.Field:
    return typed.field(
        "Your answer",
        key,
        mask=act.as_sent,
        placeholder="Your answer to the agent" + ("s" if len(fold) > 1 else ""),
        label_visibility="collapsed",
        disabled=not actor.may(Role.OPERATOR),
    )


def buttons(
    home: Home, actor: Actor, fold: list[Escalation], key: str, answer: typed.Field
) -> None:
    versions = {e.signal_id: e.version for e in fold}
    these = counted(len(fold), "escalation")

    def button(label: str, action: Callable[[], object], done: str, **options: Any) -> None:
        options |= {"key": f"{label}-{key}", "actor": actor, "seen": versions}
        actions.button(label, action, f"{done} {these}.", role=Role.OPERATOR, **options)

    def on_these(action: Callable[..., object], **options: object) -> Callable[[], object]:
        return partial(action, home, versions, actor=actor, **options)

    button(
        "Answer" if len(fold) == 1 else f"Answer all {len(fold)}",
        lambda: act.answer(home, versions, answer.text, actor=actor),
        "Answered",
        sends=[answer],
        type="primary",
    )
    advice = {e.signal.recommendation for e in fold}
    if len(advice) == 1 and (recommendation := advice.pop()):
        agree = on_these(act.answer, text=f"Go ahead as you recommend: {recommendation}")
        help = "Answer that it should do as it recommends."
        button("Agree", _unless_typed(answer, agree), "Answered", icon="thumb_up", help=help)
    if all(e.claimed_by == actor.name for e in fold):
        button("Release", on_these(act.release), "Released", icon="person_off")
    elif any(e.claimed_by not in (None, actor.name) for e in fold):
        button("Take over", on_these(act.claim, take_over=True), "Claimed", icon="person")
    else:
        button("Claim", on_these(act.claim), "Claimed", icon="person")
    if fold[0].state is EscalationState.SNOOZED:
        button("Bring back", on_these(act.wake), "Brought back", icon="alarm")
    else:
        wake = partial(_wake, home, actor)
        button("Snooze 48 h", on_these(act.snooze), "Snoozed", icon="snooze", undo=wake)
    resolve = _unless_typed(answer, on_these(act.resolve))
    reopen = partial(act.unresolve, home, actor=actor)
    button("Resolve", resolve, "Resolved", icon="check", undo=reopen)


def _unless_typed(answer: typed.Field, close: Callable[[], object]) -> Callable[[], object]:
    def checked() -> object:
        if answer.text.strip():
            raise InvalidInputError(
                "Nothing was changed, since that would drop the answer that you typed. "
                "Press Answer to send it, or clear it first."
            )
        return close()

    return checked


def _wake(home: Home, actor: Actor, snoozed: list[Escalation]) -> None:
    act.wake(home, {e.signal_id: e.version for e in snoozed}, actor=actor)
