"""Numbers as people and spreadsheets write them, with a point or a comma for decimals."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

from signalbox.errors import InvalidInputError

DecimalMark = Literal[".", ","]

_SPACING = re.compile(r"(?<=\d)[\s'’_](?=\d{3}(?!\d))|^['+]")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}")
_SHAPES = {
    mark: re.compile(
        rf"-?(?:[1-9]\d{{0,2}}(?:[{other}]\d{{2,3}})*[{other}]\d{{3}}|\d*)"
        rf"(?:[{mark}]\d*)?(?:[eE][-+]?\d{{1,3}})?"
    )
    for mark, other in (".,", ",.")
}


class AmbiguousError(InvalidInputError):
    """A value has two readings. That casts doubt on its whole column, so nothing is imported."""


def decimal_mark(texts: Iterable[str]) -> DecimalMark | None:
    """The mark that the numbers show, if some can be read only one way and those agree."""
    shown = {next(iter(readings)) for text in texts if len(readings := _readings(text)) == 1}
    return "." if shown == {"."} else "," if shown == {","} else None


def read_number(text: str, mark: DecimalMark | None) -> float:
    readings = _readings(text)
    if not readings:
        raise ValueError(f"{text!r} is not a number")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if mark is None:
        raise AmbiguousError(
            f"{text} could be {readings['.']:g} or {readings[',']:g}. "
            "Say which mark is the decimal one with --decimal point or --decimal comma"
        )
    return readings[mark]


def read_count(text: str, mark: DecimalMark | None) -> int:
    """A whole number: 1,234 and 1.234 can only be thousands, unless the file shows otherwise."""
    grouped = _GROUPED.fullmatch(text)
    if grouped and mark is None and not text.endswith(".000"):
        mark = "." if grouped[1] == "," else ","
    number = read_number(text, mark)
    if not number.is_integer():
        raise ValueError(f"{text} is not a whole number of tokens")
    return int(number)


def _readings(text: str) -> dict[str, float]:
    text = _SPACING.sub("", unicodedata.normalize("NFKC", text))
    if not re.match(r"-?[.,]?\d", text):
        return {}
    return {
        mark: float(text.replace("," if mark == "." else ".", "").replace(mark, "."))
        for mark, shape in _SHAPES.items()
        if shape.fullmatch(text)
    }
