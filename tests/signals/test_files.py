import builtins
import json
import os

import pytest

from signalbox.errors import NotFoundError, StoreError
from signalbox.signals.intake import take_in_paths
from signalbox.store import sources
from signalbox.store.tables.signals import signals
from tests.support.intake import as_lines, rows
from tests.support.signals import at, execution


def scan(box, name="in"):
    """Accepted, duplicate, and the name and line of each rejected record."""
    result = take_in_paths(box.home, [box.path / name])
    return result.accepted, result.duplicate, [os.path.basename(r.source) for r in result.rejected]


def listed(box):
    with box.home.store.read() as db:
        return [os.path.basename(r.source) for r in sources.rejections(db)]


def append(path, data):
    with path.open("ab") as file:
        file.write(data.encode() if isinstance(data, str) else data)


def test_an_unchanged_file_is_not_parsed_and_a_touched_one_is_a_duplicate(any_box):
    path = any_box.write("in/a.json", execution(1))
    before = path.read_bytes(), path.stat().st_mtime_ns
    assert [scan(any_box), scan(any_box)] == [(1, 0, []), (0, 0, [])]
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before
    os.utime(path, (1e9, 1e9))
    assert scan(any_box) == (0, 1, [])


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_log_that_grows_by_any_bytes_gives_each_signal_once(box, encoding, indent):
    signal = {"patterns": {"tsg_gap": "上é"}}
    texts = [json.dumps(signal | {"n": n}, indent=indent, ensure_ascii=False) for n in range(2)]
    data = "\r\n".join([*texts, ""]).encode(encoding)
    path, seen = box.write("in/a.jsonl", b""), []
    for byte in data:
        append(path, bytes([byte]))
        seen.append(scan(box))
    assert [result for result in seen if result != (0, 0, [])] == [(1, 0, [])] * 2
    assert {"上é" in row.body for row in rows(box.home, signals)} == {True}


def test_an_unfinished_line_waits_and_says_so(box):
    line = json.dumps(execution(2))
    path = box.write("in/a.jsonl", as_lines([execution(1)]) + line[:30])
    result = take_in_paths(box.home, [path])
    assert (result.accepted, result.rejected) == (1, [])
    assert "line 2 is unfinished" in result.warnings[0].message
    append(path, f"{line[30:]}\noops\n")
    assert scan(box) == (1, 0, ["a.jsonl:3"])


def test_a_bad_line_stays_listed_while_its_file_grows_and_goes_when_repaired(any_box):
    line = json.dumps(execution(1))
    path = any_box.write("in/a.jsonl", line.replace('"', "'") + "\n")
    assert scan(any_box) == (0, 0, ["a.jsonl:1"])
    append(path, as_lines([execution(2)]))
    result = take_in_paths(any_box.home, [path])
    assert (result.accepted, len(result.rejected), result.newly_rejected) == (1, 1, 0)
    # The repair keeps every offset, so only the checksum can tell.
    path.write_text(path.read_text().replace("'", '"') + as_lines([execution(3)]))
    assert (scan(any_box), listed(any_box)) == ((2, 1, []), [])


def test_a_rejection_is_new_once_and_goes_with_its_file(any_box):
    paths = [any_box.write(name, "{") for name in ("in/a.json", "elsewhere/b.json")]
    results = [take_in_paths(any_box.home, paths) for _ in range(2)]
    assert [(len(r.rejected), r.newly_rejected) for r in results] == [(2, 2), (2, 0)]
    assert (scan(any_box), len(listed(any_box))) == ((0, 0, ["a.json:1"]), 2)
    for path in paths:
        path.unlink()
    assert (scan(any_box), listed(any_box)) == ((0, 0, []), [])


def test_raising_a_limit_takes_in_what_it_refused(box):
    box.configure("[limits]\nrecord_bytes = 50")
    box.write("in/a.jsonl", as_lines([execution(1)]))
    assert scan(box) == (0, 0, ["a.jsonl:1"])
    box.configure("")
    assert (scan(box), listed(box)) == ((1, 0, []), [])


def test_an_unreadable_file_stops_no_other_and_is_tried_again(box, monkeypatch):
    def guarded(path, *args, real=builtins.open, **options):
        if str(path).endswith("a.json"):
            raise PermissionError(13, "Permission denied")
        return real(path, *args, **options)

    paths = [box.write(f"in/{name}.json", execution(1)) for name in "ab"]
    with monkeypatch.context() as patch:
        patch.setattr(builtins, "open", guarded)
        first, second = (take_in_paths(box.home, paths) for _ in range(2))
    assert (first.accepted, first.newly_rejected, second.newly_rejected) == (1, 1, 0)
    assert [r.reason for r in second.rejected] == ["it cannot be read: Permission denied"]
    assert (scan(box), listed(box)) == ((1, 0, []), [])


def test_a_file_counts_as_read_only_once_its_signals_are_stored(box, monkeypatch):
    def full(*args):
        raise StoreError("database or disk is full")

    box.write("in/a.json", execution(1))
    with monkeypatch.context() as patch:
        patch.setattr(sources, "save_rejections", full)
        with pytest.raises(StoreError):
            scan(box)
    assert scan(box) == (1, 0, [])


def test_gaps_are_filled_from_the_name_the_mtime_and_the_desk(box):
    box.write("desks/pay/.signals/2026-03-02T0000Z.json", {"patterns": {}, "n": 1})
    plain = box.write("desks/pay/.signals/done.json", {"patterns": {}, "n": 2})
    os.utime(plain, (at(5).timestamp(),) * 2)
    scan(box, "")
    stored = {(row.occurred_at, row.agent, row.folder) for row in rows(box.home, signals)}
    assert stored == {(at(day), "pay", str(plain.parent)) for day in (1, 5)}


def test_a_home_is_not_read_into_itself(box):
    for name in ("a.json", "registry/state/x.json", ".signalbox/x.json"):
        box.write(name, execution(1))
    assert scan(box, "") == (1, 0, [])


def test_a_file_name_need_not_be_utf_8(any_box):
    any_box.write(os.fsdecode(b"in/caf\xe9.jsonl"), as_lines([execution(1), {}]))
    assert scan(any_box)[0] == 1
    assert (scan(any_box)[:2], len(listed(any_box))) == ((0, 0), 1)


def test_a_missing_path_fails_before_anything_is_read(box):
    with pytest.raises(NotFoundError, match="typo"):
        take_in_paths(box.home, [box.write("a.json", execution(1)), box.path / "typo"])
    assert rows(box.home, signals) == []


def test_progress_ends_at_its_total(box):
    path, told = box.write("a.jsonl", as_lines(execution(1) for _ in range(50))), []
    take_in_paths(box.home, [path], lambda stage, done, total: told.append((done, total)))
    assert told[-1] == (path.stat().st_size // 1024,) * 2
