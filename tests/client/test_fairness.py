"""Each test makes a real server cheat in one way, from inside its process."""

import asyncio
import json
from functools import partial

import pytest

from pegboard.bots import respond
from pegboard.engine import (
    Game,
    MatchOptions,
    Ready,
    ResignGame,
    ResignMatch,
    Seat,
    Secrets,
    Shuffle,
    UnfairDeal,
)
from pegboard.engine import match as engine_match
from pegboard.engine.shuffle import Stacked
from pegboard.server.matches import house, match_service
from pegboard.server.matches.streams import action_queue, feed
from pegboard.v1.match_pb2 import Update
from tests.server.kit import update_where
from tests.server.wire import FIRST, Duel


async def see_the_cards_and_resign(client, **how):
    """Two games against the house, answering the invitation as the call returned it."""
    async with client.play(**how) as session:
        session.act(await client.challenge("greedy", MatchOptions(games=3)), Ready())
        for number in (1, 2):
            dealt = await update_where(
                session, lambda u, n=number: u.view and u.view.game_number == n
            )
            session.act(dealt, ResignGame(number))
        return await update_where(session, lambda update: update.result)


async def is_caught(client, says):
    with pytest.raises(UnfairDeal, match=says):
        await see_the_cards_and_resign(client)


def stack_the_deck(monkeypatch):
    def decks(secrets, number, randomness):
        true = Shuffle(secrets.chain[number], randomness)
        return Stacked([Shuffle(b"chosen").deal(1)], rest=true, secret=true.secret)

    monkeypatch.setattr(Secrets, "decks", decks)


async def test_an_honest_server_passes_and_leaves_no_pledge_behind(ana):
    pledges = {}
    ended = await see_the_cards_and_resign(ana, pledges=pledges)
    assert len(ended.engine.match.randomness[FIRST]) == 16
    assert pledges == {}


async def test_so_does_one_that_took_the_answer_of_our_other_stream(club, ana, cedo):
    duel = await Duel.invite(ana, cedo, seed=None)
    sessions = [await club.session(ana), await club.session(ana)]
    invitations = [await anext(session) for session in sessions]
    tries = [s.act(update, Ready()) for s, update in zip(sessions, invitations, strict=True)]
    outcomes = await asyncio.gather(*tries, return_exceptions=True)
    assert {getattr(outcome, "reason", "") for outcome in outcomes} == {"", "PROMPT_SPENT"}
    await duel.act(Seat.SECOND)
    await duel.act(FIRST, ResignMatch())
    following = await ana.invite_anyone()
    for session in sessions:
        await update_where(session, lambda update: update.match_id == following.match_id)


async def test_chosen_cards(ana, monkeypatch):
    stack_the_deck(monkeypatch)
    await is_caught(ana, "In game 1, a hand of deal 1 had .*, but the shuffle gives")


async def test_a_secret_other_than_the_one_committed_to(ana, monkeypatch):
    monkeypatch.setattr(Secrets, "decks", lambda _, number, randomness: Shuffle(b"x", randomness))
    await is_caught(ana, "not the one committed to")


async def test_a_commitment_that_changes_once_our_randomness_is_known(ana, monkeypatch):
    def bait(*arguments):
        (message := update_since(*arguments)).match.commitment = bytes(32)
        return message

    update_since = match_service.update_since
    monkeypatch.setattr(match_service, "update_since", bait)
    await is_caught(ana, "the server changed its commitment")


@pytest.mark.parametrize("answers", [True, False])
async def test_our_randomness_swapped_for_the_servers_own(ana, monkeypatch, answers):
    def swap(message):
        return Ready(b"chosen") if message.HasField("ready") else decode_action(message)

    decode_action = action_queue.decode_action
    monkeypatch.setattr(action_queue, "decode_action", swap)
    if not answers:
        monkeypatch.setattr(feed.Feed, "accept", lambda *_: None)
    await is_caught(ana, "the server changed seat 0's randomness")


async def test_a_house_bot_that_adds_randomness(ana, monkeypatch):
    monkeypatch.setattr(house, "respond", partial(respond, randomness=b"chosen"))
    await is_caught(ana, "a house bot added randomness")


async def test_a_dealer_chosen_without_a_cut(ana, monkeypatch):
    start = Game.start
    monkeypatch.setattr(
        Game, "start", lambda *game, dealer, **how: start(*game, dealer=FIRST, **how)
    )
    await is_caught(ana, "In game 1, there was no cut for deal")


async def test_the_winner_made_to_deal_in_the_last_game_is_raised_on_leaving(ana, monkeypatch):
    monkeypatch.setattr(engine_match, "next_first_dealer", lambda last_game, _: last_game.winner)
    await is_caught(ana, "In game 2, the wrong player dealt first")


async def test_saved_pledges_catch_a_change_between_two_runs(ana, monkeypatch):
    def changed(*arguments):
        return (
            write_update(*arguments) + Update(match={"commitment": bytes(32)}).SerializeToString()
        )

    await ana.invite_anyone()
    async with ana.play(pledges=(pledges := {})) as session:
        await anext(session)
    write_update = feed.write_update
    monkeypatch.setattr(feed, "write_update", changed)
    async with ana.play(pledges=json.loads(json.dumps(pledges))) as session:
        await anext(session)
        with pytest.raises(UnfairDeal, match="changed its commitment"):
            await anext(session)


async def test_a_spectator_checks_the_cards_that_were_shown(ana, cedo, monkeypatch):
    stack_the_deck(monkeypatch)
    duel = await Duel.start(ana, cedo)
    await duel.move(4)
    await duel.act(FIRST, ResignMatch())
    with pytest.raises(UnfairDeal, match="but the shuffle gives"):
        [update async for update in cedo.spectate(duel.id, from_start=True)]
