"""The user's own language model, which judges groups and writes drafts."""

import os
import shlex
from datetime import timedelta
from typing import Self

from pydantic import BaseModel, Field, HttpUrl, SecretStr, field_validator, model_validator

from signalbox.model.base import Value
from signalbox.model.time import Duration

PROVIDERS = ("anthropic", "openai", "ollama")
MAX_NOTES_PER_QUESTION = 80


class Judge(Value):
    model: str | None = None
    """`provider:name`. Any OpenAI-compatible server is `openai:name` with a `url`."""
    url: HttpUrl | None = None
    api_key: SecretStr | None = None
    command: str | tuple[str, ...] | None = None
    """A program that reads the prompt on standard input. It is not run through a shell."""
    guidance: str = ""
    """The team's own rules on what counts as one problem."""
    guidance_file: str | None = None
    budget: int = Field(default=20, ge=0)
    """The most questions that one cycle asks."""
    notes_per_question: int = Field(
        default=MAX_NOTES_PER_QUESTION, ge=10, le=MAX_NOTES_PER_QUESTION
    )
    timeout: Duration = timedelta(minutes=3)

    @property
    def arguments(self) -> tuple[str, ...]:
        return _split(self.command) if isinstance(self.command, str) else self.command or ()

    @field_validator("model")
    @classmethod
    def _names_its_provider(cls, model: str | None) -> str | None:
        if not model:
            return None
        provider, _, name = (part.strip() for part in model.partition(":"))
        if provider.lower() not in PROVIDERS or not name:
            forms = ", ".join(f'"{known}:NAME"' for known in PROVIDERS)
            raise ValueError(f"{model!r} must be written as one of {forms}")
        return f"{provider.lower()}:{name}"

    @field_validator("timeout", mode="before")
    @classmethod
    def _bare_seconds(cls, timeout: object) -> object:
        return f"{timeout}s" if str(timeout).replace(".", "", 1).isdigit() else timeout

    @model_validator(mode="after")
    def _one_way_in(self) -> Self:
        if self.arguments and self.model:
            raise ValueError("set either `model` or `command`, not both")
        if self.url and not self.model:
            raise ValueError('`url` needs a `model`, such as "openai:NAME"')
        return self


class JudgeSettings(BaseModel):
    judge: Judge = Judge()


def _split(command: str) -> tuple[str, ...]:
    # On Windows a backslash belongs to a path and escapes nothing.
    return tuple(shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command))
