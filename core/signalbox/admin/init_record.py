"""What a project's files held before `init`, so that an undo can restore them byte for byte."""

import json
from pathlib import Path
from typing import NamedTuple

from signalbox.paths import STATE_FOLDER, make_state_folder
from signalbox.textfiles import write_atomically

_FILE = "init.json"


class Change(NamedTuple):
    path: str
    before: bytes | None
    after: bytes | None


class InitRecord(NamedTuple):
    files: dict[str, Change]
    empty_folders: list[str]
    """Those that were there before, and so stay when they are empty again."""


def read_record(project: Path) -> InitRecord:
    path = project / STATE_FOLDER / _FILE
    content = json.loads(path.read_bytes()) if path.exists() else []
    if isinstance(content, list):  # A record may be the files alone.
        content = {"files": content, "empty_folders": []}
    files = {name: Change(name, _unhex(old), _unhex(new)) for name, old, new in content["files"]}
    return InitRecord(files, content["empty_folders"])


def write_record(project: Path, record: InitRecord) -> None:
    rows = [(c.path, _hex(c.before), _hex(c.after)) for c in record.files.values()]
    content = {"files": rows, "empty_folders": record.empty_folders}
    write_atomically(Path(make_state_folder(project), _FILE), json.dumps(content))


def remove_record(project: Path) -> None:
    (project / STATE_FOLDER / _FILE).unlink(missing_ok=True)


def _hex(data: bytes | None) -> str | None:
    return None if data is None else data.hex()


def _unhex(text: str | None) -> bytes | None:
    return None if text is None else bytes.fromhex(text)
