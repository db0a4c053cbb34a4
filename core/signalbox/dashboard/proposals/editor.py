"""Editing a draft. Approve is hidden meanwhile, so nobody approves without their unsaved words."""

from functools import partial

import streamlit as st

from signalbox.dashboard import actions, text, typed
from signalbox.home import Home
from signalbox.model.actor import Actor, Role
from signalbox.model.proposal import Decide, ProposalKind
from signalbox.model.words import listed
from signalbox.proposals.review.actions import edit
from signalbox.proposals.review.queries import ProposalView

_EDITING = "proposal-being-edited"
_PARTS = ("title", "name", "body", "guidance")
_HEIGHT = 280


def is_open(view: ProposalView) -> bool:
    is_wanted = st.session_state.get(_EDITING) == view.proposal_id
    has_unsent = any(typed.unsent(_key(view, part)) for part in _PARTS)
    return Decide.EDIT in view.moves and (is_wanted or has_unsent)


def show_button(actor: Actor, view: ProposalView) -> None:
    st.button(
        "Edit",
        icon=":material/edit:",
        disabled=not actor.may(Role.REVIEWER),
        on_click=_set_open,
        args=(view.proposal_id,),
    )


def show(home: Home, actor: Actor, view: ProposalView) -> None:
    def save() -> None:
        changed = {part: field.text for part, field in fields.items() if field.is_changed}
        edit(home, view.proposal_id, actor=actor, seen_version=view.version, at=None, **changed)
        _set_open(None)

    with st.container(border=True):
        fields = _show_fields(view)
        with st.container(horizontal=True):
            actions.button(
                "Save",
                save,
                "Saved. New evidence will leave your words alone.",
                key=f"save-{view.proposal_id}",
                actor=actor,
                role=Role.REVIEWER,
                seen=view.version,
                sends=list(fields.values()),
                type="primary",
            )
            st.button("Cancel", on_click=partial(_cancel, view))


def show_question(home: Home, actor: Actor, view: ProposalView) -> None:
    """For a draft that knows no remedy."""
    with st.container(border=True):
        why = "The instructions say otherwise." if view.contradicted else "No remedy is known."
        st.markdown(f"**{why} Do you know what agents should do?**")
        answer = typed.field(
            text.escape(
                f"Your answer, as it should stand in {listed(view.answer_goes_in) or 'the file'}"
            ),
            _key(view, "answer"),
            area=True,
            placeholder="When this happens, run `that`.",
            height=80,
        )
        actions.button(
            "Save the answer",
            lambda: edit(
                home, view.proposal_id, actor=actor, guidance=answer.text, seen_version=view.version
            ),
            "Saved. Check the diff, then approve it.",
            key=f"answering-{view.proposal_id}",
            actor=actor,
            role=Role.REVIEWER,
            seen=view.version,
            sends=[answer],
            type="primary",
        )


def unsent_answer(view: ProposalView) -> str:
    return typed.unsent(_key(view, "answer"))


def show_leftovers(view: ProposalView) -> None:
    """Typed text whose field has gone, since someone else answered or decided meanwhile."""
    can_edit = Decide.EDIT in view.moves
    parts = [*(() if can_edit else _PARTS), *(() if can_edit and view.needs_answer else ["answer"])]
    if texts := list(filter(None, (typed.unsent(_key(view, part)) for part in parts))):
        with st.container(border=True):
            st.markdown("**This proposal moved on before you saved.** You had typed:")
            for unsent in texts:
                st.code(unsent, language=None, wrap_lines=True)
            st.button("Discard it", on_click=partial(_cancel, view, (*_PARTS, "answer")))


def _show_fields(view: ProposalView) -> dict[str, typed.Field]:
    is_skill = view.kind is ProposalKind.NEW_SKILL
    fields = {"title": typed.field("Title", _key(view, "title"), view.title)}
    if is_skill:
        fields["name"] = typed.field("The skill's name", _key(view, "name"), view.skill or "")
    left, right = st.columns(2) if view.guidance else (st.container(), None)
    area = partial(typed.field, area=True, height=_HEIGHT)
    with left:
        fields["body"] = area("Body", _key(view, "body"), view.body)
    if right and view.guidance:
        label = "The passage as it will read" if view.is_in_place else "Text to add to the file"
        with right:
            label = "SKILL.md" if is_skill else label
            fields["guidance"] = area(label, _key(view, "guidance"), view.guidance)
    return fields


def _key(view: ProposalView, part: str) -> str:
    return f"{part}-{view.proposal_id}"


def _cancel(view: ProposalView, parts: tuple[str, ...] = _PARTS) -> None:
    for part in parts:
        typed.discard(_key(view, part))
    _set_open(None)


def _set_open(proposal_id: str | None) -> None:
    st.session_state[_EDITING] = proposal_id
