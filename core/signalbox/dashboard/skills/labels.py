"""Labels for skills: short names that differ, placed on a chart so that none covers another."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import plotly.graph_objects as go
import streamlit as st

from signalbox.dashboard import text

_CHARACTER_WIDTH = 6.8
_LINE_HEIGHT = 16
_MARKER_RADIUS = 8
_NARROWEST = 260
_LONGEST_LABEL = 24
# A server cannot measure the chart. Labels are placed for the narrowest that each device shows.
_LAPTOP_WIDTH, _PHONE_WIDTH = 640, 290

Point = tuple[float, float]


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.bottom < other.top
            and other.bottom < self.top
        )


def draw(
    chart: go.Figure, points: Mapping[str, Point], height: int, lines: Sequence[Box] = ()
) -> int:
    """Label the points that have room, and return how many have none.

    The chart's axes need fixed ranges. Points, and the lines to keep clear of, are in their units.
    """
    is_phone = "Mobi" in st.context.headers.get("User-Agent", "")
    width = _PHONE_WIDTH if is_phone else _LAPTOP_WIDTH
    (left, right), (bottom, top) = chart.layout.xaxis.range, chart.layout.yaxis.range

    def in_pixels(x: float, y: float) -> Point:
        return (x - left) / (right - left) * width, (y - bottom) / (top - bottom) * height

    pixels = {name: in_pixels(*point) for name, point in points.items()}
    shown = short_names(points, _LONGEST_LABEL)
    lengths = {name: len(label) for name, label in shown.items()}
    drawn = [Box(*in_pixels(*line[:2]), *in_pixels(*line[2:])) for line in lines]
    placed = place(pixels, lengths, width, height, drawn)
    chart.update_layout(
        annotations=[
            _annotation(shown[name], points[name], pixels[name], box)
            for name, box in placed.items()
        ]
    )
    return len(points) - len(placed)


def _annotation(label: str, point: Point, pixels: Point, box: Box) -> dict[str, object]:
    x, y = pixels
    anchor, edge = "center", x
    if box.left > x:
        anchor, edge = "left", box.left
    elif box.right < x:
        anchor, edge = "right", box.right
    return {
        "x": point[0],
        "y": point[1],
        "xanchor": anchor,
        "yanchor": "middle",
        "xshift": edge - x,
        "yshift": (box.bottom + box.top) / 2 - y,
        "text": text.for_chart(label),
        "showarrow": False,
        "font": {"size": 12},
    }


def short_names(names: Collection[str], limit: int) -> dict[str, str]:
    """Cut the middle out of long names. Those that would then look alike stay whole."""
    start = limit // 3
    cut = {
        name: f"{name[:start]}…{name[start + 1 - limit :]}" if len(name) > limit else name
        for name in names
    }
    uses = Counter(cut.values())
    return {name: short if uses[short] == 1 else name for name, short in cut.items()}


def place(
    points: Mapping[str, Point],
    lengths: Mapping[str, int],
    width: int,
    height: int,
    lines: Sequence[Box] = (),
) -> dict[str, Box]:
    """A free box for each label that has room, in pixels. Earlier points choose first.

    A chart may be drawn narrower than `width`, and even then no label runs off its right edge.
    """
    radius = _MARKER_RADIUS
    taken = [Box(x - radius, y - radius, x + radius, y + radius) for x, y in points.values()]
    taken += lines
    placed = {}
    for name, (x, y) in points.items():
        for box in _around(x, y, lengths[name] * _CHARACTER_WIDTH):
            is_inside = min(box.left, box.bottom, width - box.right, height - box.top) >= 0
            fits_a_phone = x * _NARROWEST / width + box.right - x <= _NARROWEST
            if is_inside and fits_a_phone and not any(box.overlaps(other) for other in taken):
                placed[name] = box
                taken.append(box)
                break
    return placed


def _around(x: float, y: float, width: float) -> list[Box]:
    gap, half = _MARKER_RADIUS + 1, _LINE_HEIGHT / 2
    corners = [
        (x + gap, y - half),
        (x - gap - width, y - half),
        (x - width / 2, y + gap),
        (x - width / 2, y - gap - _LINE_HEIGHT),
        (x - gap - width, y + 2),
        (x - gap - width, y - 2 - _LINE_HEIGHT),
        (x + gap, y + 2),
        (x + gap, y - 2 - _LINE_HEIGHT),
        (x - 1 - width, y + gap),
        (x - 1 - width, y - gap - _LINE_HEIGHT),
        (x - width / 2, y - gap - 1.6 * _LINE_HEIGHT),
    ]
    return [Box(left, bottom, left + width, bottom + _LINE_HEIGHT) for left, bottom in corners]
