"""A night on paper: the rotation, scorecards, and cross-checking them."""

import random
from collections import Counter
from itertools import pairwise

import pytest

from pegboard.server.common.errors import Refusal
from pegboard.server.tournaments.cards.cross_check import Claim, problems, settle, settle_cards
from pegboard.server.tournaments.cards.entering import enter_cards, scheduled_opponents
from pegboard.server.tournaments.commands import control
from pegboard.v1 import tournament_service_pb2 as requests
from pegboard.v1.tournament_pb2 import Scorecard, ScorecardLine
from tests.engine.kit import outside_data
from tests.server.kit import refusal
from tests.server.tournaments.evening import Evening
from tests.server.tournaments.kit import Event


def night(players, anchors=0, **settings):
    evening = Evening(players, secret=b"%d" % players, format="rotation", **settings)
    for number in range(1, anchors + 1):
        act = requests.SetAnchor(entrant=number, is_anchor=True)
        evening.do(control.set_anchor(evening.tournament, act))
    return evening.start()


def games_in(evening):
    return [
        pairing for each in evening.tournament.rounds for pairing in each.pairings if pairing.table
    ]


def hand_in(evening, *cards):
    return evening.do(enter_cards(evening.tournament, cards))


def by_lines(entrant, spreads):
    lines = [ScorecardLine(game_points=(s > 0) * (2 + (s > 30)), spread=s) for s in spreads]
    return Scorecard(entrant=entrant, lines=lines)


def played(evening, seed):
    """The first dealer's spread in each game, and so each entrant's card."""
    chance, cards = random.Random(seed), {number: [] for number in evening.tournament.entrants}
    spreads = [chance.choice([1, 2, 40]) * chance.choice([1, -1]) for _ in games_in(evening)]
    for pairing, spread in zip(games_in(evening), spreads, strict=True):
        for number, own in zip(pairing.entrants, (spread, -spread), strict=True):
            cards[number] += [own] * (number != pairing.extra_for)
    return spreads, cards


@pytest.mark.parametrize("players", range(4, 61))
def test_nine_games_each_and_no_opponent_twice_while_another_is_left(players):
    for anchors in (0, 1, 2, 3):
        evening = night(players, anchors)
        for number, opponents in scheduled_opponents(evening.tournament).items():
            assert len(opponents) == 9 and 0 not in opponents
            assert len(set(opponents)) == min(9, players - 1), (anchors, number)
        assert sum(bool(pairing.extra_for) for pairing in games_in(evening)) == players % 2
        for each in evening.tournament.rounds[:9] if players > 15 else ():
            tables = {n: pairing.table for pairing in each.pairings for n in pairing.entrants}
            assert [tables[n] for n in range(1, anchors + 1)] in (list(range(1, anchors + 1)), [0])


@pytest.mark.parametrize("players", [10, 13, 20])
def test_everybody_moves_one_seat(players):
    rounds = night(players).tournament.rounds[:9]
    seats = [
        {n: pairing.table for pairing in each.pairings for n in pairing.entrants} for each in rounds
    ]
    next_tables = {(before[n], after[n]) for before, after in pairwise(seats) for n in before}
    assert max(Counter(table for table, _ in next_tables).values()) == 2  # one for each side


@pytest.mark.parametrize("players", range(4, 61))
def test_cards_entered_as_lines_give_the_standings_that_scores_would(players):
    by_card, by_score = night(players), night(players)
    spreads, cards = played(by_card, players)
    for pairing, spread in zip(games_in(by_score), spreads, strict=True):
        by_score.beat(pairing, pairing.entrants[spread < 0], 121 - abs(spread))
    hand_in(by_card, *[by_lines(*card) for card in cards.items()])
    assert by_card.standings == by_score.standings
    assert by_card.is_finished and by_score.is_finished
    assert problems(by_card.tournament) == []


@pytest.mark.parametrize("players", [12, 13])
def test_a_latecomer_and_a_dropout_change_only_the_games_to_come(players):
    evening = night(players)
    before = scheduled_opponents(evening.tournament)
    evening.enter().withdraw(2)
    assert scheduled_opponents(evening.tournament) == before
    evening.do(control.pair_again(evening.tournament, requests.PairAgain(from_round=4)))
    after = scheduled_opponents(evening.tournament)
    assert (len(after.pop(players + 1)), len(after.pop(2)) <= 3) == (6, True)
    for number, opponents in after.items():
        assert opponents[:2] == before[number][:2]
        assert len(set(opponents)) == 9


@pytest.mark.parametrize(
    ("card", "cause"),
    [
        ({"game_points": 13, "wins": 7, "spread": 50}, "7 wins cannot give 13"),
        ({"game_points": 20, "wins": 10, "spread": 50}, "10 wins in 9 games"),
        ({"game_points": 18, "wins": 9, "spread": -3}, "spread from 9 to 270"),
        ({"game_points": 0, "wins": 0, "spread": 0}, "spread from -1089 to -9"),
        ({"game_points": 13, "wins": 6}, "Give the game points"),
        ({"lines": [{"game_points": 2, "spread": 31}]}, "which is 3 game points"),
        ({"lines": [{"game_points": 1, "spread": 5}]}, "No game gives 1"),
        ({"lines": [{"spread": -122}]}, "spread of 122"),
        ({"lines": [{"spread": -5, "opponent": 1}]}, "none of the other entrants"),
        ({"lines": [{"spread": -5}] * 10}, "paired for 9"),
        ({"spread": -6, "lines": [{"spread": -5}]}, "add up to 0/0 -5"),
    ],
)
def test_an_impossible_card_is_refused(card, cause):
    with pytest.raises(Refusal, match=cause):
        hand_in(night(10), Scorecard(entrant=1, **card))


WIN, LOSS = True, False


@pytest.mark.parametrize(
    ("first", "second", "spreads"),
    [
        (Claim(WIN, 21), Claim(LOSS, -16, qualifies=False), (16, -16)),
        (Claim(WIN, 21, qualifies=False), Claim(LOSS, -16), (21, -21)),
        (Claim(WIN, 17), Claim(LOSS, -16), (16, -17)),
        (Claim(WIN, 0), Claim(LOSS, -9), (9, -9)),
        (Claim(WIN, 12), Claim(WIN, -12), (12, -12)),
        (Claim(LOSS, -12), Claim(LOSS, 12), (-12, 12)),
        (Claim(WIN, 12), Claim(WIN, 12), (-12, -12)),
        (Claim(WIN, 12), Claim(LOSS, 12), (12, -12)),
        (Claim(WIN, -12), Claim(LOSS, -12), (12, -12)),
        (Claim(WIN, 0), Claim(LOSS, 0), None),
    ],
)
def test_the_rules_for_cards_that_disagree(first, second, spreads):
    assert settle(first, second) == spreads


def test_the_seats_stand_once_a_card_is_in_unless_it_is_a_dropouts():
    evening, reseat = hand_in(night(10), by_lines(1, [5, -5])), requests.PairAgain(from_round=3)
    with pytest.raises(Refusal, match="the rounds stand"):
        control.pair_again(evening.tournament, reseat)
    evening.withdraw(1).do(control.pair_again(evening.tournament, reseat))
    assert len(scheduled_opponents(evening.tournament)[1]) == 2


def test_a_disagreement_is_pointed_out_and_once_settled_stays_so():
    evening = night(4, rounds=1)
    (a, b), (c, d) = (pairing.entrants for pairing in games_in(evening))
    hand_in(evening, by_lines(a, [31]), by_lines(b, [-30]), by_lines(c, [5]), by_lines(d, [-5]))
    (problem,) = problems(evening.tournament)
    assert set(problem.entrants) == {a, b}
    evening.do(settle_cards(evening.tournament, ()))
    assert (evening.tally(a)[:3], evening.tally(b)[:3]) == ((2, 1, 30), (0, 0, -31))
    assert problems(evening.tournament) == []


@pytest.mark.parametrize("players", [12, 13])
def test_totals_that_do_not_balance_are_pointed_out(players):
    evening = night(players)
    hand_in(evening, *[by_lines(*card) for card in played(evening, 1)[1].items()])
    totals = [
        Scorecard(entrant=n, game_points=card.game_points, wins=card.wins, spread=card.spread)
        for n, card in evening.tournament.cards.items()
    ]
    assert problems(hand_in(evening, *totals).tournament) == []
    card = next(card for card in totals if 2 < card.wins < 8)
    card.spread -= 130
    assert "spreads add up" in problems(hand_in(evening, card).tournament)[0].description
    card.wins, card.game_points = card.wins - 2, 2 * card.wins - 4
    assert "wins and" in problems(hand_in(evening, card).tournament)[0].description


def test_spreads_that_add_up_to_nothing_are_explained_when_there_was_an_extra_game():
    evening = night(3, rounds=1)
    first, second = games_in(evening)
    (left_over,) = set(second.entrants) - {second.extra_for}
    winner, loser = first.entrants
    hand_in(
        evening,
        Scorecard(entrant=winner, game_points=2, wins=1, spread=10),
        Scorecard(entrant=loser, game_points=0, wins=0, spread=-15),
        Scorecard(entrant=left_over, game_points=2, wins=1, spread=5),
    )
    (problem,) = problems(evening.tournament)
    assert problem.description.startswith("The spreads add up to 0. They should add up to the ")


async def test_a_file_of_cards_is_a_whole_night(director):
    event = await Event.create(director, (), "grass-roots")
    file = (
        "Tuesday\n\nName;Game points;Wins;Spread\nAna;13;6;+74\nBo;13;6;(20)\nCy;14;7;−3\nDi;;;\n"
    )
    state = (await director.tournaments.import_cards(event.id, file.encode())).state
    assert [(e.name, e.tally.spread) for e in state.standings] == [
        ("Cy", -3),
        ("Ana", 74),
        ("Bo", -20),
    ]
    for row, cause in [
        ("Ana,13,7,5", "line 2: Ana: 7 wins"),
        ("Anna,12,6,5", "No entrant is Anna"),
        ("Ana,12,6,5.5", "no whole"),
    ]:
        bad = f"Name,Game points,Wins,Spread\n{row}".encode()
        assert cause in str(await refusal(director.tournaments.import_cards(event.id, bad)))


async def test_a_card_counts_in_a_grass_roots_season_from_twelve_game_points(director):
    event = await Event.create(director, (), "grass-roots", season="Winter")
    file = b"Name,Game points,Wins,Spread\nAna,12,6,20\nBo,11,5,10\nCy,8,4,-10\nDi,6,3,-20"
    state = (await director.tournaments.import_cards(event.id, file)).state
    season = await director.tournaments.season(state.tournament.season_id)
    assert [(e.name, e.season_points) for e in season.standings[:2]] == [("Ana", 12), ("Bo", 0)]


async def test_published_nights_give_their_published_order(director):
    for published in outside_data("club-standings.json")["nights"]:
        rows = []
        for place, card in enumerate(published["top"]):
            points = card["game_points"]
            spread = card["net_spread"] if card["net_spread"] is not None else 40 - place
            rows.append(f"Top {place},{points},{card['wins'] or points // 2},{spread}")
        rest = [f"Rest {n},6,3,-30" for n in range((published["players"] or 12) - len(rows))]
        event = await Event.create(director, (), "grass-roots", rounds=published["games"])
        file = "\n".join(["Name,Game points,Wins,Spread", *rest, *reversed(rows)])
        state = (await director.tournaments.import_cards(event.id, file.encode())).state
        assert [line.name for line in state.standings[: len(rows)]] == [
            row.split(",")[0] for row in rows
        ]
