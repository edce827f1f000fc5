"""A backup is not one instant. Here the club moves on before every step of its reading."""

import asyncio
from collections import Counter
from contextlib import aclosing

import pytest

from pegboard.bots import RandomBot
from pegboard.client import run_bot
from pegboard.engine import MatchOptions, Rules
from pegboard.server.admin.backup import copying
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.kinds import PLAYERS
from pegboard.server.players.player import HOUSE
from pegboard.server.ratings.log_pb2 import Result
from pegboard.server.ratings.ratings import Ratings, Side
from pegboard.server.store import open_store
from tests.server.admin.backup.kit import packed, resign, start
from tests.server.kit import Club, ids, opened_store, refusal, until
from tests.server.tournaments.kit import NAMES, Event

SHORT = MatchOptions(Rules(61))


@pytest.fixture
def back_up(monkeypatch, tmp_path):
    """Gives the file. `meanwhile` is awaited each time that the backup begins to list something."""

    async def back_up(club, meanwhile):
        def after_a_while(listing):
            async def names(prefix=""):
                await meanwhile(prefix)
                async for name in listing(prefix):
                    yield name

            return names

        async def open_slow_store(address, **how):
            store = await open_store(address, **how)
            store.logs, store.indexes = after_a_while(store.logs), after_a_while(store.indexes)
            return store

        monkeypatch.setattr(copying, "open_store", open_slow_store)
        await copying.back_up(club.store_address, tmp_path / "club.backup")
        return tmp_path / "club.backup"

    return back_up


async def restored(club, file, address):
    await copying.restore(file, address)
    new = await club.enter_async_context(Club(address))
    new.time = club.time + 86_400  # a day passes before anyone notices, and nobody loses on time
    await new.open_server()
    await new.run_due_work()
    return new


async def keep_playing(client):
    async with client.play() as session, aclosing(run_bot(session, RandomBot)) as endings:
        async for _ in endings:
            pass


@pytest.mark.parametrize(
    ("way", "store_address"),
    [
        ("into", "redis"),
        *[
            pytest.param(*each, marks=pytest.mark.slow)
            for each in [("out of", "redis"), ("into", "cluster"), ("out of", "valkey_cluster")]
        ],
    ],
    indirect=["store_address"],
)
async def test_rated_matches_and_a_tournament_play_on_and_each_result_counts_once(
    way, store_address, tmp_path, back_up, server_log
):
    other = str(tmp_path / "other.sqlite")
    source, target = (other, store_address) if way == "into" else (store_address, other)
    async with Club(source) as club:
        await club.open_server()
        director, *players = [await club.player(name) for name in ["Vesna", *NAMES[:4]]]
        ana, bo = players[:2]
        by_id = {player.me.id: player for player in players}
        event = await Event.online(director, players, rounds=9, rated=True, target=61)
        friendly = await start((await ana.challenge("Bo", SHORT, rated=True)).match_id, ana, bo)
        resigned = []

        async def a_tournament_game():
            games = [m for p in players async for m in p.unfinished() if m.HasField("tournament")]
            return games and games[0]

        async def two_more_results(_):
            nonlocal friendly
            club.time += 0.01
            game = await until(a_tournament_game)
            seated = [by_id[seat.player.id] for seat in game.seats]
            resigned.append(await resign(club, await start(game.id, *seated), seated[0]))
            resigned.append(await resign(club, friendly, bo))
            friendly = await start((await ana.challenge("Bo", SHORT, rated=True)).match_id, ana, bo)

        await two_more_results("")
        before = list(resigned)
        club = await restored(club, await back_up(club, two_more_results), target)

        players = [await club.client(player.token) for player in players]
        event.director = await club.client(director.token)
        assert not (await event.look()).is_finished
        bots = [asyncio.create_task(keep_playing(player)) for player in players]
        await event.until(lambda event: event.is_finished)
        matches = {log.removeprefix("match/") async for log in club.servers[0].store.logs("match/")}
        for match_id in matches:
            await packed(club, match_id)
        for bot in bots:
            bot.cancel()
        await asyncio.gather(*bots, return_exceptions=True)

        assert set(before) < matches
        played = [(await players[0].get_match(match_id)).message.match for match_id in matches]
        games = [g for r in event.state.rounds for p in r.pairings for g in p.games]
        assert len(games) == 18
        assert {g.match_id for g in games} == {m.id for m in played if m.HasField("tournament")}
        assert not await ids(players[0].watchable())
        for player_id, player in zip(by_id, players, strict=True):
            theirs = Counter(m.id for m in played if player_id in [s.player.id for s in m.seats])
            rating = await player.ratings.get()
            assert Counter([c.match_id async for c in player.ratings.history()]) == theirs
            assert rating.wins + rating.losses == len(theirs)
            assert Counter(await ids(player.history())) == theirs
            assert not await ids(player.unfinished())


async def test_accounts_that_come_go_and_change_meanwhile_keep_their_names_and_no_others(
    club, back_up, tmp_path
):
    accounts = Accounts(club.servers[0].store, lambda: club.time)
    renamed, deleted, newcomers = await club.player("Ana"), await club.player("Bo"), []

    async def people_come_and_go(prefix):
        newcomers.append(await club.player(f"Guest {len(newcomers)}"))
        if prefix == "name/":
            await accounts.rename(renamed.me.id, "Ana Horvat")
            await accounts.delete(deleted.me.id)
            await club.pass_time(3)

    club = await restored(club, await back_up(club, people_come_and_go), f"{tmp_path}/new.sqlite")

    stranger, kept = await club.client(), []
    listed = dict(await club.servers[0].store.index_page(PLAYERS))
    for old in (renamed, deleted, *newcomers):
        if await club.servers[0].store.read(f"player/{old.me.id}"):
            kept.append(old.me.name)
            assert (await stranger.get_player(old.me.name)).id == old.me.id
            assert (await (await club.client(old.token)).get_player()).name == old.me.name
            assert (await refusal(club.player(old.me.name))).reason == "NAME_TAKEN"
            assert old.me.id in listed
        else:
            await club.player(old.me.name)
    assert kept[:3] == ["Ana", "Bo", "Guest 0"]
    assert newcomers[-1].me.name not in kept
    await club.player("Ana Horvat")


async def test_a_result_owed_twice_to_a_rating_that_was_restored_shorter_counts_once(tmp_path):
    """The match noted that the log had three entries. It comes back with none, and grows again."""
    ended_at = 1000

    def win(key):
        return Result(key=key, revision=1, spreads=[9])

    async with opened_store(str(tmp_path / "games.sqlite")) as store:
        accounts = Accounts(store, lambda: 0)
        ana = await accounts.sign_up("Ana", is_bot=False)
        ratings = Ratings(store, lambda: ended_at + 60, accounts)
        for key in "abcda":
            await ratings.count([Side(ana, win(key), 3), Side(HOUSE["steady"], win(key))], ended_at)
        assert (await ratings.form(ana.id))[0].wins == 4
