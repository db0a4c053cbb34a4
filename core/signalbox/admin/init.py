"""`init`: wiring a project's agents to Signalbox, and undoing that."""

import re
import shutil
import sysconfig
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from signalbox.admin.init_record import (
    Change,
    InitRecord,
    read_record,
    remove_record,
    write_record,
)
from signalbox.admin.wiring import AGENTS, claude_code
from signalbox.admin.wiring.agent import Agent, Part, Setup
from signalbox.admin.wiring.config_edits import Content, edit_toml
from signalbox.errors import InvalidInputError
from signalbox.paths import SETTINGS_FILE
from signalbox.repository.git import Repository
from signalbox.textfiles import decode_text, write_atomically
from signalbox.transcripts.files import parent_of
from signalbox.transcripts.reader import read_transcript

_LINES_TO_TELL_BY = 20
_SETTINGS = """\
# Signalbox's settings. Signals under desks/ are always read; list other folders in `sources`.
window = "7d"
"""


def agents_of(project: Path, history: Iterable[Path]) -> list[Agent]:
    """Claude Code, and the others that the project has files for or transcripts of."""
    files = (path for path in history if path.suffix == ".jsonl" and not parent_of(path))
    begun = filter(None, (read_transcript(path, _LINES_TO_TELL_BY) for path in files))
    names = {claude_code.AGENT.name, *(transcript.agent for transcript in begun)}
    return [agent for name, agent in AGENTS.items() if name in names or agent.is_used_in(project)]


def judge_setting(judge: str) -> dict[str, str]:
    is_model = re.fullmatch(r"[A-Za-z]{2,}:\S+", judge)
    return {"model" if is_model else "command": judge}


def plan_setup(
    project: Path, agents: Iterable[Agent], *, judge: str | None = None, allow: bool = True
) -> list[Change]:
    setup = Setup(project, _program("signalbox-hook"), _program("signalbox"), allow)
    changes = []
    for path, part in _parts(setup, agents, judge).items():
        now = _read(project, path)
        if (wanted := _edited(path, now, part.add)) != now:
            _check_folders(project, path)
            changes.append(Change(path, now, wanted))
    return changes


def set_up(project: Path, changes: list[Change]) -> None:
    """The record is written first, so that even a run that is killed can be undone."""
    recorded, empty_folders = read_record(project)
    was_set_up, wanted = _is_set_up(project), {change.path: change.after for change in changes}
    for path, part in _parts(Setup(project), AGENTS.values()).items():
        if path in wanted or (path != SETTINGS_FILE and not was_set_up):
            now = _read(project, path)
            original = _original(part, now, recorded.get(path)) if was_set_up else now
            recorded[path] = Change(path, original, wanted.get(path, now))
    folders = {folder for path in wanted for folder in Path(path).parents[:-1]}
    empty = [f.as_posix() for f in folders if (project / f).is_dir() and _is_empty(project / f)]
    write_record(project, InitRecord(recorded, empty_folders + empty))
    _write(project, changes, keep=[])


def plan_undo(project: Path) -> tuple[list[Change], list[str]]:
    """The changes that undo `init`, and the files that stay because they may hold edits.

    A teammate's clone has no record, so there Signalbox's parts are known by what they say.
    """
    recorded, changes, kept = read_record(project).files, [], []
    parts = _parts(Setup(project), AGENTS.values()) if _is_set_up(project) else {}
    for path, part in parts.items():
        now, made = _read(project, path), recorded.get(path)
        is_ours = made.before not in (made.after, now) if made else "signalbox" in path
        if (original := _original(part, now, made)) != now:
            changes.append(Change(path, now, original))
        elif now is not None and is_ours:
            kept.append(path)
    return changes, kept


def undo(project: Path, changes: list[Change]) -> None:
    """Signals, the registry and the database stay."""
    _write(project, changes, keep=read_record(project).empty_folders)
    remove_record(project)


def _parts(setup: Setup, agents: Iterable[Agent], judge: str | None = None) -> dict[str, Part]:
    def add(settings: Content) -> None:
        settings.setdefault("probe", {"paths": ["."]})
        if judge and not {"model", "command"} & settings.setdefault("judge", {}).keys():
            settings["judge"].update(judge_setting(judge))

    settings = Part(SETTINGS_FILE, lambda t: edit_toml(_SETTINGS if t is None else t, add), str)
    parts = [settings, *(part for agent in agents for part in agent.parts(setup))]
    return {part.path: part for part in parts}


def _is_set_up(project: Path) -> bool:
    return bool(read_record(project).files) or any(project.glob(".*/skills/signalbox/SKILL.md"))


def _original(part: Part, now: bytes | None, made: Change | None) -> bytes | None:
    """The file without Signalbox: as recorded, or else as it is with our part taken out."""
    if made and now == made.after:
        return made.before
    return _edited(
        part.path, now, lambda text: part.remove(text) if text and "signalbox" in text else text
    )


def _edited(
    path: str, data: bytes | None, edit: Callable[[str | None], str | None]
) -> bytes | None:
    """Edits see plain line ends, and the file keeps its own."""
    saved = None if data is None else decode_text(data)
    text = saved and saved.replace("\r\n", "\n")
    try:
        edited = edit(text)
    except ValueError as error:
        raise InvalidInputError(f"{path} cannot be read, so nothing was changed: {error}") from None
    except (AttributeError, TypeError):
        problem = f"{path} is not laid out as expected. Nothing was changed."
        raise InvalidInputError(problem) from None
    if edited == text:
        return data
    return (
        None if edited is None else edited.replace("\n", "\n" if saved == text else "\r\n").encode()
    )


def _check_folders(project: Path, path: str) -> None:
    for folder in Path(path).parents:
        if (project / folder).is_file():
            raise InvalidInputError(
                f"{folder} is a file, so {path} cannot be made. Nothing was changed. Remove it, or "
                "leave that agent out by naming the others with --agent."
            )


def _program(name: str) -> str:
    """The bare name suits a file that a team shares, but only works if it is on the PATH."""
    if shutil.which(name):
        return name
    return Path(shutil.which(name, path=sysconfig.get_path("scripts")) or name).as_posix()


def _read(project: Path, path: str) -> bytes | None:
    return (project / path).read_bytes() if (project / path).exists() else None


def _is_empty(folder: Path) -> bool:
    return not any(folder.iterdir())


def _write(project: Path, changes: list[Change], keep: list[str]) -> None:
    for change in changes:
        path = project / change.path
        if change.after is not None:
            write_atomically(path.resolve(), change.after)  # A link stays a link.
            continue
        path.unlink(missing_ok=True)  # Two agents' folders may be one, through a link.
        for folder in Path(change.path).parents[:-1]:
            if folder.as_posix() not in keep:
                with suppress(OSError):  # Only an empty folder goes.
                    (project / folder).rmdir()


def ignored_by_git(project: Path, changes: Sequence[Change]) -> list[str]:
    """Return the paths that were written and cannot be committed."""
    written = [change.path for change in changes if change.after is not None]
    found = Repository(project).ask("check-ignore", "--", *written) if written else None
    return found.splitlines() if found else []
