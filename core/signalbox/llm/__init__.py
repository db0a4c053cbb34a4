"""The connection to the user's own language model: an API or a command."""

from signalbox.llm.connection import connect
from signalbox.llm.contract import LanguageModel, LanguageModelError

__all__ = ["LanguageModel", "LanguageModelError", "connect"]
