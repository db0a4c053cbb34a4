"""Running the judge's program: without a shell, in an empty folder, and for a limited time."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from signalbox.llm.contract import LanguageModelError, excerpt
from signalbox.model.time import format_duration
from signalbox.textfiles import decode_text

Arguments = Sequence[str]


class Finished(NamedTuple):
    status: int
    output: str
    complaint: str

    @property
    def cause(self) -> str:
        return excerpt(self.complaint.strip()[-400:] or self.output)


@dataclass(frozen=True)
class Program:
    path: Path
    timeout: timedelta
    scratch: Path
    """A private folder for files that one question needs. It is deleted afterwards."""

    def run(
        self, arguments: Arguments, prompt: str = "", variables: Mapping[str, str] | None = None
    ) -> Finished:
        folder = self.scratch / "empty"
        folder.mkdir(exist_ok=True)
        try:
            process = subprocess.Popen(
                [self.path, *arguments],
                cwd=folder,
                env={**_environment(folder), **(variables or {})},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise LanguageModelError(f"{self.path.name} cannot be run: {error}") from None
        with process:
            output, complaint = self._converse(process, prompt)
        return Finished(process.returncode, output, complaint)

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
            raise LanguageModelError(f"{self.path.name} gave no answer within {limit}.") from None
        return decode_text(reply), decode_text(complaint)


@contextmanager
def program_at(path: Path, timeout: timedelta) -> Iterator[Program]:
    with TemporaryDirectory(prefix="signalbox-", ignore_cleanup_errors=True) as scratch:
        yield Program(path, timeout, Path(scratch))


def unless_given(given: Arguments, flag: str, *aliases: str, value: str | None = None) -> list[str]:
    """Return the flag with its value, or nothing if the user's arguments already have it."""
    if any(word.partition("=")[0] in (flag, *aliases) for word in given):
        return []
    return [flag] if value is None else [flag, value]


def _environment(folder: Path) -> dict[str, str]:
    """Return the user's variables, without those that lead to this home or its credentials."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("SIGNALBOX_")}
    return kept | {"SIGNALBOX_NO_HOOKS": "1", "PWD": str(folder)}


def _stop_with_children(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
