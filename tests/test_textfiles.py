import os

import pytest

from signalbox.textfiles import decode_text, write_atomically

TEXT = "Café “menü” costs €5\r\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_encoding_gives_the_same_text(encoding):
    assert decode_text(TEXT.encode(encoding)) == TEXT


def test_windows_1252_appended_to_utf_8():
    assert decode_text(TEXT.encode() + TEXT.encode("cp1252")) == TEXT * 2


def test_a_write_makes_the_folder_and_a_rewrite_keeps_the_permissions(tmp_path):
    path = tmp_path / "new" / "file"
    write_atomically(path, b"old")
    path.chmod(0o600)
    write_atomically(path, TEXT)
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (TEXT.encode(), 0o600)


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "file"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, "new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("file", "old")]
