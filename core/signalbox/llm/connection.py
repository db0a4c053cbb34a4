"""From settings to a model."""

from signalbox.llm.contract import LanguageModel
from signalbox.settings import Settings


def connect(settings: Settings) -> LanguageModel | None:
    """The configured model, if there is one. Nothing is contacted until it is asked."""
    judge = settings.judge
    if judge.arguments:
        from signalbox.llm.command import CommandModel

        return CommandModel(judge.arguments, judge.timeout)
    if judge.model:
        from signalbox.llm.api import ApiModel

        return ApiModel(judge.model, judge)
    return None
