"""What each release stored still opens, whole, and plays on."""

import asyncio
import json
import re
import shutil
import sqlite3
import time
from contextlib import closing
from random import Random

import pytest
import redis
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from pegboard.arena.results.checkpoint import read_outcomes, read_plan
from pegboard.cli.connecting import identities_on, recall
from pegboard.cli.errors import Mistake
from pegboard.cli.ladder.last_server import last_server
from pegboard.cli.tournament.current import current_on, last_used
from pegboard.engine import Ending, MatchOptions, Rules, UnfairDeal
from pegboard.engine.record import RecordError, parse_records, verify
from pegboard.server.admin.backup.copying import back_up, restore
from pegboard.server.admin.backup.file import BackupError, Log, opened
from pegboard.server.admin.operator_code import operator_code
from pegboard.server.matches.log_pb2 import MatchEntry
from pegboard.server.players.log_pb2 import PlayerEntry
from pegboard.server.store import StoreError, open_store, packing
from pegboard.server.store.contract import FORMAT, HEARTBEATS
from pegboard.server.store.redis.shards import shard_of
from pegboard.server.store.sqlite.file import connect
from pegboard.server.tournaments.log_pb2 import TournamentEntry
from tests.processes import RedisProcess
from tests.released import redis_dump
from tests.released.kit import RELEASED, SAMPLES, play, settle
from tests.released.reading import cut_to, everything, games_in
from tests.server.kit import Club, refusal, update_where
from tests.server.ladders.term import report_of
from tests.server.public.kit import backed_up, gives_away
from tests.server.tournaments.kit import Event

TEN_YEARS = 10 * 365 * 24 * 3600
RELEASES = sorted(folder for folder in SAMPLES.iterdir() if folder.is_dir())
STORES = ["sqlite", "redis", "backup into sqlite", "backup into redis", "valkey"]
assert RELEASES, "There are no samples, so nothing here would run."
after_the_first_release = pytest.mark.parametrize("release", RELEASES[1:], ids=lambda r: r.name)


def stores(*, quick):
    """The first few are in `make test`, and the rest are slow tests."""
    return STORES[:quick] + [pytest.param(kind, marks=pytest.mark.slow) for kind in STORES[quick:]]


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(params=stores(quick=3))
def kind(request):
    return request.param


@pytest.fixture
def written(release, kind):
    return read_json(release / ("club.sqlite.json" if kind == "sqlite" else "redis.resp.json"))


@pytest.fixture
async def club(release, kind, written, tmp_path, redis_url, server_log):
    """On a copy of the sample, at the time when that was taken, with no server yet."""
    async with Club(str(tmp_path / "club.sqlite") if "sqlite" in kind else redis_url) as club:
        if kind == "valkey":
            valkey = club.enter_context(RedisProcess(tmp_path, server="valkey-server"))
            club.store_address = valkey.url
        if kind == "sqlite":
            shutil.copyfile(release / "club.sqlite", club.store_address)
        elif kind.startswith("backup"):
            await restore(release / "club.backup", club.store_address)
        else:
            redis_dump.load((release / "redis.resp").read_bytes(), club.store_address)
        club.time = written["keys"]["time"]
        yield club


def read_json(file):
    return json.loads(file.read_bytes())


def check_ratings_are_worked_out_again(said, written):
    """Then the figures are taken out of both, and all else must be as it was."""
    for what in [each for each in written if each in ("people", "bots") or ": rating" in each]:
        for line in said[what]:
            rating = line["rating"]
            assert not rating.get("deviation") or 1350 < rating["rating"] < 1650, what
            assert rating.get("deviation", 0) <= 100, what
        for lines in (said[what], written[what]):
            for line in lines:
                for key in ("rating", "opponent_rating", "opponentRating"):
                    line.pop(key, None)
            lines.sort(key=lambda line: line.get("player", {}).get("name", ""))


async def test_a_store_says_all_that_it_said(release, club, written):
    await club.open_server()
    await settle(club)
    keys = written.pop("keys")
    said = await everything(club, keys)
    if release.name == "0.1.0":
        check_ratings_are_worked_out_again(said, written)
    for what, value in written.items():
        assert cut_to(said[what], value) == value, what

    for reason, token in keys["refused_tokens"].items():
        assert (await refusal((await club.client(token)).get_player())).reason == reason
    codes, stranger = keys["codes"], await club.client()
    for code, name in [
        ("Ema", "Ema"),
        ("Ana's device", "Ana"),
        ("Čedo, tonight only", "Čedo"),
    ]:
        assert (await stranger.sign_in(codes[code])).name == name
    assert (await refusal(stranger.invite_anyone())).reason == "TOKEN_LIMITED"
    assert (await stranger.tournaments.get(codes["entry"])).tournament.settings.name == "Tonight"
    assert (await refusal(stranger.sign_up("čedo"))).reason == "NAME_TAKEN"
    await club.sleep_through(5)
    await settle(club)
    newcomer = await club.player("Leaver")  # whose deletion was left half done
    joined = await newcomer.join_with_code(codes["join"])
    assert joined.match_id == keys["matches"]["invitation by code"]
    waiting = await newcomer.get_match(keys["matches"]["waiting for a pair"])
    assert (await newcomer.quick_pair(waiting.engine.match.options)).match_id == waiting.match_id


@pytest.mark.parametrize("release", [SAMPLES / "0.1.0"], ids=["0.1.0"])
async def test_the_code_in_an_old_backup_no_longer_makes_an_operator(club, written, tmp_path):
    keys, old_code = written["keys"], written["keys"]["codes"]["operator"]
    async with await open_store(club.store_address, to_read=True) as store:
        anas = await store.read(f"player/{written['Ana: player']['id']}")
    directors_code = max(PlayerEntry.FromString(entry.data).code_issued.code for entry in anas)
    assert gives_away(await backed_up(club.store_address, tmp_path), old_code)
    await club.open_server()
    operator, client = await club.client(keys["tokens"]["Operator"]), await club.client()

    assert (await refusal(client.sign_in(old_code))).reason == "CODE_NOT_FOUND"
    assert [each async for each in operator.operator.players()]
    assert (await client.sign_in(directors_code)).name == "Ana"
    stored = await backed_up(club.store_address, tmp_path)
    assert not gives_away(stored, old_code) and not gives_away(stored, directors_code)

    await client.sign_in(await operator_code(club.store_address, replace=True))
    assert (await refusal(operator.get_player())).reason == "TOKEN_UNKNOWN"


@pytest.mark.parametrize("release", [SAMPLES / "0.1.0"], ids=["0.1.0"])
@pytest.mark.parametrize("kind", ["sqlite", "redis"])
async def test_a_backup_before_the_upgrade_is_one_that_the_old_release_takes(
    club, release, tmp_path
):
    async def header():
        await back_up(club.store_address, tmp_path / "now.backup")
        return (tmp_path / "now.backup").read_bytes()[:20]

    old_header = (release / "club.backup").read_bytes()[:20]
    assert await header() == old_header
    await club.open_server()
    assert await header() == old_header[:-1] + bytes([FORMAT])


@pytest.mark.slow
@pytest.mark.parametrize("release", [SAMPLES / "0.1.0"], ids=["0.1.0"])
@pytest.mark.parametrize("kind", ["redis"])
async def test_a_store_is_not_upgraded_until_the_old_server_has_stopped(club):
    with redis.Redis.from_url(club.store_address) as connection:

        async def beat():
            while True:
                connection.zadd(shard_of(HEARTBEATS).index(HEARTBEATS), {"old": time.time()})
                await asyncio.sleep(0.1)

        old_server = asyncio.create_task(beat())
        with pytest.raises(StoreError, match="older Pegboard is still running"):
            await operator_code(club.store_address, replace=True)
        assert connection.get("pegboard:format") == b"1"
        old_server.cancel()
        assert await operator_code(club.store_address, replace=True)


@pytest.mark.slow
async def test_a_file_that_the_old_server_still_uses_is_left_as_it_is(tmp_path):
    file = shutil.copyfile(SAMPLES / "0.1.0" / "club.sqlite", tmp_path / "club.sqlite")
    with closing(sqlite3.connect(file, isolation_level=None)) as old_server:
        opening = asyncio.create_task(asyncio.to_thread(connect, file, to_read=False))
        while not opening.done():
            beat = HEARTBEATS, "old server", time.time()
            old_server.execute("REPLACE INTO members VALUES (?, ?, ?)", beat)
            await asyncio.sleep(0.1)
        with pytest.raises(StoreError, match="older Pegboard is still running"):
            await opening
        assert old_server.execute("PRAGMA user_version").fetchone() == (1,)


async def test_a_restore_into_a_store_that_has_been_served_is_upgraded_too(tmp_path, server_log):
    release = SAMPLES / "0.1.0"
    old_code = read_json(release / "redis.resp.json")["keys"]["codes"]["operator"]
    async with Club(str(tmp_path / "club.sqlite")) as club:
        await club.close_server(await club.open_server())
        await restore(release / "club.backup", club.store_address, lambda: club.time + 60)
        await club.open_server()
        assert (await refusal((await club.client()).sign_in(old_code))).reason == "CODE_NOT_FOUND"


@pytest.mark.parametrize("kind", ["sqlite", "redis"])
async def test_an_older_store_is_marked_as_ours_once_it_is_opened_to_write(club, kind):
    def stored_format():
        if kind == "redis":
            with redis.Redis.from_url(club.store_address) as connection:
                return int(connection.get("pegboard:format"))
        with closing(sqlite3.connect(club.store_address)) as database:
            return database.execute("PRAGMA user_version").fetchone()[0]

    as_released = stored_format()
    await (await open_store(club.store_address, to_read=True)).close()
    assert stored_format() == as_released
    await (await open_store(club.store_address)).close()
    assert stored_format() == FORMAT


@pytest.mark.parametrize("kind", stores(quick=1))
async def test_a_store_plays_on_years_later(club, written):
    keys = written["keys"]
    club.time += TEN_YEARS
    await club.open_server()
    await settle(club)
    ana, cedo = [await club.client(keys["tokens"][name]) for name in ("Ana", "Čedo")]

    await ana.get_player()
    await cedo.join(keys["matches"]["open invitation"])
    for name in ("open invitation", "timed", "tournament game"):
        match_id = keys["matches"][name]
        assert (await play(match_id, ana, cedo)).result.ending is Ending.PEGGED_OUT
        (record,) = await ana.records(match_id)
        assert verify(record).deals_checked

    event = Event(ana, await ana.tournaments.get(keys["tournaments"]["under way"]))
    filip = await event.signed_in(club, "Filip")
    assert (await filip.tournaments.report(event.id, event.pairing("Ema").id, [61, 40])).decided
    await event.until(lambda event: event.round == 2)
    (final,) = event.meetings()
    assert "Ema" in final  # a win by 21 beats the bye, and only one other player has won
    await event.enter("Ema", scores=[61 if name == "Ema" else 50 for name in final])
    assert event.is_finished
    assert event.names(event.state.winners) == ["Ema"]

    before = len(written["Ana: rating"])
    rated = await ana.challenge("Čedo", MatchOptions(Rules(61)), rated=True)
    await play(rated.match_id, ana, cedo)
    await settle(club)
    assert len([change async for change in ana.ratings.history()]) == before + 1


@after_the_first_release
@pytest.mark.parametrize("kind", ["sqlite", "redis"])
async def test_a_ladder_plays_on(club, written):
    club.time += TEN_YEARS
    await club.open_server()
    teacher = (await club.client(written["keys"]["tokens"]["Ana"])).ladders
    before = await teacher.get(written["keys"]["codes"]["ladder"])
    batch = (await teacher.lease(before.id)).batch
    strengths = dict.fromkeys(batch.version_ids, 1500)
    await teacher.report(report_of(Random(1), before.id, batch, strengths))
    assert (await teacher.get(before.id)).games == before.games + 100


@after_the_first_release
def test_a_saved_arena_run_is_read(release):
    assert read_plan(release / "arena")
    assert len(list(read_outcomes(release / "arena"))) == 2


def test_the_newest_sample_has_every_kind_of_log():
    with opened(RELEASES[-1] / "club.backup") as backup:
        sampled = {
            each.name.partition("/")[0] for each in backup.records() if isinstance(each, Log)
        }
    assert sampled >= {
        *("player", "name", "token", "sign-in", "device", "rating", "club"),
        *("match", "code", "queue", "talk", "tournament", "entry-code", "tournament-summary"),
        *("ladder", "ladder-code", "submission", "submission-samples"),
    }


def test_each_released_kind_of_entry_is_in_a_sample():
    types = {"match": MatchEntry, "player": PlayerEntry, "tournament": TournamentEntry}
    sampled = set()
    for release in RELEASES:
        with opened(release / "club.backup") as backup:
            for log in [record for record in backup.records() if isinstance(record, Log)]:
                if entry_type := types.get(log.name.partition("/")[0]):
                    for entry in packing.unpack(log.copy.content):
                        kind = entry_type.FromString(entry.data).WhichOneof("kind")
                        sampled.add((entry_type.DESCRIPTOR.name, kind))
    released = {
        (message.name, field.name)
        for file in FileDescriptorSet.FromString((RELEASED / "logs.binpb").read_bytes()).file
        for message in file.message_type
        for field in message.field
        if field.HasField("oneof_index") and not field.proto3_optional
    }
    assert ("MatchEntry", "play") in released
    missing = sorted(released - sampled)
    assert not missing, f"Add {missing} to tests/released/story.py, and run `make samples`."


@pytest.mark.parametrize("name", ["games.crib", "arena.crib"])
def test_records_replay_as_they_did(release, name):
    written = read_json(release / f"{name}.json")["games"]
    assert written and games_in((release / name).read_bytes()) == written


@pytest.fixture
def home(release, tmp_path, monkeypatch):
    monkeypatch.setenv("PEGBOARD_HOME", str(shutil.copytree(release / "home", tmp_path / "home")))
    monkeypatch.delenv("PEGBOARD_TOKEN", raising=False)
    return tmp_path / "home"


@pytest.mark.parametrize("kind", ["sqlite"])
async def test_the_command_line_knows_its_player_and_holds_the_server_to_its_pledges(
    club, written, home
):
    server, ana = await club.open_server(), await club.client()
    assert (await recall(ana, server.address)).name == "Ana"
    assert last_used().tournament == written["keys"]["tournaments"]["under way"]
    assert current_on(server.address, (await ana.get_server()).server_id) == last_used()

    timed = written["keys"]["matches"]["timed"]
    (pledged,) = dict((await identities_on(ana, server.address)).pledges("Ana")).values()

    async def resume(pledged):
        async with ana.play(pledges={timed: pledged}) as session:
            await update_where(session, lambda update: update.match_id == timed)

    await resume(pledged)
    assert pledged
    for name in pledged:  # each is still looked for under the name that it was saved by
        with pytest.raises(UnfairDeal):
            await resume(pledged | {name: "something else"})


@after_the_first_release
def test_the_command_line_knows_its_ladders_server(home):
    assert last_server() == "localhost"


@pytest.mark.parametrize("kind", ["sqlite"])
async def test_every_format_refuses_a_newer_one(release, club, home, redis_url, tmp_path):
    server, ana = await club.open_server(), await club.client()
    for file in home.rglob("*.json"):
        file.write_text(json.dumps(read_json(file) | {"format": 99}))
    with pytest.raises(Mistake, match="format 99, from a newer Pegboard"):
        await recall(ana, server.address)
    with pytest.raises(Mistake, match="format 99, from a newer Pegboard"):
        last_used()

    file = shutil.copyfile(release / "club.sqlite", tmp_path / "newer.sqlite")
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 99")
    redis_dump.load((release / "redis.resp").read_bytes(), redis_url)
    with redis.Redis.from_url(redis_url) as connection:
        assert connection.set("pegboard:format", 99, xx=True)
    for address in (str(file), redis_url):
        with pytest.raises(StoreError, match="format 99, from a newer Pegboard"):
            await open_store(address)

    backup = (release / "club.backup").read_bytes()
    for place, what in [(17, "file version 99"), (19, "data format 99")]:
        (tmp_path / "newer.backup").write_bytes(backup[:place] + bytes([99]) + backup[place + 1 :])
        with pytest.raises(BackupError, match=f"newer Pegboard .*{what}"):
            await restore(tmp_path / "newer.backup", str(tmp_path / "empty.sqlite"))

    records = (release / "games.crib").read_text("utf-8")
    with pytest.raises(RecordError, match="newer than format"):
        parse_records(re.sub(r'\[Pegboard "\d+"', '[Pegboard "99"', records))
