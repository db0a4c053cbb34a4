"""An honesty gap in words."""

from signalbox.dashboard import palette
from signalbox.model.calibration import GapSummary
from signalbox.model.words import counted

NO_PAIRS = "No run has both a confidence and a rating."
LEANINGS: dict[str, tuple[palette.Tone, str]] = {
    "overconfident": (palette.WARNING, "arrow_upward"),
    "underconfident": (palette.ACTIVE, "arrow_downward"),
    "erratic": (palette.WARNING, "swap_vert"),
    "about right": (palette.GOOD, "check_circle"),
    "too early to tell": (palette.NEUTRAL, "hourglass_empty"),
}


def badges(gap: GapSummary) -> list[str]:
    shown = [palette.badge(gap.leaning, *LEANINGS[gap.leaning])]
    if gap.hedging:
        shown.append(palette.badge("hedging", palette.WARNING, "drag_handle"))
    return shown


def interval(gap: GapSummary) -> str | None:
    return None if gap.low is None else f"{gap.low:+.1f} to {gap.high:+.1f}"


def sentence(gap: GapSummary) -> str:
    if gap.mean_gap is None:
        return NO_PAIRS
    doubt = f" (95% interval {words})" if (words := interval(gap)) else ""
    runs = counted(gap.pairs, "run")
    said = f"Confidence minus rating is **{gap.mean_gap:+.1f}**{doubt} over {runs}."
    if gap.leaning == "erratic":
        said += f" But it misses by **{gap.mean_absolute_gap:.1f}** on average, either way."
    if gap.hedging:
        said += " Confidence barely varies."
    if gap.predicts_quality is not None:
        said += (
            " Higher confidence goes with better work."
            if gap.predicts_quality
            else " It is not seen to predict quality."
        )
    return said
