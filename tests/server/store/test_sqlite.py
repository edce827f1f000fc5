"""What can go wrong with a file."""

import asyncio
import sqlite3
import sys
from contextlib import closing

import pytest

from pegboard.server.store import EMPTY, StoreError, new_entry, open_store
from pegboard.server.store.sqlite.file import connect
from tests.server.kit import opened_store


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


async def test_a_new_file_gets_its_folders_and_only_its_owner_can_read_the_cards(tmp_path):
    mark = "#" if sys.platform == "win32" else "?"  # either would end the path in a URL
    path = tmp_path / "new folder" / f"Čedo's games{mark}.sqlite"
    async with opened_store(f"sqlite://{path}") as store:
        await store.append("match/a", EMPTY, new_entry(b"deal"))
        assert path.is_file()
        if sys.platform != "win32":
            assert {file.stat().st_mode & 0o777 for file in path.parent.iterdir()} == {0o600}


async def test_a_newer_format_is_refused(tmp_path):
    path = tmp_path / "games.sqlite"
    await (await open_store(str(path))).close()
    run_sql(path, "PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="format 99, from a newer Pegboard"):
        await open_store(str(path))


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda path: run_sql(path, "CREATE TABLE recipes (name)"), "another program's database"),
        (lambda path: path.write_text("eggs, milk\n" * 50), "not a database"),
    ],
)
async def test_another_programs_file_is_refused_and_left_as_it_was(tmp_path, make, says):
    make(path := tmp_path / "theirs")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=says):
        await open_store(str(path))
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


async def test_a_folder_is_not_a_store(tmp_path):
    with pytest.raises(StoreError, match=r"Cannot use .* as a store"):
        await open_store(str(tmp_path))


@pytest.mark.parametrize(
    "address",
    ["", "redis", "localhost:6379", "redis:localhost", "pg://db", "sqlite://", ":memory:"],
)
async def test_a_mistaken_address_is_not_taken_for_a_files_name(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(StoreError, match="is not a store"):
        await open_store(address)
    assert not list(tmp_path.iterdir())


async def test_one_damaged_log_does_not_fail_the_rest_of_its_batch(tmp_path):
    path, entry = tmp_path / "games.sqlite", new_entry(b"deal")
    async with opened_store(str(path)) as store:
        await store.append("match/a", EMPTY, entry)
        await store.pack("match/a", EMPTY.after(entry))
        run_sql(path, "UPDATE logs SET packed = x'00'")
        damaged, taken = await asyncio.gather(
            store.read("match/a"), store.append("match/b", EMPTY, entry), return_exceptions=True
        )
        assert isinstance(damaged, Exception)
        assert taken is True
        assert await store.read("match/b") == [entry]


async def test_a_backup_opens_the_file_while_a_server_has_its_lock(tmp_path):
    with closing(connect(path := tmp_path / "games.sqlite", to_read=False)) as server:
        server.execute("BEGIN IMMEDIATE")
        async with await open_store(str(path), to_read=True) as store:
            assert await store.read("match/a") == []


def test_a_commit_reaches_the_disk_itself_on_macos_too(tmp_path):
    with closing(connect(tmp_path / "games.sqlite", to_read=False)) as db:
        settings = "SELECT * FROM pragma_journal_mode, pragma_synchronous"
        assert db.execute(settings).fetchone() == ("wal", 2)
        assert db.execute("PRAGMA fullfsync").fetchone() == (1,)


@pytest.mark.skipif(sys.platform == "win32", reason="no file can have these names")
@pytest.mark.parametrize(
    ("address", "file"),
    [("file::memory:", "file::memory:"), ("sqlite:///C:/club.sqlite", "C:/club.sqlite")],
)
async def test_a_name_is_a_path_and_never_a_uri(address, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with opened_store(address) as store:
        await store.append("match/a", EMPTY, entry := new_entry(b"deal"))
    async with opened_store(str(tmp_path / file)) as store:
        assert await store.read("match/a") == [entry]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows guesses at any user's folder")
async def test_a_home_folder_that_does_not_exist_is_named():
    with pytest.raises(StoreError, match="Cannot find the home folder in ~nobody-here"):
        await open_store("~nobody-here/games.sqlite")


async def test_an_sqlite_that_could_not_page_a_list_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 7, 17))
    with pytest.raises(StoreError, match=r"needs 3\.15 or later"):
        await open_store(str(tmp_path / "games.sqlite"))
