"""Tables of plain text, with an export that spreadsheets will not run."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from typing import Any, Literal

import polars as pl
import streamlit as st

from signalbox.dashboard import times
from signalbox.model.base import stable_id
from signalbox.model.time import format_time
from signalbox.privacy import spreadsheet_text, terminal_text

Row = Mapping[str, object]

_ROW_HEIGHT = 35


def show(
    rows: Sequence[Row],
    name: str,
    *,
    columns: Mapping[str, Any] | None = None,
    select: Literal["single-row", "multi-row"] | None = None,
    ids: Sequence[object] = (),
    visible_rows: int = 12,
) -> list[int]:
    """Show rows keyed by their headings, unescaped. Gives the positions of those selected.

    `name` is unique on the page and names the export. `columns` is Streamlit's `column_config`.
    `ids` name the rows. A tick stays with its id when rows come, go or change places.
    """
    if not rows:
        st.caption("Nothing to show.")
        return []
    frame = pl.DataFrame(
        {heading: [_cell(row.get(heading)) for row in rows] for heading in rows[0]}, strict=False
    )
    time_columns = {
        heading: st.column_config.DatetimeColumn(format="D MMM YYYY, HH:mm")
        for heading, kind in frame.schema.items()
        if kind == pl.Datetime
    }
    # Streamlit ticks positions, so other rows make another table, which starts with our ticks.
    key = f"table-{name}-{stable_id(*ids)}"
    options = _selection_options(name, key, ids, select) if select else {}
    with st.container(gap="xxsmall"):
        event = st.dataframe(
            frame,
            key=key,
            column_config={**time_columns, **(columns or {})},
            hide_index=True,
            placeholder="",
            row_height=_ROW_HEIGHT,
            height="content" if len(rows) <= visible_rows else _ROW_HEIGHT * (visible_rows + 1),
            **options,
        )
        export_button(rows, name)
    return [n for n in event["selection"]["rows"] if n < len(rows)] if select else []


@dataclass
class _Ticks:
    table_key: str
    ids: set[object] = field(default_factory=set)


def _selection_options(name: str, key: str, ids: Sequence[object], select: str) -> dict[str, Any]:
    """Return the arguments that make a table show the remembered ticks and record new ones."""
    ticks: _Ticks = st.session_state.setdefault(f"ticks-{name}", _Ticks(key))
    is_single = select == "single-row"
    if is_single and ticks.table_key not in st.session_state:
        ticks.ids = set()  # Its tick may have opened another view, and must not do so again.
    ticks.table_key = key

    def record() -> None:
        out_of_sight = set() if is_single else ticks.ids - set(ids)
        ticks.ids = out_of_sight | {ids[n] for n in st.session_state[key]["selection"]["rows"]}

    rows = [n for n, row_id in enumerate(ids) if row_id in ticks.ids]
    if rows and key not in st.session_state:
        st.session_state[key] = {"selection": {"rows": rows}}
    return {"on_select": record, "selection_mode": select}


def export_button(rows: Sequence[Row], name: str) -> None:
    st.download_button(
        "Export CSV",
        lambda: to_csv(rows),
        f"{name}.csv",
        "text/csv",
        key=f"export-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def to_csv(rows: Sequence[Row]) -> bytes:
    """Times are in UTC. The byte-order mark makes Excel read the text as UTF-8."""
    file = io.StringIO()
    # Where the list separator is a semicolon, an unquoted cell could be split before a formula.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    headings = list(rows[0]) if rows else []
    writer.writerow(map(_exported, headings))
    writer.writerows([_exported(row.get(heading)) for heading in headings] for row in rows)
    return file.getvalue().encode("utf-8-sig", errors="replace")


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return times.local(value) if value.tzinfo else value
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        value = ", ".join(value)
    return terminal_text(value) if isinstance(value, str) else value


def _exported(value: object) -> object:
    if isinstance(value, datetime):
        return format_time(value)
    cell = _cell(value)
    return cell if cell is None or isinstance(cell, int | float) else spreadsheet_text(str(cell))
