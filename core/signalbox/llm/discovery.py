"""Noticing the models that a user already has. Nothing is run and nothing is contacted."""

import os
import shutil
from importlib.util import find_spec
from typing import Literal, NamedTuple

from signalbox.llm.agents import AGENTS
from signalbox.llm.providers import PROVIDERS

_USUAL_MODELS = {"anthropic": "claude-sonnet-5-6", "openai": "gpt-5.4"}


class ModelAtHand(NamedTuple):
    setting: Literal["command", "model"]
    value: str
    description: str
    lacks_sdk: bool = False


def models_at_hand() -> list[ModelAtHand]:
    """Agents first: they need no package, and already see this project."""
    found = [
        ModelAtHand("command", agent.command, f"{agent.title}, on your account, with its tools off")
        for program, agent in AGENTS.items()
        if shutil.which(program)
    ]
    for name, model in _USUAL_MODELS.items():
        provider = PROVIDERS[name]
        # With a base URL beside it, the key is for some other server.
        has_key = os.environ.get(provider.key_variable or "", "").strip()
        if has_key and not os.environ.get(provider.url_variable or ""):
            description = f"{model} at {provider.url}, paid for with {provider.key_variable}"
            lacks_sdk = find_spec(provider.sdk) is None
            found.append(ModelAtHand("model", f"{name}:{model}", description, lacks_sdk))
    return found
