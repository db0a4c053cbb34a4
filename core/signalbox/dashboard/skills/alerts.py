"""Alerts, each with the decisions that can be taken on it."""

from functools import partial
from typing import Any

import streamlit as st

from signalbox.dashboard import actions, filters, palette, text, times, typed
from signalbox.home import Home
from signalbox.model.actor import Actor, Role
from signalbox.model.fitness import Alert, AlertKind, AlertVerdict
from signalbox.skills.actions import decide_alert

_PAGE = 6
_BADGES: dict[AlertKind, tuple[str, palette.Tone, str]] = {
    AlertKind.RECENT_DROP: ("recent drop", palette.BAD, "trending_down"),
    AlertKind.QUALITY_DROP: ("low quality", palette.BAD, "thumb_down"),
    AlertKind.FAILING: ("failing", palette.BAD, "error"),
    AlertKind.COST_OUTLIER: ("cost outlier", palette.WARNING, "toll"),
    AlertKind.NEW_CHAMPION: ("new champion", palette.GOOD, "trophy"),
    AlertKind.UNUSED: ("unused", palette.NEUTRAL, "bedtime"),
}
_CHOICES = {
    AlertVerdict.CHANGED: ("Changed the skill", "It comes back if later runs still meet the rule."),
    AlertVerdict.RETIRED: ("Retired the skill", "Closes all its alerts, until it is used again."),
    AlertVerdict.KEPT: ("Kept it as it is", "Closes the alert. Its health is judged as before."),
    AlertVerdict.DISMISSED: ("Dismiss", "The alert says nothing useful."),
}


def show(home: Home, actor: Actor, raised: list[Alert], closed: list[Alert]) -> None:
    st.subheader("Alerts", anchor=False)
    if not raised:
        st.caption("No alert is open.")
    cards = st.container()
    offset = filters.page(len(raised), _PAGE, "alerts")
    for alert in raised[offset : offset + _PAGE]:
        with cards.container(border=True, horizontal=True, vertical_alignment="center"):
            _describe(alert)
            _choices(home, actor, alert)
    if closed:
        with st.expander(f"Closed ({len(closed)})", key="closed-alerts"):
            for alert in closed:
                with st.container(horizontal=True, vertical_alignment="center"):
                    _describe(alert)
                    if not alert.lapsed:
                        _button(home, actor, alert, AlertVerdict.REOPENED, "Reopen")


def _describe(alert: Alert) -> None:
    with st.container(gap="xxsmall"):
        label, tone, icon = _BADGES[alert.kind]
        badge = palette.badge(label, palette.NEUTRAL if alert.lapsed else tone, icon)
        st.markdown(f"{badge} {text.escape(alert.message)}")
        if decision := alert.decision:
            said = (
                f"{decision.verdict.capitalize()} by {decision.actor} on {times.day(decision.at)}"
            )
            st.caption(text.escape(f"{said}: {decision.reason}" if decision.reason else f"{said}."))


def _choices(home: Home, actor: Actor, alert: Alert) -> None:
    with st.popover("Decide", key=f"decide-{alert.alert_id}"):
        key = f"reason-{alert.alert_id}"
        why = typed.field("Why (optional)", key, mask=home.sanitise, max_chars=500)
        for verdict, (label, meaning) in _CHOICES.items():
            _button(home, actor, alert, verdict, label, why, help=meaning, width="stretch")


def _button(
    home: Home,
    actor: Actor,
    alert: Alert,
    verdict: AlertVerdict,
    label: str,
    why: typed.Field | None = None,
    **options: Any,
) -> None:
    decide = partial(decide_alert, home, alert.alert_id, actor=actor)
    actions.button(
        label,
        lambda: decide(verdict, reason=why.text if why else None, seen=alert),
        f"The alert on {alert.skill} is recorded as {verdict}.",
        key=f"{verdict}-{alert.alert_id}",
        actor=actor,
        role=Role.REVIEWER,
        seen=alert.decision,
        sends=[why] if why else [],
        enter=False,
        undo=(lambda decided: decide(AlertVerdict.REOPENED, seen=decided)) if why else None,
        **options,
    )
