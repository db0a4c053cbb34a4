"""Reading the registry folder's files."""

from pathlib import Path

from signalbox.home import Home
from signalbox.model.entry import Entry
from signalbox.registry import files
from signalbox.textfiles import decode_text

LOCK = "mirror"


def file_name(entry: Entry) -> str:
    return f"{entry.entry_id}.yaml"


def text_of(home: Home, entry: Entry, replacing: str | None = None) -> str:
    return files.write_entry(entry, home.settings.privacy.names, replacing)


def read_text(path: Path) -> str | None:
    """The same text however an editor or git on Windows saved it; None if the file is gone."""
    try:
        text = decode_text(path.read_bytes())
    except FileNotFoundError:
        return None
    return text.replace("\r\n", "\n").replace("\0", "\ufffd")


def entry_files(home: Home) -> dict[str, str]:
    paths = sorted(home.registry_folder.glob("pat-*.yaml"))
    return {path.name: text for path in paths if (text := read_text(path)) is not None}
