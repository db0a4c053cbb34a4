"""Small phrases that messages share."""

from collections.abc import Sequence

LONGEST_QUOTE = 1000
COST_RULE = "Tokens count input, output and cache writes in full, and cache reads at a tenth."


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 4) -> str:
    """`a`, `a and b`, or `a, b, c and 7 more`."""
    shown = (
        list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    )
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def time_lost(seconds: float) -> str:
    """Rounded, since it is an estimate."""
    if seconds < 90:
        return f"about {round(seconds)} s"
    return f"about {round(seconds / 60)} min" if seconds < 5400 else f"about {seconds / 3600:.1f} h"


def shortened(text: str, most: int = LONGEST_QUOTE) -> str:
    """For where a text is quoted, and is kept whole elsewhere."""
    return text if len(text) <= most else text[: most - 1] + "…"


def rounded(count: float) -> str:
    """Return a large number in short, such as 1.2M."""
    for size, letter in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if count >= size * 0.9995:
            return f"{count / size:.3g}{letter}"
    return f"{count:.0f}"
