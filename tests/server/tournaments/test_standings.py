"""What games are worth, and the order that they put players in."""

import random

import pytest

from pegboard.server.tournaments.scoring import Tally
from pegboard.server.tournaments.standings import win_rate_interval
from pegboard.v1 import tournament_pb2 as pb
from pegboard.v1.tournament_service_pb2 import EnteredResult, EnterResults, Start
from tests.engine.kit import outside_data
from tests.server.kit import refusal
from tests.server.tournaments.kit import NAMES, Event


@pytest.mark.parametrize(
    ("target", "losers_score", "points"),
    [(121, 120, 2), (121, 91, 2), (121, 90, 3), (121, 0, 3), (61, 31, 2), (61, 30, 3)],
)
async def test_a_win_is_two_and_a_skunk_three(director, target, losers_score, points):
    event = await Event.with_cards(director, 2, target=target)
    scores = [target if score == 121 else score for score in event.scores("Bo", losers_score)]
    await event.enter("Bo", scores=scores)
    assert event.tally("Bo") == (points, 1, target - losers_score)
    assert event.tally("Ana") == (0, 0, losers_score - target)


@pytest.mark.parametrize("scores", [[121, 121], [120, 97], [125, 97], [121], [121, -1], []])
async def test_a_score_that_no_game_ends_on_is_refused(director, scores):
    event = await Event.with_cards(director, 2)
    refused = await refusal(event.enter("Ana", scores=scores, kind=pb.RESULT_KIND_PLAYED))
    assert refused.reason == "BAD_SCORE"
    assert refused.message.startswith("Round 1, table 1:")


async def test_a_forfeit_is_a_win_by_ten_and_if_both_are_absent_both_lose(director):
    event = await Event.with_cards(director, 4)
    await event.meet(("Ana", "Bo"), ("Cy", "Di"))
    await event.enter("Ana", kind=pb.RESULT_KIND_FORFEIT, winner=event.number("Ana"))
    await event.enter("Cy", kind=pb.RESULT_KIND_NO_SHOW)
    assert list(map(event.tally, NAMES[:4])) == [(2, 1, 10), *[(0, 0, -10)] * 3]


async def test_a_resignation_leaves_the_losers_score_as_it_stood_even_if_ahead(director):
    event = await Event.with_cards(director, 2)
    await event.meet(("Ana", "Bo"))
    await event.enter("Ana", kind=pb.RESULT_KIND_RESIGNED, winner=1, scores=[70, 95])
    assert (event.tally("Ana"), event.tally("Bo")) == ((2, 1, 26), (0, 0, -26))


async def play(director, *rounds):
    """A round is games such as "Ana Bo 100": the winner, the loser and the loser's score."""
    event = await Event.with_cards(director, 4, rounds=len(rounds))
    for games in ([game.split() for game in each] for each in rounds):
        await event.meet(*[game[:2] for game in games])
        for winner, _, score in games:
            await event.wins(winner, int(score))
    assert event.is_finished
    return event


async def test_game_points_come_before_wins(director):
    event = await play(
        director,
        *[("Ana Cy 90", "Bo Di 120")] * 3,
        ("Cy Ana 0", "Bo Di 120"),
    )
    assert (event.tally("Ana"), event.tally("Bo")) == ((9, 3, -28), (8, 4, 4))
    assert event.places[:2] == [(1, "Ana"), (2, "Bo")]


async def test_wins_come_before_spread(director):
    event = await play(director, *[("Ana Cy 60", "Bo Di 120")] * 2, ("Cy Ana 120", "Bo Di 120"))
    assert (event.tally("Ana"), event.tally("Bo")) == ((6, 2, 121), (6, 3, 3))
    assert event.places[:2] == [(1, "Bo"), (2, "Ana")]


async def test_net_spread_comes_before_plus_spread(director):
    event = await play(director, ("Ana Cy 91", "Bo Di 111"), ("Cy Ana 96", "Di Bo 120"))
    assert (event.tally("Ana"), event.tally("Bo")) == ((2, 1, 5), (2, 1, 9))
    assert event.places[:2] == [(1, "Bo"), (2, "Ana")]


async def test_plus_spread_comes_before_head_to_head(director):
    event = await play(director, ("Ana Bo 111", "Cy Di 120"), ("Bo Cy 106", "Di Ana 116"))
    assert event.tally("Ana") == event.tally("Bo") == (2, 1, 5)
    assert event.places[:2] == [(1, "Bo"), (2, "Ana")]


async def test_head_to_head_comes_last(director):
    event = await play(director, ("Bo Ana 111", "Cy Di 120"), ("Ana Di 111", "Cy Bo 111"))
    assert event.tally("Ana") == event.tally("Bo") == (2, 1, 0)
    assert event.places == [(1, "Cy"), (2, "Bo"), (3, "Ana"), (4, "Di")]


async def test_players_still_level_share_a_place(director):
    event = await play(director, ("Ana Cy 100", "Bo Di 100"))
    assert event.places == [(1, "Ana"), (1, "Bo"), (3, "Cy"), (3, "Di")]
    assert event.names(event.state.winners) == ["Ana", "Bo"]


async def test_a_season_sums_its_nights(club, director):
    for score in (100, 80):
        event = await Event.with_cards(director, 2, rounds=1, season="Winter")
        await event.wins("Bo", score)
    await (await Event.with_cards(director, 2, season="Spring")).wins("Ana")
    await (await Event.with_cards(await club.player("Rival"), 2, season="Winter")).wins("Ana")

    season = await (await club.client()).tournaments.season(event.state.tournament.season_id)
    assert (season.name, len(season.tournaments)) == ("Winter", 2)
    assert [
        (line.name, line.tournaments, line.tally.game_points, line.tally.spread)
        for line in season.standings
    ] == [("Bo", 2, 5, 62), ("Ana", 2, 0, -62)]


def test_the_interval_of_a_clean_sweep_reaches_its_end():
    for games in range(1, 200):
        assert win_rate_interval(Tally(wins=games))[1] == 1
        assert win_rate_interval(Tally(losses=games))[0] == 0


def scorecard(game_points, wins, net_spread):
    """Nine games' spreads that come to those totals."""
    skunks, losses = game_points - 2 * wins, 9 - wins
    spreads = [31] * skunks + [1] * (wins - skunks) + [-1] * losses
    for place, spread in enumerate(spreads):
        least, most = (31, 121) if spread > 30 else (1, 30) if spread > 0 else (-121, -1)
        spreads[place] = min(max(spread + net_spread - sum(spreads), least), most)
    return spreads


async def test_real_nights_come_out_in_their_published_order(director):
    """Only totals are published, so each player gets games that make them, against stand-ins."""
    for night in outside_data("club-standings.json")["nights"]:
        cards = {
            # A spread that is not published is made to pull against the published order.
            NAMES[place]: scorecard(line["game_points"], line["wins"], spread)
            for place, line in enumerate(night["top"])
            for spread in [10 * place if line["net_spread"] is None else line["net_spread"]]
        }
        names = [*cards, *[f"{name}'s opponent" for name in cards]]
        event = await Event.create(
            director,
            random.Random(1).sample(names, len(names)),
            rounds=1,
            games_per_pairing=9,
            over_the_board=True,
        )
        await event.direct(Start())
        await event.meet(*[(name, f"{name}'s opponent") for name in cards])
        results = [
            EnteredResult(
                pairing_id=event.pairing(name).id,
                game=game,
                result=pb.PairingResult(scores=[121 + min(spread, 0), 121 - max(spread, 0)]),
            )
            for name, spreads in cards.items()
            for game, spread in enumerate(spreads, 1)
        ]
        await event.direct(EnterResults(results=results))

        assert event.places[: len(cards)] == list(enumerate(cards, 1))
        for name, line in zip(cards, night["top"], strict=True):
            points, wins, spread = event.tally(name)
            assert (points, wins) == (line["game_points"], line["wins"])
            assert line["net_spread"] in (None, spread)
