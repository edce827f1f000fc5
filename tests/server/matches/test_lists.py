from pegboard.engine import ResignGame, ResignMatch
from pegboard.v1 import match_service_pb2 as pb
from tests.server.kit import ids, refusal
from tests.server.wire import FIRST, SECOND, Duel, call


async def test_a_match_moves_from_list_to_list(any_club):
    ana, cedo = await any_club.player("Ana"), await any_club.player("Čedo")
    stranger = await any_club.client()

    async def listed_in():
        lists = {
            "lobby": stranger.lobby(),
            "playing": stranger.watchable(),
            "live": stranger.unfinished(cedo.me.id),
            "history": stranger.history(cedo.me.id),
        }
        return [name for name, matches in lists.items() if await ids(matches)]

    duel = Duel((ana, cedo), (await ana.invite_anyone()).match_id)
    assert await listed_in() == ["lobby"]
    await cedo.join(duel.id)
    assert await listed_in() == ["live"]
    await duel.act(FIRST)
    await duel.act(SECOND)
    assert await listed_in() == ["playing", "live"]
    await duel.act(FIRST, ResignMatch())
    assert await listed_in() == ["history"]


async def test_a_friends_game_and_its_rematch_are_listed_only_for_their_players(club, ana, cedo):
    stranger, invitation = await club.player("Iva"), await ana.invite_with_code()
    await cedo.join_with_code(invitation.join_code)
    match_id = invitation.match_id
    for _ in range(2):
        duel = Duel((ana, cedo), match_id)
        await duel.act(FIRST)
        await duel.act(SECOND)
        assert await ids(stranger.watchable()) == []
        assert await ids(stranger.unfinished(ana.me.id)) == []
        assert await ids(cedo.unfinished(ana.me.id)) == [match_id]
        assert (await stranger.get_match(match_id)).view  # a link to it still works
        await duel.act(FIRST, ResignMatch())
        match_id = (await ana.rematch(match_id)).match_id


async def test_pages_have_the_newest_first_and_miss_nothing_while_more_are_added(any_club):
    ana, made = await any_club.player("Ana"), []
    for _ in range(5):
        any_club.time += 0.001
        made.append(sorted([(await ana.invite_anyone()).match_id for _ in range(5)]))

    first = await call(ana, "ListMatches", list=pb.MATCH_LIST_LOBBY)
    any_club.time += 1
    await ana.invite_anyone()
    pages, token = [first], first.next_page_token
    while token:
        fields = {"list": pb.MATCH_LIST_LOBBY, "page_size": 2, "page_token": token}
        pages.append(await call(ana, "ListMatches", **fields))
        token = pages[-1].next_page_token
    assert [len(page.matches) for page in pages] == [20, 2, 2, 1]
    listed = [match.id for page in pages for match in page.matches]
    assert listed[::-1] == [match_id for at_once in made for match_id in at_once]
    assert len(await ids(ana.lobby())) == 26


async def test_history_goes_by_when_a_match_ended(club, ana, cedo):
    older, newer = await Duel.start(ana, cedo), await Duel.start(ana, cedo)
    for duel in (newer, older):
        await club.pass_time(1)
        await duel.act(FIRST, ResignMatch())
    assert await ids(cedo.history()) == [older.id, newer.id]
    assert (await anext(cedo.history())).end_time.seconds == club.time


async def test_a_game_has_a_record_once_it_has_ended_though_the_match_goes_on(club, ana, cedo):
    duel, stranger = await Duel.start(ana, cedo, games=3), await club.client()
    assert await stranger.records(duel.id) == []
    await duel.act(FIRST, ResignGame(1))
    (record,) = await stranger.records(duel.id)
    assert (record.players, record.result.winner) == (("Ana", "Čedo"), SECOND)


async def test_a_match_that_a_slow_process_put_back_is_not_listed(club, ana, cedo):
    duel = await Duel.start(ana, cedo)
    await duel.act(FIRST, ResignMatch())
    await club.servers[0].store.index_put("playing", duel.id, 1)
    assert await ids(ana.watchable()) == []
    assert await club.servers[0].store.index_page("playing") == []


async def test_requests_for_lists_that_make_no_sense(any_club):
    stranger, lobby = await any_club.client(), {"list": pb.MATCH_LIST_LOBBY}
    for fields, reason in [
        ({}, "BAD_REQUEST"),
        ({"list": 99}, "BAD_REQUEST"),
        ({**lobby, "page_size": -1}, "BAD_REQUEST"),
        *[({**lobby, "page_token": token}, "BAD_REQUEST") for token in ("x", "nan_a", "1e999_a")],
        ({"list": pb.MATCH_LIST_UNFINISHED}, "TOKEN_MISSING"),
        ({"list": pb.MATCH_LIST_HISTORY, "player_id": "Ana"}, "PLAYER_NOT_FOUND"),
    ]:
        assert (await refusal(call(stranger, "ListMatches", **fields))).reason == reason
