"""A model behind a program that reads the prompt on standard input."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from signalbox.llm.contract import LanguageModelError, UnusableReplyError, excerpt
from signalbox.model.time import format_duration
from signalbox.textfiles import decode_text

# `--tools ""` removes the built-in tools only; the second flag keeps MCP servers' tools out.
_WITHOUT_TOOLS = {"claude": ("--tools", "", "--strict-mcp-config", "--no-session-persistence")}


@dataclass(frozen=True)
class CommandModel:
    arguments: tuple[str, ...]
    timeout: timedelta

    @property
    def name(self) -> str:
        return Path(self.arguments[0]).name

    def complete(self, prompt: str) -> str:
        with TemporaryDirectory(prefix="signalbox-", ignore_cleanup_errors=True) as folder:
            try:
                process = subprocess.Popen(
                    self._command_line(),
                    cwd=folder,
                    env=_environment(folder),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    start_new_session=True,
                )
            except OSError as error:
                raise LanguageModelError(f"{self.name} cannot be run: {error}") from None
            with process:
                reply, complaint = self._converse(process, prompt)
        if process.returncode:
            said = excerpt(complaint.strip()[-400:] or reply)
            raise LanguageModelError(f"{self.name} failed with status {process.returncode}: {said}")
        if not reply.strip():
            raise UnusableReplyError(f"{self.name} printed nothing.")
        return reply

    def _command_line(self) -> list[str]:
        program, *rest = self.arguments
        if not (found := shutil.which(os.path.expanduser(program))):
            raise LanguageModelError(f"`judge.command` names {program}, which was not found.")
        return [os.path.abspath(found), *rest, *_WITHOUT_TOOLS.get(Path(program).stem.lower(), ())]

    def _converse(self, process: subprocess.Popen[bytes], prompt: str) -> tuple[str, str]:
        try:
            reply, complaint = process.communicate(
                prompt.encode(errors="replace"), self.timeout.total_seconds()
            )
        except BaseException as error:
            _stop_with_children(process)
            if not isinstance(error, subprocess.TimeoutExpired):
                raise
            limit = format_duration(self.timeout)
            raise LanguageModelError(f"{self.name} gave no answer within {limit}.") from None
        return decode_text(reply), decode_text(complaint)


def _environment(folder: str) -> dict[str, str]:
    """The user's own, without the way to this home or its credentials."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("SIGNALBOX_")}
    return kept | {"SIGNALBOX_NO_HOOKS": "1", "PWD": folder}


def _stop_with_children(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
