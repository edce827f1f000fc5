import asyncio

import pytest

from pegboard.engine import Decline, MatchOptions, Ready, ResignMatch, Rules
from pegboard.engine.events import HandCounted
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.player import HOUSE
from pegboard.server.ratings.log_pb2 import Result
from pegboard.server.ratings.ratings import Ratings, Side
from pegboard.server.store import StoreUnavailable
from tests.server.kit import opened_store, play_until, refusal, until, update_where

SHORT = MatchOptions(Rules(61))


async def resigned(club, winner, loser, *, rated=True):
    async with winner.play() as hers, loser.play() as his:
        invitation = await winner.challenge(loser.me.name, rated=rated)
        await hers.act(invitation, Ready())
        invited = await update_where(his, lambda update: update.match_id == invitation.match_id)
        await his.act(invited, Ready())
        await his.act(invited, ResignMatch())
    return invitation.match_id


async def games_counted(client, games):
    async def counted():
        rated = await client.ratings.get()
        return rated if rated.wins + rated.losses >= games else None

    return await until(counted)


async def test_a_first_win_and_a_first_loss_move_two_newcomers_equally(any_club):
    ana, cedo = await any_club.player("Ana"), await any_club.player("Čedo")
    match_id = await resigned(any_club, ana, cedo)

    hers, his = await games_counted(ana, 1), await games_counted(cedo, 1)

    assert (hers.rating.rating, his.rating.rating) == pytest.approx((1524.7, 1475.3), abs=0.1)
    assert hers.rating.provisional
    assert (hers.wins, hers.skunks, hers.mean_spread, his.skunked) == (1, 1, 121, 1)
    (change,) = [change async for change in ana.ratings.history()]
    assert (change.match_id, change.opponent.name, change.wins) == (match_id, "Čedo", 1)
    assert (change.opponent_rating.rating, change.rating) == (1500, hers.rating)


async def test_a_friendly_match_and_a_declined_invitation_count_for_nothing(club):
    ana, cedo = await club.player("Ana"), await club.player("Čedo")
    await resigned(club, cedo, ana, rated=False)
    await (await club.session(ana)).act(await ana.challenge("Čedo", rated=True), Decline())
    await resigned(club, ana, cedo)

    assert (await games_counted(ana, 1)).losses == 0
    assert len([change async for change in ana.ratings.history()]) == 1


async def test_a_seeded_match_cannot_be_rated(club):
    ana = await club.player("Ana")
    assert (await refusal(ana.challenge("steady", rated=True, seed=""))).reason == "BAD_OPTIONS"


async def test_whoever_takes_a_rated_seat_sees_both_ratings_and_a_rematch_is_rated(club):
    ana, cedo = await club.player("Ana"), await club.player("Čedo")
    played = await resigned(club, ana, cedo)
    await games_counted(ana, 1), await games_counted(cedo, 1)

    joined = await cedo.join_with_code((await ana.invite_with_code(rated=True)).join_code)

    assert [round(seat.rating.rating) for seat in joined.message.match.seats] == [1525, 1475]
    assert (await ana.rematch(played)).message.match.rated


async def test_quick_pairing_keeps_rated_and_friendly_apart(club):
    ana, cedo, li = [await club.player(name) for name in ("Ana", "Čedo", "李")]
    rated, friendly = await ana.quick_pair(rated=True), await cedo.quick_pair()
    assert (await li.quick_pair(rated=True)).match_id == rated.match_id != friendly.match_id


async def test_people_and_bots_are_listed_apart_with_their_averages(club):
    ana = await club.player("Ana")
    await ana.challenge("greedy", MatchOptions(games=1), rated=True)
    ended = await play_until(await club.session(ana))
    hers = await games_counted(ana, 1)

    async def listed(bots):
        return [line.player.name async for line in ana.ratings.leaderboard(bots=bots)]

    assert await until(lambda: listed(True)) == ["greedy"]
    assert await listed(False) == ["Ana"]
    events = (await ana.get_match(ended.match_id, with_events=True)).events
    cribs = [e for e in events if isinstance(e, HandCounted) and e.is_crib]
    own = [crib.points for crib in cribs if crib.seat is ended.seat]
    assert (hers.as_dealer.deals, hers.as_pone.deals) == (len(own), len(cribs) - len(own))
    assert hers.as_dealer.crib == pytest.approx(sum(own) / len(own))


async def test_a_long_history_comes_in_pages_newest_first(club):
    ana, cedo = await club.player("Ana"), await club.player("Čedo")
    played = []
    for games in range(1, 23):
        played.append(await resigned(club, ana, cedo))
        await games_counted(ana, games)
    assert [change.match_id async for change in ana.ratings.history()] == played[::-1]


async def test_matches_that_end_together_on_two_servers_each_count_once(any_club):
    ana = await any_club.player("Ana")
    twin = await any_club.client(ana.token, server=await any_club.open_server())
    sessions = [await any_club.session(client) for client in (ana, twin)]
    for _ in range(20):
        await ana.challenge("random", SHORT, rated=True)
    started = {}
    while len(started) < 20:
        update = await play_until(sessions[0], lambda update: update.view)
        started[update.match_id] = update

    resigning = [sessions[n % 2].act(u, ResignMatch()) for n, u in enumerate(started.values())]
    await asyncio.gather(*resigning)
    await games_counted(ana, 20)
    await any_club.pass_time(5)

    assert (await ana.ratings.get()).losses == 20
    assert (await ana.ratings.get("house-random")).wins == 20


async def test_games_that_end_together_are_rated_as_if_in_turn(tmp_path):
    async with opened_store(str(tmp_path / "games.sqlite")) as store:
        accounts = Accounts(store, lambda: 0)
        ratings = Ratings(store, lambda: 0, accounts)
        ana, bo, cy, di = [await accounts.sign_up(name, is_bot=True) for name in "ABCD"]

        def count(number, one, other):
            spread = -9 if number % 3 else 9
            own = Result(key=str(number), revision=1, opponent_id=other.id, spreads=[spread])
            theirs = Result(key=str(number), revision=1, opponent_id=one.id, spreads=[-spread])
            return ratings.count([Side(one, own), Side(other, theirs)])

        for number in range(30):
            await count(number, ana, bo)
        await asyncio.gather(*[count(number, cy, di) for number in range(30)])

        found = [(await ratings.current(each.id))[0].rating for each in (ana, bo, cy, di)]
        assert found[2:] == pytest.approx(found[:2])
        assert found[0] < 1500 < found[1]


@pytest.mark.parametrize("order", [1, -1])
async def test_a_backlog_of_results_is_not_read_again_for_each(tmp_path, order):
    """Each match began when the log was one longer, and each result is handed in twice."""
    async with opened_store(str(tmp_path / "games.sqlite")) as store:
        accounts = Accounts(store, lambda: 0)
        ana, read, entries_read = await accounts.sign_up("Ana", is_bot=True), store.read, []

        async def noted(log, start=0):
            entries = await read(log, start)
            entries_read.extend(entries if log.startswith("rating/") else [])
            return entries

        store.read = noted
        for lengths in (range(100), range(100)[::order]):
            ratings = Ratings(store, lambda: 0, accounts)
            for length in lengths:
                win = Result(key=str(length), revision=1, spreads=[9])
                loss = Result(key=str(length), revision=1, spreads=[-9])
                await ratings.count([Side(ana, win, length), Side(HOUSE["steady"], loss, length)])
        assert len(entries_read) < 1500
        assert (await ratings.form(ana.id))[0].wins == 100


@pytest.mark.parametrize("write_lands", [False, True])
@pytest.mark.parametrize("writes_before_dying", range(12))
async def test_a_result_counts_once_at_whichever_write_the_server_dies(
    club, writes_before_dying, write_lands
):
    ana, cedo = await club.player("Ana"), await club.player("Čedo")
    hers, his = await club.session(ana), await club.session(cedo)
    await hers.act(invitation := await ana.challenge("Čedo", rated=True), Ready())
    await his.act(await update_where(his), Ready())
    doomed, died = club.servers[0], asyncio.Event()
    writes = None

    def mortal(name):
        write = getattr(doomed.store, name)

        async def attempt(log, *rest):
            nonlocal writes
            if log == "heartbeats":
                return await write(log, *rest)
            if name == "append" and writes is None:  # the resignation itself
                writes = 0
                return await write(log, *rest)
            is_last = writes == writes_before_dying or (name == "pack" and not died.is_set())
            writes = writes if writes is None else writes + 1
            if not died.is_set() and not is_last:
                return await write(log, *rest)
            if is_last and write_lands:
                await write(log, *rest)
            died.set()
            raise StoreUnavailable("killed")

        setattr(doomed.store, name, attempt)

    for name in ("append", "index_put", "set_due", "pack"):
        mortal(name)
    await his.act(invitation, ResignMatch())
    await died.wait()
    await club.close_server(doomed)
    await club.open_server()
    await club.pass_time(5)
    await club.pass_time(5)

    stranger = await club.client()
    board = [line async for line in stranger.ratings.leaderboard()]
    assert [(line.player.name, line.wins, line.losses) for line in board] == [
        ("Ana", 1, 0),
        ("Čedo", 0, 1),
    ]
