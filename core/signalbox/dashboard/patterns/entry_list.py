"""The registry's entries, by status and severity."""

from collections import Counter
from functools import partial

import streamlit as st

from signalbox.dashboard import filters, palette, tables, text, times
from signalbox.dashboard.patterns import entry_labels, moves, trend
from signalbox.home import Home
from signalbox.model.actor import Actor
from signalbox.model.entry import Entry, Severity, Status
from signalbox.model.observation import Cost
from signalbox.model.saving import cost_in_words
from signalbox.model.time import now
from signalbox.model.words import counted
from signalbox.triage.entry_queries import (
    ACTIVE,
    MERGED,
    WITHDRAWN,
    by_priority,
    costs_of,
    mentions,
    standing,
)
from signalbox.triage.entry_trends import TrendScale, scale_for

_PAGE = 12
_SEVERITIES = [severity.value for severity in reversed(Severity)]


def show(home: Home, actor: Actor, entries: list[Entry]) -> None:
    _board(entries)
    costs, scale = costs_of(home, entries), scale_for(entries, now())
    listed, is_filtered = _filtered(by_priority(entries, costs))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"{len(listed):,} of {counted(len(entries), 'entry', 'entries')}, by severity and then "
            f"cost. Bars show the {scale.length.days} days to {times.day(scale.end)}."
        )
        several = filters.toggle("Several at once", "several", help="Tick rows in a table.")
    if not listed and not is_filtered:
        st.info("Every entry is closed. Choose a status to see them.", icon=":material/check:")
    elif not listed:
        st.info("No entry matches these filters.", icon=":material/filter_alt:")
    elif several:
        st.caption("Tick the entries to act on.")
        ids = [entry.uid for entry in listed]
        rows = [_row(entry, costs.get(entry.uid)) for entry in listed]
        columns = {"Summary": st.column_config.TextColumn(width="large")}
        ticked = tables.show(rows, "registry", select="multi-row", ids=ids, columns=columns)
        moves.for_several(home, actor, [listed[n] for n in ticked])
    else:
        cards = st.container(gap="xsmall")
        with st.container(horizontal=True, vertical_alignment="center"):
            offset = filters.page(len(listed), _PAGE)
            tables.export_button(
                [_row(entry, costs.get(entry.uid)) for entry in listed], "registry"
            )
        with cards:
            for entry in listed[offset : offset + _PAGE]:
                _card(home, actor, entry, costs.get(entry.uid), scale)


def _board(entries: list[Entry]) -> None:
    """One tile for each status, in the order of an entry's life. A click filters by it."""
    with st.container(horizontal=True, gap="xsmall", key="status-board"):
        for status in Status:
            counts = Counter(entry.severity for entry in entries if standing(entry) == status)
            wanted = None if filters.get("status") == status else status.value
            with st.container(border=True, gap=None, height="stretch", key=f"tile-{status}"):
                choose = partial(filters.put, status=wanted, page=None)
                st.button(palette.badge(status), type="tertiary", on_click=choose)
                st.metric(status, counts.total(), label_visibility="collapsed")
                st.caption(_severities(counts) or "none")


def _severities(counts: Counter[Severity]) -> str:
    present = [severity for severity in reversed(Severity) if counts[severity]]
    return ", ".join(f":{palette.tone_of(s)}[{counts[s]}\xa0{s.lower()}]" for s in present)


def _filtered(entries: list[Entry]) -> tuple[list[Entry], bool]:
    with st.container(horizontal=True, gap="xsmall", key="filter-row"):
        search = filters.search("Search", placeholder="Words, an id or an owner")
        statuses = ["active", *(status.value for status in Status), MERGED, WITHDRAWN, "all"]
        status = filters.choice(
            "Status", "status", statuses, default="active", describe=palette.explained
        )
        severity = filters.choice("Severity", "severity", _SEVERITIES, describe=str.lower)
        dimension = filters.choice("Dimension", "dimension", sorted({e.dimension for e in entries}))
        skills = {skill for entry in entries for skill in entry.evidence.affected_skills}
        skill = filters.choice("Skill", "skill", sorted(skills))
    listed = [
        entry
        for entry in entries
        if (entry.status in ACTIVE if status == "active" else status in ("all", standing(entry)))
        and severity in (None, entry.severity)
        and dimension in (None, entry.dimension)
        and skill in (None, *entry.evidence.affected_skills)
        and mentions(entry, search)
    ]
    return listed, bool(search or severity or dimension or skill or status != "active")


def _card(home: Home, actor: Actor, entry: Entry, cost: Cost | None, scale: TrendScale) -> None:
    evidence = entry.evidence
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap="xxsmall", key=f"entry-{entry.uid}"):
            entry_labels.badges(entry)
            st.button(
                f"**{text.with_code(entry.pattern_summary, 220)}** ›",
                key=f"open-{entry.uid}",
                type="tertiary",
                wrap=True,
                on_click=filters.put,
                kwargs={"entry": entry.entry_id},
            )
            facts = [
                entry.entry_id,
                entry_labels.extent(entry),
                *([f"cost {cost_in_words(cost)}"] if cost and cost.calls else []),
                f"last seen {times.ago(evidence.last_seen)}",
                *([f"owner {entry.owner}"] if entry.owner else []),
            ]
            st.caption(text.escape(" · ".join(facts)))
        trend.show(home, entry, scale)
        with st.container(width=140):
            if entry.status is Status.VERIFYING and entry.verification:
                share = entry.verification.share_done
                st.progress(share, f":small[Checking the fix: {share:.0%}]")
            else:
                moves.next_step(home, actor, entry)


def _row(entry: Entry, cost: Cost | None) -> dict[str, object]:
    return {
        "Entry": entry.entry_id,
        "Severity": entry.severity,
        "Status": standing(entry),
        "Summary": entry.pattern_summary,
        "Dimension": entry.dimension,
        "Count": entry.evidence.signal_count,
        "Calls lost": cost.calls if cost else None,
        "Skills": entry.evidence.affected_skills,
        "Last seen": entry.evidence.last_seen,
        "Owner": entry.owner,
    }
