"""A session, when the store has gone back on what it acknowledged."""

import asyncio

from pegboard.engine import Discard, ResignMatch
from pegboard.server.matches import kinds
from pegboard.server.matches.match_log import MatchLog
from pegboard.server.matches.streams import feed
from tests.server.kit import lose_entries, until, update_where
from tests.server.wire import FIRST, SECOND, Duel


async def test_a_match_whose_ending_was_lost_is_played_on(club, ana, far_ana, relay, cedo):
    duel, session = await Duel.start(ana, cedo), await club.session(far_ana)
    store = club.servers[0].store
    dealt = await anext(session)
    await duel.act(SECOND, ResignMatch())
    await update_where(session, lambda update: update.result)
    await until(lambda: is_packed(store, duel.id))

    await relay.go_down()
    await lose_entries(club, duel.id, 1)
    await store.index_put(kinds.LIVE_OF.of(ana.me.id), duel.id, 1)
    relay.come_back()

    again = await update_where(session)
    assert (again.result, again.prompt) == (None, dealt.prompt)
    await session.act(again, Discard(again.view.hand[:2]))


async def test_even_on_the_stream_that_told_of_the_ending(club, ana, cedo):
    duel, session = await Duel.start(ana, cedo), await club.session(ana)
    store, index_put = club.servers[0].store, club.servers[0].store.index_put
    dealt = await anext(session)
    store.index_put = lambda *_: asyncio.sleep(0)  # the lists' changes are lost with the ending
    await duel.act(SECOND, ResignMatch())
    await update_where(session, lambda update: update.result)
    await until(lambda: is_packed(store, duel.id))

    await lose_entries(club, duel.id, 1)
    await index_put(kinds.LIVE_OF.of(ana.me.id), duel.id, 1)

    assert (await update_where(session)).prompt == dealt.prompt


async def test_an_answer_that_was_lost_before_any_update_showed_it_is_sent_again(
    club, ana, cedo, monkeypatch
):
    monkeypatch.setattr(feed, "HEARTBEAT_SECONDS", 0.5)
    duel, session = await Duel.start(ana, cedo), await club.session(ana)
    dealt = await anext(session)

    async def accept_and_lose(*_):
        monkeypatch.setattr(MatchLog, "act", act)
        return dealt.engine.last_event + 1

    act = MatchLog.act
    monkeypatch.setattr(MatchLog, "act", accept_and_lose)
    await session.act(dealt, thrown := Discard(dealt.view.hand[:2]))

    shown = await update_where(session, lambda update: update.events)
    assert sorted(shown.events[0].cards) == sorted(thrown.cards)
    assert (await duel.view()).view.to_move == (SECOND,)


async def test_as_many_events_of_another_history_are_not_taken_for_an_unfair_deal(
    club, ana, far_ana, relay, cedo
):
    duel, session = await Duel.invite(ana, cedo), await club.session(far_ana)
    await anext(session)
    await duel.act(FIRST), await duel.act(SECOND)
    dealt = await update_where(session, lambda update: update.view)
    await session.act(dealt, Discard(dealt.view.hand[:2]))

    await relay.go_down()
    await lose_entries(club, duel.id, 1)
    await duel.act(FIRST, Discard(dealt.view.hand[4:]))  # on her other device
    relay.come_back()
    await update_where(session, lambda update: update.view.hand == dealt.view.hand[:4])
    await duel.move_until(lambda update: update.view.deal_number == 2)
    await duel.act(FIRST, ResignMatch())

    await update_where(session, lambda update: update.result)
    following = await ana.invite_anyone()
    assert (await anext(session)).match_id == following.match_id, "and no UnfairDeal before it"


async def is_packed(store, match_id):
    return (await store.copy(kinds.MATCH.of(match_id))).is_packed
