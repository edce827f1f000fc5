"""What can go wrong with a file."""

import asyncio
import sqlite3
import sys
from contextlib import closing

import pytest

from pegboard.server.store import EMPTY, StoreError, new_entry, open_store
from tests.server.kit import opened_store


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


async def test_a_new_file_gets_its_folders_and_only_its_owner_can_read_the_cards(tmp_path):
    path = tmp_path / "new folder" / "Čedo's games?.sqlite"
    async with opened_store(f"sqlite://{path}") as store:
        await store.append("match/a", EMPTY, new_entry(b"deal"))
        assert path.is_file()
        if sys.platform != "win32":
            assert {file.stat().st_mode & 0o777 for file in path.parent.iterdir()} == {0o600}


async def test_a_newer_format_is_refused(tmp_path):
    path = tmp_path / "games.sqlite"
    await (await open_store(str(path))).close()
    run_sql(path, "PRAGMA user_version = 2")
    with pytest.raises(StoreError, match="format 2, from a newer Pegboard"):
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
