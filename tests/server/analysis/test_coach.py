import pytest
from google.protobuf.json_format import MessageToDict

from pegboard.bots import analysis
from pegboard.engine import MatchOptions, ResignGame, Rules, parse_cards
from pegboard.engine.record import write_record
from pegboard.v1.analysis_service_pb2 import ReviewGameRequest
from tests.server.kit import play_until, refusal

SIX = parse_cards("5H 5C 6D 7S JD KH")


def review_text(client, text):
    return client.coach._call(client.coach._stub.ReviewGame, ReviewGameRequest(record=text))


async def test_the_server_ranks_discards_as_the_library_does(club):
    position = {"is_dealer": True, "my_score": 40, "opponent_score": 55, "target": 61}
    position["skunk_points"] = 3
    served = await (await club.client()).coach.rank_discards(SIX, **position)
    assert [(parse_cards(" ".join(way.discard)), way.game_points) for way in served] == [
        (way.discard, pytest.approx(way.game_points, abs=1e-9))
        for way in analysis.rank_discards(SIX, **position)
    ]
    assert len(served) == 15


@pytest.mark.parametrize(
    ("cards", "position", "reason"),
    [
        (SIX[:5], {}, "BAD_CARDS"),
        ((*SIX[:5], SIX[0]), {}, "BAD_CARDS"),
        (SIX, {"my_score": 121}, "BAD_OPTIONS"),
        (SIX, {"opponent_score": -1}, "BAD_OPTIONS"),
        (SIX, {"target": 100}, "BAD_OPTIONS"),
        (SIX, {"skunk_points": 0}, "BAD_OPTIONS"),
    ],
)
async def test_an_impossible_position_is_refused(club, cards, position, reason):
    coach = (await club.client()).coach
    assert (await refusal(coach.rank_discards(cards, is_dealer=False, **position))).reason == reason


async def test_a_review_tells_the_whole_game_and_is_the_same_from_its_record(club):
    ana = await club.player("Ana")
    await ana.challenge("random", MatchOptions(Rules(61, skunk_points=3)))
    ended = await play_until(await club.session(ana))

    review = await (await club.client()).coach.review(ended.match_id)

    watched = (await (await club.client()).get_match(ended.match_id, with_events=True)).message
    told = [event for moment in review.moments for event in moment.events]
    assert [MessageToDict(e) | {"number": 0} for e in told] == [
        MessageToDict(e) | {"number": 0} for e in watched.events[2:-1]
    ]
    assert [len(view.hand) for view in review.moments[0].views] == [6, 6]
    assert review.moments[-1].scores == review.result.scores == list(ended.view.scores)
    for split in review.splits:
        assert split.start + split.cards + split.play == pytest.approx(split.end)
    assert review.skunk_points == 3
    (record,) = await ana.records(ended.match_id)
    assert await review_text(ana, write_record(record)) == review


async def test_a_game_cannot_be_reviewed_until_it_has_ended(club):
    ana = await club.player("Ana")
    session = await club.session(ana)
    match_id = (await ana.challenge("steady", MatchOptions(games=3))).match_id
    first = await play_until(session, lambda update: update.view)
    assert (await refusal(ana.coach.review(match_id))).reason == "MATCH_NOT_FINISHED"

    await session.act(first, ResignGame(1))

    review = await ana.coach.review(match_id)
    assert review.moments[-1].events[-1].game_ended.game_number == 1
    assert review.skunk_points == 2
    assert (await ana.coach.review(match_id, skunk_points=4)).skunk_points == 4
    assert (await refusal(ana.coach.review(match_id, skunk_points=9))).reason == "BAD_OPTIONS"
    given_up = review.moments[-2].winning_chances[0]
    assert given_up > 0
    assert review.splits[0].cost == pytest.approx(given_up)
    for number in (2, -1):
        assert (await refusal(ana.coach.review(match_id, number))).reason == "MATCH_NOT_FINISHED"


async def test_text_that_is_no_record_is_refused_with_its_line(club):
    refused = await refusal(review_text(await club.client(), "\n\nDeal 1 by Nobody"))
    assert (refused.reason, refused.facts) == ("BAD_RECORD", {"line": "3"})
