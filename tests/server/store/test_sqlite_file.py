"""What a host may do to the SQLite file of a running server, and two processes on one file."""

import asyncio
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from pegboard.server.store import EMPTY, StoreError, StoreUnavailable, new_entry, open_store
from pegboard.server.store.sqlite import database
from tests.server.kit import opened_store, refusal, until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it lets nobody move an open file")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "club" / "games.sqlite"


def copy(source, target):
    """In another process: to close a file drops all of this process's locks on it."""
    subprocess.run(["cp", source, target], check=True)


async def write(store, *names):
    for name in names:
        assert await store.append(name, EMPTY, new_entry(b"deal"))


async def make_store(path, *names):
    async with opened_store(str(path)) as store:
        await write(store, *names)
    return path


def logs_in(path):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return {name for (name,) in db.execute("SELECT name FROM logs")}


def logs_after_a_kill(path, tmp_path):
    (left := tmp_path / "left").mkdir()
    copy(path, left), copy(f"{path}-wal", left)
    return logs_in(left / path.name)


async def test_the_file_alone_has_everything_soon_after_the_last_write(club, tmp_path):
    players = {f"player/{(await club.player(name)).me.id}" for name in ("Ana", "Ben", "Cy")}

    def is_whole():
        copy(club.store_address, tmp_path / "copy")
        with suppress(sqlite3.DatabaseError, AssertionError):  # it was copied in mid-checkpoint
            return players <= logs_in(tmp_path / "copy")

    await until(is_whole, seconds=30)


@pytest.mark.parametrize(
    "take_away",
    [
        lambda path: path.unlink(),
        lambda path: path.rename(path.with_name("moved")),
        lambda path: shutil.rmtree(path.parent),
        lambda path: path.parent.rename(path.parent.with_name("moved")),
    ],
    ids=["deleted", "moved", "folder deleted", "folder moved"],
)
async def test_a_file_that_is_taken_away_is_put_back_before_the_next_write(
    path, tmp_path, take_away
):
    async with opened_store(str(path)) as store, opened_store(str(path)) as other_window:
        await write(store, "a")
        take_away(path)
        await write(store, "b")
        await write(other_window, "c")
        assert logs_after_a_kill(path, tmp_path) == {"a", "b", "c"}
        assert {file.stat().st_mode & 0o777 for file in path.parent.iterdir()} == {0o600}
        assert await store.read("c")
    assert logs_in(path) == {"a", "b", "c"}


@pytest.mark.parametrize("suffix", ["-wal", "-shm"])
async def test_a_lost_wal_is_noticed_at_the_next_checkpoint(path, tmp_path, suffix, monkeypatch):
    monkeypatch.setattr(database, "CHECKPOINT_SECONDS", 0)
    async with opened_store(str(path)) as store:
        await write(store, "a")
        (lost := path.with_name(path.name + suffix)).unlink()
        await write(store, "b", "c")
        assert lost.exists()
        assert logs_after_a_kill(path, tmp_path) == {"a", "b", "c"}


async def test_a_file_that_is_moved_just_before_the_server_stops_is_whole_in_both_places(path):
    async with opened_store(str(path)) as store:
        await write(store, "a")
        moved = path.rename(path.with_name("moved"))
    assert logs_in(path) == logs_in(moved) == {"a"}


async def test_a_file_that_takes_its_place_is_left_alone_and_the_old_data_is_rescued(path):
    other = await make_store(path.with_name("other"), "theirs")
    async with opened_store(str(path)) as store:
        await write(store, "ours")
        other.replace(path)
        for _ in range(2):
            with pytest.raises(StoreUnavailable, match=r"was replaced.* is in .*\.rescued-"):
                await write(store, "late")
    [rescued] = set(path.parent.iterdir()) - {path}
    assert (logs_in(path), logs_in(rescued)) == ({"theirs"}, {"ours"})
    assert rescued.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("is_same_store", [False, True])
async def test_a_file_that_is_copied_over_it_is_not_damaged(path, tmp_path, is_same_store):
    other = await make_store(tmp_path / "other", "theirs")
    if is_same_store:
        path.parent.mkdir()
        copy(other, path)
        await make_store(path, "since")
    async with opened_store(str(path)) as store:
        await write(store, "ours")
        copy(other, path)
        with pytest.raises(StoreUnavailable, match="was overwritten"):
            await write(store, "late")
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == other.read_bytes()


async def test_a_server_whose_file_is_replaced_refuses_calls_and_is_not_ready(club, tmp_path):
    (await make_store(tmp_path / "other")).replace(club.store_address)
    await until(club.servers[0].why_not_ready)
    assert (await refusal(club.player("Ana"))).reason == "STORE_UNAVAILABLE"


async def test_another_program_may_touch_the_file_or_checkpoint_it(path):
    async with opened_store(str(path)) as store:
        await write(store, "a")
        with closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        await write(store, "b")
        path.touch()
        await write(store, "c")
    assert logs_in(path) == {"a", "b", "c"}


async def test_the_wal_of_a_killed_server_is_not_applied_to_an_older_copy(path, tmp_path):
    copy(await make_store(path, "a"), older := tmp_path / "older")
    await make_store(path, "b")
    async with opened_store(str(path)) as store:
        await write(store, "c")
        copy(path, killed := tmp_path / "killed"), copy(f"{path}-wal", f"{older}-wal")
    copy(f"{older}-wal", f"{killed}-wal")
    async with opened_store(str(killed)) as store:
        assert await store.read("c")

    with pytest.raises(StoreError, match="delete older-wal and older-shm"):
        await open_store(str(older))
    (tmp_path / "older-wal").unlink(), (tmp_path / "older-shm").unlink()
    assert logs_in(older) == {"a"}


async def test_no_other_process_can_commit_during_a_checkpoint(path, monkeypatch):
    """That is the race by which SQLite before 3.51.3 can corrupt a file."""
    connect, could_write, automatic = sqlite3.connect, [], set()

    def on_statement(statement):
        if "wal_checkpoint" in statement:
            with closing(connect(path, timeout=0)) as other:
                could_write.append(False)
                with suppress(sqlite3.OperationalError):
                    could_write[-1] = bool(other.execute("BEGIN IMMEDIATE"))

    class Traced(sqlite3.Connection):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.set_trace_callback(on_statement)

        def close(self):
            if self.total_changes:
                automatic.update(self.execute("PRAGMA wal_autocheckpoint").fetchone())
            super().close()

    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Traced))
    await make_store(path, "a")
    assert (set(could_write), automatic) == ({False}, {0})


WRITER = """
import asyncio, sys
from pegboard.server.store import EMPTY, new_entry, open_store
from pegboard.server.store.sqlite import database

async def main(path, name):
    database.CHECKPOINT_SECONDS = 0
    print(flush=True), input()
    async with await open_store(path) as store:
        for number in range(100):
            assert await store.append(f"{name}{number}", EMPTY, new_entry(bytes(2000)))

asyncio.run(main(*sys.argv[1:]))
"""


async def test_two_processes_make_one_file_and_write_and_checkpoint_at_once(path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [
        await asyncio.create_subprocess_exec(sys.executable, "-c", WRITER, path, name, **pipes)
        for name in "ab"
    ]
    await asyncio.gather(*[writer.stdout.readline() for writer in writers])
    await asyncio.gather(*[writer.communicate(b"\n") for writer in writers])
    assert [writer.returncode for writer in writers] == [0, 0]
    assert len(logs_in(path)) == 200
