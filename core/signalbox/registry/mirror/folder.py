"""Reading the registry folder's files."""

from pathlib import Path

from signalbox.home import Home
from signalbox.model.entry import Entry
from signalbox.registry import files
from signalbox.store import registry_files
from signalbox.textfiles import decode_text

LOCK = "mirror"


def file_name(entry: Entry) -> str:
    return f"{entry.entry_id}.yaml"


def text_of(home: Home, entry: Entry, replacing: str | None = None) -> str:
    return files.write_entry(entry, home.settings.privacy.names, replacing)


def read_text(path: Path, written: str | None = None) -> str | None:
    """The same text however an editor or git on Windows saved it; None if the file is gone.

    `written` is what it held last. Most files are untouched, and comparing is far quicker.
    """
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return None
    if written is not None and data == written.encode():
        return written
    return decode_text(data).replace("\r\n", "\n").replace("\0", "\ufffd")


def entry_files(home: Home) -> dict[str, str]:
    with home.store.read() as db:
        written = {name: state.written for name, state in registry_files.states(db).items()}
    paths = sorted(home.registry_folder.glob("pat-*.yaml"))
    texts = {path.name: read_text(path, written.get(path.name)) for path in paths}
    return {name: text for name, text in texts.items() if text is not None}
