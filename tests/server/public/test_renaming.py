import asyncio

from pegboard.client import ServerError
from pegboard.engine import Ready, ResignMatch
from pegboard.v1 import tournament_service_pb2 as events
from tests.server.kit import refusal, update_where


async def names_held(club):
    return len([log async for log in club.servers[0].store.logs() if log.startswith("name/")])


async def test_a_guest_takes_a_name_and_keeps_their_games(any_club):
    guest = await any_club.player("Guest 1234")
    session = await any_club.session(guest)
    await session.act(await guest.challenge("random"), Ready())
    await session.act(await update_where(session, lambda update: update.view), ResignMatch())
    played = await update_where(session, lambda update: update.result)

    ana = await guest.account.rename("  Ana ")

    assert (ana.id, ana.name) == (guest.me.id, "Ana")
    assert await guest.get_player("ana") == ana
    assert (await guest.get_match(played.match_id)).names[0] == "Guest 1234"
    assert (await guest.rematch(played.match_id)).names[0] == "Ana"
    assert (await any_club.player("Guest 1234")).me.id != ana.id


async def test_a_new_name_must_be_one_that_could_sign_up(public):
    ana = await public.player("Ana")
    await public.player("Iva")
    for name, reason in (("IVA", "NAME_TAKEN"), ("operator", "NAME_TAKEN"), ("", "BAD_NAME")):
        assert (await refusal(ana.account.rename(name))).reason == reason
    assert await ana.get_player() == ana.me


async def test_a_player_cannot_undo_the_operators_rename(public):
    operator, rude = await public.operator(), await public.player("Rude")
    await operator.operator.rename(rude.me.id, "Polite")

    refused = await refusal(rude.account.rename("Rude"))

    assert (refused.reason, refused.facts["given_by"]) == ("NAME_FIXED", "operator")
    assert (await public.player("Rude")).me.id != rude.me.id


async def test_a_member_keeps_the_name_on_their_clubs_roster(public):
    director, ana = await public.player("Director"), await public.client()
    event = (await director.tournaments.create()).tournament.id
    slip = (await director.tournaments.direct(event, events.AddEntrant(name="Ana"))).code
    await ana.sign_in(slip.code)

    refused = await refusal(ana.account.rename("Anonymous"))

    assert (refused.reason, refused.facts["given_by"]) == ("NAME_FIXED", "roster")


async def test_the_limit_holds_for_changes_made_at_once_and_a_repeat_is_free(unopened):
    await unopened.open_public({"player_renames": 2})
    ana = await unopened.player("Ana")

    tries = [ana.account.rename(f"Ana {number}") for number in range(8)]
    outcomes = await asyncio.gather(*tries, return_exceptions=True)

    refused = [each.reason for each in outcomes if isinstance(each, ServerError)]
    assert refused == ["LIMIT_REACHED"] * 6
    assert await names_held(unopened) == 1
    me = await ana.get_player()
    assert await ana.account.rename(me.name) == await ana.get_player(me.name) == me


async def test_a_name_that_is_taken_back_outlasts_the_tidying_of_the_change_before(public):
    ana, accounts = await public.player("Ana"), public.servers[0].services[0]._accounts
    as_iva = await accounts.rename_own(ana.me.id, "Iva")
    await ana.account.rename("Ana")

    await accounts.free_old_names(as_iva)

    assert await ana.get_player("Ana") == ana.me
