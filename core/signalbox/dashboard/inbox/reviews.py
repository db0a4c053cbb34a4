"""What is ready for review: finished runs, recommendations, poor outcomes and reports."""

from functools import partial

import streamlit as st

from signalbox.dashboard import actions, filters, palette, text, times
from signalbox.dashboard.inbox import card_fields, period
from signalbox.home import Home
from signalbox.inbox.review_actions import RATINGS, dismiss, rate_run, undismiss, unrate
from signalbox.inbox.review_queries import count_reviews, list_reviews
from signalbox.model.actor import Actor, Role
from signalbox.model.gist import gist
from signalbox.model.review import Review, ReviewKind
from signalbox.model.words import counted

_PAGE = 6
_NAMES = {
    ReviewKind.DONE: "Done",
    ReviewKind.RECOMMENDATION: "Recommendations",
    ReviewKind.POOR_OUTCOME: "Poor outcomes",
    ReviewKind.REPORT: "Reports",
}
_BADGES = {
    ReviewKind.DONE: palette.badge("done, not rated yet", palette.GOOD, "check"),
    ReviewKind.RECOMMENDATION: palette.badge("recommendation", palette.WAITING, "lightbulb"),
    ReviewKind.POOR_OUTCOME: palette.badge("poor outcome", palette.BAD, "thumb_down"),
    ReviewKind.REPORT: palette.badge("partnership", explain=True),
}


def show(home: Home, actor: Actor) -> None:
    st.space("xsmall")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header("Ready for review", anchor=False, width="stretch")
        chosen = period.choose(home)
    counts = count_reviews(home, chosen.since)
    if not counts:
        st.caption(f"No run from {chosen.words} is left to review.")
        return
    options = {"all": f"All · {sum(counts.values()):,}"}
    options |= {
        kind.value: f"{name} · {counts[kind]:,}" for kind, name in _NAMES.items() if kind in counts
    }
    name = filters.switch("Kind", "review", options)
    kind = None if name == "all" else ReviewKind(name)
    cards = st.container(gap="xsmall")
    foot = st.container(horizontal=True, vertical_alignment="center")
    with foot:
        offset = filters.page(counts[kind] if kind else sum(counts.values()), _PAGE, "review_page")
    listed = list_reviews(home, chosen.since, kind, limit=_PAGE, offset=offset)
    with cards:
        for review in listed:
            _card(home, actor, review)
    if len(listed) > 1:
        with foot:
            ids = [review.stored.signal_id for review in listed]
            _dismiss_button(home, actor, ids, f"Dismiss these {len(ids)}", "page")


def _card(home: Home, actor: Actor, review: Review) -> None:
    signal, key = review.stored.signal, review.stored.signal_id
    is_outcome = review.kind is ReviewKind.POOR_OUTCOME
    with st.container(
        border=True, horizontal=True, vertical_alignment="center", key=f"review-{key}"
    ):
        with st.container(gap="xxsmall", key=f"entry-{key}"):
            facts = " · ".join([times.ago(signal.timestamp), *_figures(review)])
            st.markdown(f"{_BADGES[review.kind]} :gray[:small[{facts}]]")
            card_fields.headline(card_fields.task(signal))
            if is_outcome:
                text.plain(
                    card_fields.bullets(signal.issues_found) or "The reviewer named no issue."
                )
            elif signal.recommendation:
                text.plain(f"Recommends: {signal.recommendation}")
            elif (said := gist(signal, 600)) and not said.startswith(card_fields.task(signal)[:-1]):
                text.plain(said)
            st.caption(card_fields.origin(signal, agent=review.run_agent if is_outcome else None))
        if review.can_be_rated:
            with st.container(
                horizontal=True, vertical_alignment="center", gap="xxsmall", width="content"
            ):
                _rating_buttons(home, actor, review)
        _dismiss_button(home, actor, [key], "Dismiss", key)


def _figures(review: Review) -> list[str]:
    signal = review.stored.signal
    confidence = card_fields.scores(signal).get("confidence", review.confidence)
    quality = review.quality if signal.quality_rating is None else signal.quality_rating
    figures = {"its own confidence": confidence, "rated": quality}
    return [f"{name} **{score:g}** of 5" for name, score in figures.items() if score is not None]


def _rating_buttons(home: Home, actor: Actor, review: Review) -> None:
    st.caption(
        "Rate", width="content", help="0 is unusable and 5 needs no change. Writes an outcome."
    )
    for rating in RATINGS:
        actions.button(
            str(rating),
            partial(rate_run, home, review.stored.run_key, rating, actor=actor),
            f"Rated {rating} of 5: {card_fields.task(review.stored.signal)}",
            undo=partial(unrate, home, actor=actor),
            key=f"rate-{rating}-{review.stored.signal_id}",
            actor=actor,
            role=Role.OPERATOR,
            size="small",
        )


def _dismiss_button(home: Home, actor: Actor, ids: list[str], label: str, key: str) -> None:
    actions.button(
        label,
        partial(dismiss, home, ids, actor=actor),
        f"Dismissed {counted(len(ids), 'signal')}. All signals keeps everything.",
        key=f"dismiss-{key}",
        seen=ids,
        undo=lambda _: undismiss(home, ids, actor=actor),
        actor=actor,
        role=Role.OPERATOR,
        icon="close",
        type="tertiary",
        size="small",
    )
