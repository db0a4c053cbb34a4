"""Settings for the hook, the notebooks and search."""

from datetime import timedelta

from pydantic import BaseModel

from signalbox.model.base import Value
from signalbox.model.time import Duration


class Recall(Value):
    inject: bool = True
    """Whether the hook prints what it recalls. Answers to escalations are printed either way."""
    feed_interval: Duration = timedelta(hours=1)
    """How long a cycle leaves a feed alone after fetching it."""


class RecallSettings(BaseModel):
    project: str | None = None
    """The project's name. By default the name of the home's folder."""
    workspace: str | None = None
    """Whose notebooks this home uses. By default the project's."""
    recall: Recall = Recall()
