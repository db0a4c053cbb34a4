"""A signal in one line, for lists."""

from signalbox.model.signal import Signal


def gist(signal: Signal, limit: int = 300) -> str:
    """The most telling thing that it says, or nothing."""
    problems = (notes for name, notes in signal.patterns.items() if name != "what_worked")
    extra = signal.model_extra or {}
    candidates = (
        signal.reason,
        signal.blocked_on,
        signal.message,
        extra.get("summary"),
        signal.recommendation,
        *signal.issues_found,
        *(note for notes in problems for note in notes),
        *signal.patterns.get("what_worked", ()),
        _first_recommendation(extra.get("recommendations")),
        None if signal.quality_rating is None else f"Rated {signal.quality_rating:g} of 5",
    )
    return shorten(next((text for text in candidates if text and isinstance(text, str)), ""), limit)


def shorten(text: str, limit: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else f"{line[: limit - 1].rstrip()}…"


def _first_recommendation(recommendations: object) -> object:
    first = recommendations[0] if isinstance(recommendations, list) and recommendations else None
    return first.get("description") if isinstance(first, dict) else first
