"""An estimate of what a fix has saved."""

from signalbox.model.base import Value
from signalbox.model.observation import Cost
from signalbox.model.words import counted, listed


class Saving(Value):
    entry_id: str
    summary: str
    observed: bool = False
    runs_spared: int
    cost: Cost | None
    """What those runs would have spent. Only transcripts show that."""
    text: str


def cost_in_words(cost: Cost) -> str:
    amounts = [counted(cost.calls, "call")] if cost.calls else []
    if cost.tokens:
        amounts.append(counted(cost.tokens, "token"))
    if cost.seconds >= 60:
        amounts.append(f"about {counted(round(cost.seconds / 60), 'minute')}")
    return listed(amounts)
