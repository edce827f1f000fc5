"""`--keep-matches`, `--keep-ladders` and `--keep-guests`."""

import asyncio

from pegboard.engine import Decline
from pegboard.server.admin.retention import Retention
from pegboard.server.common.policy import Policy
from pegboard.server.ladders.ladders import Ladders
from pegboard.server.players.accounts import Accounts
from pegboard.server.tournaments.tournament_log import TournamentLogs
from pegboard.v1 import tournament_service_pb2 as pb
from pegboard.v1.ladder_service_pb2 import LadderSettings
from tests.server.admin.backup.kit import beats, packed, resign, start
from tests.server.kit import ids, refusal, until
from tests.server.tournaments.kit import Event

HOUR, DAY = 3600, 86_400


async def sweep(club, days_on, *, games=None, guests=None, ladders=None, hours=None):
    """As every server would, at once, so many days from now.

    With `hours`, they sweep in each of that many hours up to then. Without, it is as if their first
    sweep, which takes the clock at its word.
    """
    policy = Policy(keep_matches_days=games, keep_guests_days=guests, keep_ladders_days=ladders)

    def then():
        return club.time + days_on * DAY - hours_left * HOUR

    def retention(store):
        accounts, tournaments = Accounts(store, lambda: club.time), TournamentLogs(store, then)
        return Retention(store, then, accounts, tournaments, Ladders(store, then), policy)

    store, hours_left = club.servers[0].store, hours or 1
    for index in [] if hours else [index async for index in store.indexes("sweeps/")]:
        for member, _ in await store.index_page(index):
            await store.index_put(index, member, None)
    while (hours_left := hours_left - 1) >= 0:
        await asyncio.gather(*[retention(server.store).sweep_if_due() for server in club.servers])
    await club.pass_time(3)


async def stored_matches(club):
    return {log.removeprefix("match/") async for log in club.servers[0].store.logs("match/")}


async def test_old_matches_go_from_the_store_and_every_list_and_ratings_stay(any_club):
    club, store = any_club, any_club.servers[0].store
    await club.open_server()
    ana, cedo = await club.player("Ana"), await club.player("Čedo")
    old = await beats(club, ana, cedo, rated=True)
    declined = await ana.invite_anyone()
    await (await club.session(ana)).act(declined, Decline())
    await packed(club, declined.match_id)
    live = await start((await ana.challenge("Čedo")).match_id, ana, cedo)
    await club.sleep_through(10 * DAY)
    recent = await beats(club, cedo, ana)

    await sweep(club, 1000)
    await sweep(club, 19.9, games=30)
    assert await stored_matches(club) == {old, declined.match_id, live, recent}
    await sweep(club, 20.1, games=30)

    assert await stored_matches(club) == {live, recent}
    listed = {m async for index in store.indexes() for m, _ in await store.index_page(index)}
    assert not listed & {old, declined.match_id}
    assert await ids(ana.history()) == [recent]
    assert (await refusal(ana.get_match(old))).reason == "MATCH_NOT_FOUND"
    assert [(change.match_id, change.wins) async for change in ana.ratings.history()] == [(old, 1)]


async def test_a_jump_of_the_clock_deletes_nothing_until_it_has_stood_for_a_day(club, ana, cedo):
    match_id = await beats(club, ana, cedo)
    await sweep(club, 0, games=30, hours=1)
    await sweep(club, 3650, games=30, hours=24)
    await sweep(club, 2, games=30, hours=25)  # the clock has been put right
    assert await stored_matches(club) == {match_id}

    await sweep(club, 3650, games=30, hours=25)
    assert await stored_matches(club) == set()


async def test_a_match_that_still_owes_its_result_is_kept(club, ana, cedo):
    store, match_id = club.servers[0].store, await beats(club, ana, cedo)
    copy = await store.copy(f"match/{match_id}")
    await store.put(f"match/{match_id}", copy._replace(is_packed=False))
    await sweep(club, 31, games=30)
    assert await stored_matches(club) == {match_id}


async def test_a_tournaments_games_grow_old_only_once_it_is_over(club, ana, cedo):
    event = await Event.online(await club.player("Vesna"), [ana, cedo], rounds=2)

    async def play_a_round():
        (match_id,) = await until(lambda: ids(ana.unfinished()))
        return await resign(club, await start(match_id, ana, cedo), cedo)

    first = await play_a_round()
    await sweep(club, 100, games=30)
    assert first in await stored_matches(club)

    await club.sleep_through(10 * DAY)
    await play_a_round()
    await event.until(lambda event: event.is_finished)
    results = await event.export(pb.EXPORT_KIND_RESULTS)
    await sweep(club, 29, games=30)
    assert (await event.export(pb.EXPORT_KIND_RECORDS)).count("Round") == 2

    await sweep(club, 31, games=30)
    assert await stored_matches(club) == set()
    assert await event.export(pb.EXPORT_KIND_RECORDS) == ""
    assert await event.export(pb.EXPORT_KIND_RESULTS) == results
    assert (await event.look()).places == [(1, "Ana"), (2, "Čedo")]


async def test_only_an_old_account_that_has_done_nothing_is_deleted(any_club):
    club = any_club
    await club.open_server()
    accounts = Accounts(club.servers[0].store, lambda: club.time)
    names = ["Ana", "Bo", "Waiting", "Director", "Entrant", "Banned"]
    ana, bo, waiting, director, entrant, banned = [await club.player(name) for name in names]
    guests = [await club.player(f"Guest {n}") for n in range(25)]
    await accounts.operator()
    await accounts.ban(banned.me.id, banned=True)
    await beats(club, ana, bo)
    await waiting.invite_with_code()
    await entrant.tournaments.register((await Event.create(director)).state.entry_code)
    await club.sleep_through(2 * DAY)
    await club.player("Newcomer")

    await sweep(club, 6, games=1, guests=7)
    await sweep(club, 6.5, games=1, guests=7)

    assert await ids(ana.history()) == []
    for name in [*names, "Operator", "Newcomer"]:
        assert (await ana.get_player(name)).name == name
    for guest in guests:
        assert (await refusal(guest.get_player())).reason == "TOKEN_UNKNOWN"
        assert (await club.player(guest.me.name)).me.id != guest.me.id


async def test_a_ladder_and_its_code_go_once_it_is_idle_and_past_its_deadline(any_club):
    club, store = any_club, any_club.servers[0].store
    await club.open_server()
    ana, in_20_days = await club.player("Ana"), {"seconds": int(club.time) + 20 * DAY}
    made = {}
    for name, deadline in [("Idle", None), ("Busy", None), ("Term", in_20_days)]:
        made[name] = await ana.ladders.create(LadderSettings(name=name, deadline=deadline))
        await ana.ladders.join(made[name].id)
        await ana.ladders.submit(made[name].id, {"bot.py": b"# a bot"})
    await club.sleep_through(10 * DAY)
    await ana.ladders.submit(made["Busy"].id, {"bot.py": b"# a better bot"})

    async def left_after(days_on, **kept):
        await sweep(club, days_on, **kept)
        return {each.settings.name for each in await ana.ladders.all()}

    assert await left_after(1000, games=1, guests=1) == {"Idle", "Busy", "Term"}
    assert await left_after(19.9, ladders=30) == {"Idle", "Busy", "Term"}
    assert await left_after(20.1, ladders=30) == {"Busy", "Term"}
    assert await left_after(30.1, ladders=30) == {"Term"}
    assert await left_after(40.1, ladders=30) == set()
    assert not [name async for name in store.logs() if name.startswith(("ladder", "submission"))]
    assert not [name async for name in store.indexes("ladder")]
