import os
import subprocess
import sys

import pytest

from signalbox.textfiles import decode, decode_exactly, decode_text, write_atomically

TEXT = "Café “menü” costs €5\r\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_encoding_gives_the_same_text(encoding):
    assert decode_text(TEXT.encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "¿Qué pasó? año"),
        ("cp1252", "déploiement échoué à Montréal"),
        ("cp1252", "perché è così"),
        ("cp932", "デプロイに失敗しました"),
        ("gb18030", "部署失败没有文档"),
        ("cp949", "배포 문서가 없습니다"),
    ],
)
def test_a_short_sheet_is_read_in_its_own_alphabet(encoding, words):
    sheet = f"Date,Skill,Quality\r\n2026-04-01,{words},0.5\r\n"
    assert decode(sheet.encode(encoding)) == (sheet, encoding)


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\0\0\0",
        b"caf\x81\xe9",
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16") + b"x",
        b"\xfe\xff" + TEXT.encode("utf-16-be"),
    ],
)
def test_a_file_to_be_edited_gives_the_same_bytes_back(data):
    text, encoding = decode_exactly(data)
    assert text.encode(encoding) == data


def test_plain_settings_need_only_the_standard_library(tmp_path):
    (tmp_path / "signalbox.toml").write_text('project = "shop"')
    script = "import sys, signalbox.agent.raw_settings as r; r.RawSettings(sys.argv[1])"
    command = [sys.executable, "-c", f"{script}; print(*sys.modules)", tmp_path]
    modules = subprocess.check_output(command, text=True).split()
    assert ("tomllib" in modules, "chardet" in modules) == (True, False)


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


def test_ascii_is_utf_8_so_that_any_text_can_be_added_to_it():
    assert decode_exactly(b"# Shop") == ("# Shop", "utf-8")
