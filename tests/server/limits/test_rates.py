import asyncio
from ipaddress import ip_network

import pytest

from pegboard.client.connection import Retries
from pegboard.engine import Decline, ResignMatch, parse_cards
from pegboard.server.analysis import service as analysis
from pegboard.server.common.errors import Refusal
from pegboard.server.common.policy import Limits, read_limits
from pegboard.server.limits.rates import Limiter
from pegboard.server.matches import kinds
from pegboard.server.transport.peer import Peer
from tests.server.kit import play_until, refusal, until
from tests.server.public.kit import CLUB, ELSEWHERE, TRANSPORTS


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "address"),
    [
        ("203.0.113.7:4711", "", "203.0.113.7"),
        ("203.0.113.7:4711", "127.0.0.1", "203.0.113.7"),
        ("127.0.0.1:4711", "", None),
        ("[::1]:4711", "", None),
        ("[::ffff:127.0.0.1]:4711", "203.0.113.7", "203.0.113.7"),
        ("127.0.0.1:4711", "127.0.0.1, 198.51.100.9, 203.0.113.7", "203.0.113.7"),
        ("192.0.2.1:4711", "198.51.100.9, 192.0.2.2", "198.51.100.9"),
        ("192.0.2.1:4711", "", "192.0.2.1"),
        ("127.0.0.1:4711", "nonsense", "unknown"),
        ("[2001:db8:1:2:3:4:5:6]:4711", "", "2001:db8:1:2::/64"),
        ("127.0.0.1:4711", "2001:db8:1:2::9", "2001:db8:1:2::/64"),
    ],
)
def test_only_our_own_proxies_are_believed(peer, forwarded_for, address):
    proxies = [ip_network("192.0.2.0/24"), ip_network("127.0.0.1")]
    assert Peer(peer, forwarded_for).address(proxies) == address


@pytest.mark.parametrize("forged", ["203.0.113.7", "127.0.0.1", "nonsense"])
def test_clients_of_an_unnamed_proxy_on_this_machine_share_its_limits(forged):
    assert Peer("127.0.0.1:4711", forged).address([]) == "127.0.0.1"


async def test_an_allowance_can_be_spent_at_once_and_comes_back_with_time():
    time = 1000.0
    limiter = Limiter(Limits(address_sign_ups_an_hour=60), lambda: time)
    for _ in range(60):
        await limiter.spend("address_sign_ups_an_hour", CLUB)
    with pytest.raises(Refusal, match="Too many sign-ups have come from this address") as refused:
        await limiter.spend("address_sign_ups_an_hour", CLUB)
    assert refused.value.facts == {"limit": "address-sign-ups-an-hour", "retry_seconds": "60"}

    time += 60
    await limiter.spend("address_sign_ups_an_hour", CLUB)
    time += 3600
    await limiter.forget()
    assert not limiter._full_at


async def test_a_call_counts_once_more_for_each_four_kilobytes():
    limit = "address_calls_a_minute"
    limiter = Limiter(Limits(address_calls_a_minute=60), lambda: 1000.0)  # ten at once
    await limiter.spend(limit, CLUB, size=8 * 4096)
    await limiter.spend(limit, CLUB)
    with pytest.raises(Refusal, match="Too many calls"):
        await limiter.spend(limit, CLUB)


async def test_a_stream_that_sends_too_much_is_read_more_slowly(monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(asyncio, "sleep", sleep)
    limiter = Limiter(Limits(player_actions_a_minute=60), lambda: 1000.0)
    for count in (9, 21):
        await limiter.pace("player_actions_a_minute", "ana", count)
    assert waits == [21]


@TRANSPORTS
async def test_one_address_using_up_its_sign_ups_leaves_the_others_theirs(unopened, transport):
    await unopened.open_public({"address_sign_ups_an_hour": 2})
    crowd = await unopened.through(transport, forwarded_for=CLUB)
    await crowd.sign_up("Ana"), await crowd.sign_up("Iva")

    assert (await refusal(crowd.sign_up("Mia"))).reason == "RATE_LIMITED"

    assert (await crowd.get_player()).name == "Iva"
    await (await unopened.through(transport, forwarded_for=ELSEWHERE)).sign_up("Mia")
    for name in ("A", "B", "C"):
        await (await unopened.through(transport)).sign_up(name)


@TRANSPORTS
async def test_a_player_who_floods_does_not_use_up_their_clubs_calls(unopened, transport):
    await unopened.open_public({"player_calls_a_minute": 1})
    ana, iva = [await unopened.through(transport, forwarded_for=CLUB) for _ in range(2)]
    await ana.sign_up("Ana"), await iva.sign_up("Iva")
    await ana.get_player()

    assert (await refusal(ana.get_player())).facts["limit"] == "player-calls-a-minute"
    assert (await iva.get_player()).name == "Iva"


async def test_our_client_waits_as_long_as_it_is_told_and_so_asks_only_once_more(
    unopened, monkeypatch
):
    refusals, wait = [], Retries.wait

    async def noted(retries, error):
        refusals.append(error.reason)
        await wait(retries, error)

    monkeypatch.setattr(Retries, "wait", noted)
    await unopened.open_public({"player_calls_a_minute": 20})
    ana = await unopened.through("grpc", forwarded_for=CLUB, patience=60)
    await ana.sign_up("Ana")
    while not refusals:
        assert (await ana.get_player()).name == "Ana"
    assert refusals == ["RATE_LIMITED"]


@pytest.mark.timeout(60)
async def test_our_client_does_not_begin_a_wait_that_would_outlast_its_patience(unopened):
    await unopened.open_public({"address_sign_ups_an_hour": 1})
    crowd = await unopened.through("grpc", forwarded_for=CLUB, patience=600)
    await crowd.sign_up("Ana")
    assert (await refusal(crowd.sign_up("Iva"))).reason == "RATE_LIMITED"


async def test_a_whole_club_behind_one_address_fits_the_usual_limits(public):
    async def arrive(number):
        client = await public.through("grpc", forwarded_for=CLUB)
        await client.sign_up(f"Member {number}")
        await public.session(client)
        return await client.quick_pair()

    seated = await asyncio.gather(*map(arrive, range(60)))
    assert len({update.match_id for update in seated}) == 30


@TRANSPORTS
async def test_a_closed_stream_frees_its_place(unopened, transport):
    await unopened.open_public({"player_streams": 1})
    ana = await unopened.through(transport, forwarded_for=CLUB)
    await ana.sign_up("Ana")
    async with ana.play():
        refused = await refusal(ana.play().__aenter__())
    assert (refused.reason, refused.facts["limit"]) == ("LIMIT_REACHED", "player-streams")

    await until(lambda: not unopened.servers[0]._dispatcher.limiter._open)
    await unopened.session(ana)


async def test_invitations_count_against_their_maker_and_not_their_target(unopened):
    await unopened.open_public({"player_invitations": 2, "player_matches": 3})
    pest, ana = await unopened.player("Pest"), await unopened.player("Ana")
    first, _ = await pest.challenge("Ana"), await pest.challenge("Ana")
    assert (await refusal(pest.challenge("Ana"))).facts["limit"] == "player-invitations"

    await ana.invite_anyone(), await ana.invite_with_code()
    await (await unopened.session(ana)).act(await ana.get_match(first.match_id), Decline())
    await pest.challenge("Ana")


async def test_a_player_at_their_most_matches_has_room_once_one_ends(unopened):
    await unopened.open_public({"player_matches": 1})
    ana = await unopened.player("Ana")
    session = await unopened.session(ana)
    await ana.challenge("random")
    playing = await play_until(session, lambda update: update.view)

    assert (await refusal(ana.quick_pair())).facts == {"limit": "player-matches", "most": "1"}
    await session.act(playing, ResignMatch())
    await ana.quick_pair()


@pytest.mark.parametrize("index_of", [kinds.OFFERS_OF.of, kinds.PLAYING_OF.of])
async def test_a_match_that_a_slow_process_listed_after_its_end_takes_no_room(unopened, index_of):
    server = await unopened.open_public({"player_matches": 1})
    ana = await unopened.player("Ana")
    withdrawn = await ana.invite_anyone()
    await (await unopened.session(ana)).act(withdrawn, Decline())
    await server.store.index_put(index_of(ana.me.id), withdrawn.match_id, 1)

    await ana.invite_anyone()
    assert (await refusal(ana.invite_anyone())).facts["limit"] == "player-matches"


@TRANSPORTS
async def test_one_address_cannot_take_all_of_the_coachs_places(unopened, transport, monkeypatch):
    await unopened.open_public()
    club = await unopened.through(transport, forwarded_for=CLUB)
    other = await unopened.through(transport, forwarded_for=ELSEWHERE)
    ask, waiting, may_answer = analysis.AnalysisService._ask_coach, [], asyncio.Event()

    async def held_up(*question):
        waiting.append(question)
        await may_answer.wait()
        return await ask(*question)

    def hint(client):
        return client.coach.rank_discards(parse_cards("5H 5D JS 4C 9D KC"), is_dealer=True)

    monkeypatch.setattr(analysis.AnalysisService, "_ask_coach", held_up)
    hints = []
    try:
        for client, places in ((club, 12), (other, 4)):
            hints += [asyncio.create_task(hint(client)) for _ in range(places)]
            await until(lambda: len(waiting) == len(hints))  # noqa: B023 (called at once)
            assert (await refusal(hint(client))).facts["limit"] == "waiting-analyses"
    finally:
        may_answer.set()
    assert await asyncio.gather(*hints) == [await hint(club)] * 16


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("player-stream=5", "Try player-streams"),
        ("player-streams", "a whole number above 0"),
        ("player-streams=0", "a whole number above 0"),
        ("player-streams=-1", "a whole number above 0"),
    ],
)
def test_a_limit_that_cannot_be_read_says_why(setting, cause):
    assert read_limits([" Player_Streams = 5"]) == Limits(player_streams=5)
    with pytest.raises(ValueError, match=cause):
        read_limits([setting])
