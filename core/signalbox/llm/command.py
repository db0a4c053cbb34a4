"""A model behind a program that reads the prompt on standard input."""

import os
import shutil
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from pydantic import BaseModel

from signalbox.llm.agents import AGENTS
from signalbox.llm.contract import Ending, LanguageModelError, ModelReply
from signalbox.llm.program import program_at


@dataclass(frozen=True)
class CommandModel:
    arguments: tuple[str, ...]
    timeout: timedelta

    @property
    def name(self) -> str:
        return Path(self.arguments[0]).name

    def ask(self, prompt: str, shape: type[BaseModel]) -> ModelReply:
        name, *given = self.arguments
        if not (found := shutil.which(os.path.expanduser(name))):
            raise LanguageModelError(f"`judge.command` names {name}, which was not found.")
        agent = AGENTS.get(Path(name).stem.lower())
        with program_at(Path(found).absolute(), self.timeout) as program:
            finished = agent.ask(program, given, prompt) if agent else program.run(given, prompt)
        reply = agent.read(finished.output) if agent else ModelReply(finished.output)
        if finished.status and reply.ending is not Ending.REFUSED:
            cause = finished._replace(output=reply.text).cause
            raise LanguageModelError(f"{self.name} failed with status {finished.status}: {cause}")
        return reply
