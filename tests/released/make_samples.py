"""Add this version's stored samples to released/samples/. Run it with `make samples`."""

import argparse
import asyncio
import json
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from pegboard.arena import run_arena
from pegboard.arena.results.checkpoint import OUTCOMES, read_plan, write_plan
from pegboard.cli.connecting import identities_on
from pegboard.cli.ladder.last_server import remember_server
from pegboard.cli.tournament.current import remember
from pegboard.server.admin.backup.copying import back_up
from pegboard.server.program.logging import LogFormat, LogLevel, set_up_logs
from tests.processes import RedisProcess
from tests.released import redis_dump
from tests.released.kit import SAMPLES, settle
from tests.released.reading import everything, games_in
from tests.released.story import START, Story
from tests.server.kit import Club, update_where


async def fill(address):
    async with Club(address) as club:
        club.time = START
        await club.open_server()
        await (await club.client()).get_server()  # which gives it an id
        return await Story(club).tell()


async def write_down(address, keys, file, home=None):
    """After the sample has been taken, since a server changes the store that it opens."""
    async with Club(address) as club:
        club.time = keys["time"]
        await club.open_server()
        await settle(club)
        said = await everything(club, keys)
        if home:
            await fill_home(club, keys, home)
    write_json(file, {"keys": keys, **said})
    return said


async def fill_home(club, keys, home):
    """As Ana's command line is left, in the middle of her timed match."""
    os.environ["PEGBOARD_HOME"] = str(home)
    ana = await club.client(keys["tokens"]["Ana"])
    identities = await identities_on(ana, ana.address)
    identities.remember("Ana", ana.token)
    identities.last_name = "Ana"
    server_id = (await ana.get_server()).server_id
    remember("localhost", server_id, keys["tournaments"]["under way"], organiser="Ana")
    remember_server("localhost")
    pledges, timed = {}, keys["matches"]["timed"]
    async with ana.play(pledges=pledges) as session:
        await update_where(session, lambda update: update.match_id == timed)
    identities.pledges("Ana")[timed] = pledges[timed]


async def make_stores(folder, scratch):
    file = str(scratch / "club.sqlite")
    keys = await fill(file)
    with closing(sqlite3.connect(file)) as database:
        database.execute("VACUUM INTO ?", (str(folder / "club.sqlite"),))
    said = await write_down(file, keys, folder / "club.sqlite.json", folder / "home")
    records = [text for name in keys["matches"] for text in said[f"{name}: records"]]
    (folder / "games.crib").write_text("\n".join(records), "utf-8", newline="\n")

    with RedisProcess(scratch / "redis") as redis:
        keys = await fill(redis.url)
        (folder / "redis.resp").write_bytes(redis_dump.dump(redis.url))
        await back_up(redis.url, folder / "club.backup")
        await write_down(redis.url, keys, folder / "redis.resp.json")


def write_json(file, values):
    """A line for each value, so that a search finds it."""
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in values.items()]
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n", newline="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--force", action="store_true", help="replace an unreleased version's")
    target = SAMPLES / version("pegboard")
    if not parser.parse_args().force and target.exists():
        sys.exit(f"{target} is there already, and samples are never remade. Raise the version.")
    set_up_logs(LogLevel.ERROR, LogFormat.TEXT)
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "sample")).mkdir()
        asyncio.run(make_stores(folder, Path(scratch)))
        run_arena("greedy", "random", games=2, seed=1, jobs=1, output=Path(scratch, "arena"))
        shutil.copy(Path(scratch, "arena", "games.crib"), folder / "arena.crib")
        write_plan(folder / "arena", read_plan(Path(scratch, "arena")) | {"started_in": "."})
        shutil.copy(Path(scratch, "arena", OUTCOMES), folder / "arena")
        for records in list(folder.glob("*.crib")):
            write_json(records.with_suffix(".crib.json"), {"games": games_in(records.read_bytes())})
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(folder, target)
    print(f"Wrote {target}")


if __name__ == "__main__":
    main()
