"""What every way of reaching a model offers."""

from typing import Protocol

from signalbox.errors import SignalboxError
from signalbox.privacy import mask_secrets


class LanguageModelError(SignalboxError):
    """The model is down, slow or talking nonsense."""


class UnusableReplyError(LanguageModelError):
    """The model was reached, so another prompt may fare better."""


class LanguageModel(Protocol):
    @property
    def name(self) -> str: ...

    def complete(self, prompt: str) -> str:
        """The model's reply. The caller sanitises the prompt."""


def excerpt(output: str) -> str:
    """Enough of what a server or program said to explain a failure."""
    return " ".join(mask_secrets(output[:2000]).split())[:200] or "(nothing)"
