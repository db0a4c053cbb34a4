import threading

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from signalbox.errors import StoreError
from signalbox.store import Store, state
from signalbox.store.tables import all_tables


def test_migrations_make_the_tables_that_the_code_describes(any_home):
    def is_plain_table(name, kind, parents):
        return kind != "table" or not ("_fts" in name or "_search" in name)

    with any_home.store.read() as db:
        context = MigrationContext.configure(db, opts={"include_name": is_plain_table})
        assert compare_metadata(context, all_tables()) == []


def test_a_failed_transaction_leaves_nothing(any_home):
    def fail():
        with any_home.store.write() as db:
            state.put(db, "a", "1")
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    with any_home.store.read() as db:
        assert state.get(db, "a") is None


def test_writers_that_read_first_lose_no_update(any_home):
    def count():
        for _ in range(20):
            with any_home.store.write() as db:
                state.put(db, "n", str(int(state.get(db, "n") or 0) + 1))

    threads = [threading.Thread(target=count) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    with any_home.store.read() as db:
        assert state.get(db, "n") == "80"


def test_a_reader_keeps_its_view_and_blocks_no_writer(any_home):
    with any_home.store.read() as reader:
        assert state.get(reader, "a") is None
        with any_home.store.write() as writer:
            state.put(writer, "a", "1")
        assert state.get(reader, "a") is None


def test_a_lock_has_one_holder(any_home):
    store = any_home.store
    with store.lock("cycle") as first, store.lock("cycle", wait=False) as second:
        assert (first, second) == (True, False)
    with store.lock("cycle") as again:
        assert again


def test_a_database_from_a_newer_release_is_left_alone(home):
    with home.store.write() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer Signalbox"):
        Store(home.state_folder)


def test_a_damaged_database_says_how_to_recover(tmp_path):
    (tmp_path / "signalbox.db").write_bytes(b"not a database at all" * 100)
    with pytest.raises(StoreError, match=r"damaged.*backup"):
        Store(tmp_path)
