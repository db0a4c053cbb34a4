import stat

from signalbox.paths import make_state_folder


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_only_its_owner_can_read_a_folder_that_was_open_to_all(tmp_path):
    folder = tmp_path / ".signalbox"
    folder.mkdir(0o755)
    make_state_folder(tmp_path)
    assert mode(folder) == 0o700


def test_a_group_that_shares_the_folder_on_purpose_keeps_it(tmp_path):
    folder = tmp_path / ".signalbox"
    folder.mkdir()
    folder.chmod(0o2775)
    make_state_folder(tmp_path)
    assert mode(folder) == 0o2770


def test_a_database_outside_the_folder_is_private_too(box, tmp_path):
    box.configure(f'database_url = "sqlite:///{tmp_path / "elsewhere.db"}"')
    assert box.entries() == []
    assert {mode(tmp_path / f"elsewhere.db{end}") for end in ("", "-wal")} == {0o600}


def test_an_ignore_file_that_a_full_disk_left_empty_is_written_again(tmp_path):
    make_state_folder(tmp_path)
    (tmp_path / ".signalbox/.gitignore").write_text("")
    make_state_folder(tmp_path)
    assert (tmp_path / ".signalbox/.gitignore").read_text() == "*\n"
