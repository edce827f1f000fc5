"""Whole tournaments in every format, with latecomers, dropouts, forfeits and corrections."""

import random
from collections import Counter
from contextlib import suppress
from functools import cache

import pytest

from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.tournaments.commands.entrants import reinstate
from pegboard.server.tournaments.formats import format_of
from pegboard.server.tournaments.rounds import RoundKind
from pegboard.server.tournaments.settings import FormatName
from pegboard.server.tournaments.tournament import Tournament
from pegboard.v1 import tournament_pb2 as pb
from tests.server.tournaments.evening import Evening

FORMATS = {
    "qualifying": {"odd_field": "bye"},
    "play-afterwards": {"odd_field": "play-afterwards"},
    "playoff": {"playoff": True, "rounds": 5},
    "swiss": {"format": "swiss", "rounds": 7},
    "swiss-pairs": {"format": "swiss", "rounds": 4, "games_per_pairing": 2, "playoff": True},
    "round-robin": {"format": "round-robin"},
    "knockout": {"format": "knockout"},
    "double": {"playoff": True, "rounds": 3, "playoff_format": "double-elimination"},
}


class Checked(Evening):
    """Checks each round at the moment that it is paired."""

    def do(self, entry):
        tournament = self.tournament
        before = len(tournament.rounds)
        super().do(entry)
        for new in tournament.rounds[before:]:
            check_round(tournament, new)
        return self


def check_round(tournament, new):
    earlier = [p for each in tournament.rounds[: new.number - 1] for p in each.pairings]
    present = [number for pairing in new.pairings for number in pairing.entrants]
    assert len(present) == len(set(present)), "somebody plays twice"
    assert set(present) <= set(tournament.active), "somebody who withdrew is paired"
    tables = [pairing.table for pairing in new.pairings if len(pairing.entrants) == 2]
    assert tables == list(range(1, len(tables) + 1))

    settings = tournament.settings
    if new.kind is RoundKind.KNOCKOUT and not new.seeds:
        through = {p.winner for p in tournament.rounds[new.number - 2].pairings}
        assert set(present) == through.intersection(tournament.active)
    elif new.kind is RoundKind.MAIN or settings.format is FormatName.KNOCKOUT:
        assert sorted(present) == tournament.active, "somebody is left out"
    if new.kind is not RoundKind.MAIN:
        return

    met = {frozenset(pairing.entrants) for pairing in earlier}
    repeats = [p for p in new.pairings if p.table and frozenset(p.entrants) in met]
    if settings.format is FormatName.ROUND_ROBIN:
        assert not repeats
        return
    left = Counter(pairing.entrants[0] for pairing in earlier if not pairing.table)
    fewest = min(left[number] for number in present)
    alone = [pairing.entrants[0] for pairing in new.pairings if not pairing.table]
    assert len(alone) == len(present) % 2
    assert all(left[number] == fewest for number in alone), "a second bye came before a first"
    if repeats:
        choices = [n for n in present if left[n] == fewest] if alone else [None]
        assert not any(can_pair(frozenset(present) - {n}, frozenset(met)) for n in choices)


@cache
def can_pair(players, met):
    """By trying every way."""
    if not players:
        return True
    first = min(players)
    return any(
        frozenset((first, other)) not in met and can_pair(players - {first, other}, met)
        for other in players - {first}
    )


def any_result(chance, pairing):
    winner = chance.choice(pairing.entrants)
    kind = chance.choices(["played", "resigned", "forfeit", "both absent"], [20, 2, 2, 1])[0]
    if kind == "played":
        return {
            "scores": [121 if n == winner else chance.randrange(55, 121) for n in pairing.entrants]
        }
    if kind == "resigned":
        scores = [chance.randrange(121), chance.randrange(121)]
        return {"kind": pb.RESULT_KIND_RESIGNED, "winner": winner, "scores": scores}
    return {"kind": pb.RESULT_KIND_NO_SHOW, "winner": winner if kind == "forfeit" else 0}


def upset(evening, chance):
    tournament = evening.tournament
    what = chance.choice(["latecomer", "dropout", "return", "correction"])
    try:
        if what == "latecomer":
            evening.enter()
        elif what == "dropout" and tournament.active:
            evening.withdraw(chance.choice(tournament.active))
        elif what == "return":
            entrant = chance.choice(list(tournament.entrants.values()))
            evening.do(reinstate(tournament, entrant))
        else:
            with suppress(IndexError):  # nothing has been played
                pairing = chance.choice(
                    [p for p in chance.choice(tournament.rounds).pairings if p.table]
                )
                game = chance.choice([game for game in pairing.games if game.result])
                evening.result(pairing, game.number, **any_result(chance, pairing))
    except Refusal as refusal:
        assert refusal.reason is Reason.WRONG_STAGE


def recount(tournament):
    """The standings by the rules, from nothing but each game's result."""
    games = [
        (pairing.entrants, game.result, pairing.extra_for)
        for each in tournament.rounds
        if each.is_qualifying or tournament.settings.format is FormatName.KNOCKOUT
        for pairing in each.pairings
        for game in pairing.games
        if game.result
    ]
    totals = {number: [0, 0, 0, 0] for number in tournament.entrants}
    for entrants, (_, winner, scores), extra_for in games:
        spread = 121 - scores[1 - winner] if scores else 10
        for side, number in enumerate(entrants):
            total = [0, 0, 0, 0] if number == extra_for else totals[number]
            if side == winner:
                total[0] += 3 if scores and scores[1 - winner] <= 90 else 2
                total[1] += 1
                total[3] += spread
            total[2] += spread if side == winner else -spread
    net = Counter()
    for entrants, result, extra_for in games:
        if len(entrants) == 2 and not extra_for and totals[entrants[0]] == totals[entrants[1]]:
            for side, number in enumerate(entrants):
                net[number] += 1 if side == result.winner else -1
    return {number: (*total, net[number]) for number, total in totals.items()}


def run(name, entrants, seed):
    chance = random.Random(f"{name} {entrants} {seed}")
    evening = Checked(entrants, secret=chance.randbytes(8), **FORMATS[name]).start()
    tournament, upsets = evening.tournament, seed * 4
    while not evening.is_finished:
        for pairing in chance.sample(evening.tables, len(evening.tables)):
            while pairing.open_games and pairing.round is tournament.latest:
                evening.result(pairing, pairing.open_games[0].number, **any_result(chance, pairing))
                if upsets and chance.random() < 1 / entrants:
                    upsets -= 1
                    upset(evening, chance)

    keys, table = recount(tournament), evening.standings
    assert {line.who for line in table} >= set(tournament.active)
    assert all(line.tally[:4] == keys[line.who][:4] for line in table)
    if name != "knockout":
        assert [line.place for line in table] == [
            1 + sum(keys[other.who] > keys[line.who] for other in table) for line in table
        ]
        assert table == sorted(table, key=lambda line: line.place)

    again = Tournament(tournament.id, tournament.log[0])
    for entry in tournament.log[1:]:
        again.apply(entry)
    assert format_of(again).places() == table

    pairings = [p for each in tournament.rounds for p in each.pairings if p.table]
    if name == "round-robin":
        met = Counter(frozenset(pairing.entrants) for pairing in pairings)
        active = tournament.active
        assert all(met[frozenset((a, b))] == 1 for a in active for b in active if a < b)
    if not seed and name in ("qualifying", "swiss", "round-robin"):
        pairings = [pairing for pairing in pairings if pairing.round.kind is RoundKind.MAIN]
        deals = Counter(pairing.entrants[0] for pairing in pairings)
        deals.subtract(pairing.entrants[1] for pairing in pairings)
        assert max(map(abs, deals.values())) <= (1 if name == "round-robin" else 3)
    if not seed and name == "play-afterwards":
        assert {line.tally.wins + line.tally.losses for line in table} == {9}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("entrants", [2, 3, 4, 5, 8, 9, 10, 13, 33])
def test_a_small_field(name, entrants):
    for seed in range(3):
        run(name, entrants, seed)


@pytest.mark.slow
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("name", FORMATS)
def test_fields_of_up_to_200(name):
    sizes = (
        [*range(2, 41), 63, 64, 127, 199, 200]
        if name == "round-robin"
        else [*range(2, 65), *range(65, 201, 5)]
    )
    for entrants in sizes:
        run(name, entrants, seed=entrants % 3)
