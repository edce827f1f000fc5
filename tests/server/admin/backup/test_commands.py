"""`pegboard-server backup` and `restore`, and all that can be wrong with a file or a store."""

import asyncio
import gzip
import io
import sqlite3
import subprocess
import sys
import tracemalloc
import zlib

import pytest

from pegboard.server.admin.backup.copying import back_up, restore
from pegboard.server.admin.backup.file import Backup, BackupError, Log, Row, writing
from pegboard.server.store import EMPTY, Copy, StoreError, new_entry, open_store, packing
from tests.processes import RedisProcess, clean_environment, program
from tests.server.admin.backup.kit import beats
from tests.server.kit import Club, opened_store

CUT_ENTRY = zlib.compress(zlib.decompress(packing.pack([new_entry(b"whole")]))[:-1])


def run(*words, **settings):
    command = [program("pegboard-server"), *map(str, words)]
    environment = clean_environment(**settings)
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def a_log(name, size=10):
    return Log(name, Copy(packing.pack([new_entry(bytes(size))]), False, 5.5))


def write_backup(path, *records):
    with writing(path) as write:
        for record in records:
            write(record)
    return path


@pytest.fixture
def file(tmp_path):
    return write_backup(tmp_path / "club.backup", a_log("code/a"), Row("lobby", "č", 1.5))


async def everything_in(address):
    async with opened_store(address) as store:
        logs = {name: await store.copy(name) async for name in store.logs()}
        indexes = {name: await store.index_page(name) async for name in store.indexes()}
    indexes.pop("heartbeats", None)
    return logs, {name: rows for name, rows in indexes.items() if not name.startswith("presence/")}


async def refused(work):
    with pytest.raises((BackupError, StoreError)) as caught:
        await work
    return str(caught.value)


async def test_a_club_moves_from_sqlite_to_redis_and_back_unchanged(
    club, ana, cedo, redis_url, tmp_path
):
    await beats(club, ana, cedo, rated=True)
    await club.close_server(club.servers[0])
    file, home = tmp_path / "club.backup", str(tmp_path / "home.sqlite")
    contents = "2 players, 1 match and 0 tournaments"

    wrote = run("--store", club.store_address, "backup", file, PEGBOARD_STORE=redis_url)
    assert wrote.stdout == f"Wrote {contents} to {file}\n"
    assert sys.platform == "win32" or file.stat().st_mode & 0o777 == 0o600
    put = run("restore", file, PEGBOARD_STORE=redis_url)
    assert put.stdout == f"Restored {contents} to {redis_url}\n"
    await back_up(redis_url, file)
    await restore(file, home)
    assert await everything_in(home) == await everything_in(club.store_address)

    again = run("restore", file, "--store", redis_url)
    assert again.returncode == 1
    assert "is not empty, so nothing was restored. Give an empty --store." in again.stderr


async def test_a_backup_says_which_folder_it_is_in(club, ana, tmp_path, monkeypatch):
    await club.close_server(club.servers[0])
    monkeypatch.chdir(tmp_path)
    wrote = run("--store", club.store_address, "backup", "club.backup")
    assert wrote.stdout.endswith(f" to {tmp_path / 'club.backup'}\n")


def test_a_file_cut_anywhere_or_with_any_byte_changed_is_refused(file):
    whole = file.read_bytes()
    assert len(list(Backup(io.BytesIO(whole), "it").records())) == 2
    for place in range(1, len(whole)):
        with pytest.raises(BackupError, match="cut off"):
            Backup(io.BytesIO(whole[:place]), "it")
        with pytest.raises(BackupError):
            Backup(io.BytesIO(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]), "it")


def test_so_is_one_that_changes_after_it_was_checked(file):
    held = io.BytesIO(file.read_bytes())
    backup = Backup(held, "it")
    held.getbuffer()[held.getvalue().index(b"lobby")] = ord("h")
    with pytest.raises(BackupError, match="damaged"):
        list(backup.records())


@pytest.mark.parametrize(
    ("harm", "says"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[:-1], "cut off"),
        (lambda data: data.replace(b"lobby", b"hobby"), "is damaged"),
        (lambda data: data.replace(b"\n", b"\r\n"), "as if it were text"),
        (lambda data: data[:17] + b"\2" + data[18:], "newer Pegboard (file version 2"),
        (lambda data: data[:19] + b"\7" + data[20:], "data format 7"),
        (lambda data: b"Name\nAna\n", "is not a Pegboard backup"),
        (gzip.compress, "Unpack it"),
    ],
)
async def test_a_bad_file_is_refused_before_the_store_is_touched(file, tmp_path, harm, says):
    file.write_bytes(harm(file.read_bytes()))
    assert says in await refused(restore(file, str(tmp_path / "new.sqlite")))
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize(
    "content",
    [b"", b"not zlib", packing.pack([]), CUT_ENTRY],
    ids=["empty", "not zlib", "no entries", "a cut entry"],
)
async def test_so_is_nonsense_with_a_good_checksum(tmp_path, content):
    file = write_backup(tmp_path / "odd", a_log("code/a"), Log("b", Copy(content, True, None)))
    assert "is damaged" in await refused(restore(file, str(tmp_path / "new.sqlite")))
    assert list(tmp_path.iterdir()) == [file]


async def test_a_damaged_log_is_named_and_does_not_stop_a_backup(file, tmp_path):
    store, new = str(tmp_path / "games.sqlite"), str(tmp_path / "new.sqlite")
    nonsense = packing.pack([new_entry(b"\xff")])
    logs = [Log(name, Copy(nonsense, False, None)) for name in ("match/a", "player/b", "name/c")]
    await restore(write_backup(file, a_log("code/a"), a_log("match/d"), *logs), store)
    db = sqlite3.connect(store, isolation_level=None)
    db.execute("UPDATE logs SET packed = x'00' WHERE name = 'match/d'")
    db.close()

    wrote = run("backup", file, "--store", store)
    assert wrote.returncode == 0
    assert all(name in wrote.stderr for name in ("match/a", "player/b", "match/d"))
    await restore(file, new)
    assert set((await everything_in(new))[0]) == {"code/a", "match/a", "player/b"}


async def test_a_path_that_leads_nowhere_is_named(file, tmp_path):
    store = str(tmp_path / "games.sqlite")
    assert "There is no store at" in await refused(back_up(store, file))
    assert "No such file" in await refused(restore(tmp_path / "missing", store))
    assert "is not a file" in await refused(restore(tmp_path, store))
    assert list(tmp_path.iterdir()) == [file]
    await restore(file, store)
    assert "Cannot write" in await refused(back_up(store, tmp_path / "missing" / "club.backup"))


async def test_a_backup_replaces_only_a_backup_and_only_with_a_whole_one(file, tmp_path, redis_url):
    store, before = tmp_path / "games.sqlite", file.read_bytes()
    await restore(file, str(store))
    assert "is not a backup" in await refused(back_up(str(store), store))
    assert "is empty" in await refused(back_up(redis_url, file))

    stopped = asyncio.create_task(back_up(str(store), file))
    while not list(tmp_path.glob("*.partial")):  # noqa: ASYNC110 (it must not get any further)
        await asyncio.sleep(0)
    stopped.cancel()
    await asyncio.wait([stopped])
    assert file.read_bytes() == before
    assert set(tmp_path.iterdir()) == {file, store}


async def test_a_restore_is_refused_while_a_server_runs_on_the_store(file, redis_url):
    async with Club(redis_url) as club:
        await club.open_server()
        assert "A server is running" in await refused(restore(file, redis_url, lambda: club.time))
    await restore(file, redis_url, lambda: club.time + 3)


async def test_a_restore_that_stops_half_way_is_no_store_until_it_is_run_again(file, tmp_path):
    logs = [a_log(f"code/{n}", 10_000) for n in range(600)]
    large = write_backup(tmp_path / "large.backup", *logs)
    with RedisProcess(tmp_path / "redis", "--maxmemory", "4mb") as redis:
        assert "did not finish" in await refused(restore(large, redis.url))
        redis.command("CONFIG", "SET", "maxmemory", "0")
        assert 1 < redis.command("DBSIZE") < 600
        assert "holds part of a backup" in await refused(open_store(redis.url))
        assert "holds part of a backup" in await refused(back_up(redis.url, file))
        assert "part of another backup" in await refused(restore(file, redis.url))

        await restore(large, redis.url)
        assert await everything_in(redis.url) == (dict(logs), {})


@pytest.mark.slow
@pytest.mark.parametrize("store_address", ["sqlite", "cluster"], indirect=True)
async def test_memory_does_not_grow_with_the_store(store_address, tmp_path):
    async def peak_with(numbers):
        async with opened_store(store_address) as store:
            for batch in range(numbers.start, numbers.stop, 500):
                await asyncio.gather(
                    *[store.append(f"code/{batch + n}", EMPTY, new_entry(b"")) for n in range(500)],
                    *[store.index_put("lobby", str(batch + n), batch + n) for n in range(500)],
                )
        file, new = tmp_path / "club.backup", str(tmp_path / f"{numbers.stop}.sqlite")
        tracemalloc.start()
        await back_up(store_address, file)
        contents = await restore(file, new)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert contents["code"] == len((await everything_in(new))[1]["lobby"]) == numbers.stop
        return peak

    assert await peak_with(range(2000)) + 1_000_000 > await peak_with(range(2000, 12_000))


async def test_a_restore_brings_the_servers_id_to_a_store_that_had_only_its_own(
    club, ana, redis_url, tmp_path
):
    original = (await ana.get_server()).server_id
    await back_up(club.store_address, tmp_path / "club.backup")
    async with Club(redis_url) as new:
        server = await new.open_server()
        assert (await (await new.client()).get_server()).server_id not in ("", original)
        await new.close_server(server)
        assert "is empty" in await refused(back_up(redis_url, tmp_path / "empty.backup"))

        await restore(tmp_path / "club.backup", redis_url, lambda: new.time + 60)

        await new.open_server()
        assert (await (await new.client()).get_server()).server_id == original
