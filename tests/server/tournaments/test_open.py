"""A weekend open: fair odd fields, the playoff, double elimination, places and the consolation."""

import csv
import io
import random
from collections import Counter
from datetime import UTC, datetime

import pytest

from pegboard.server.common.errors import Refusal
from pegboard.server.tournaments.commands.settings import change_settings
from pegboard.server.tournaments.formats import format_of
from pegboard.server.tournaments.rounds import RoundKind
from pegboard.v1 import tournament_pb2
from pegboard.v1 import tournament_service_pb2 as pb
from tests.server.kit import refusal
from tests.server.tournaments.evening import Evening
from tests.server.tournaments.kit import Event


@pytest.mark.parametrize("players", range(2, 61))
def test_nobody_leaves_a_double_elimination_before_their_second_loss(players):
    chance = random.Random(players)
    evening = Evening(players, format="double-elimination", best_of=1).start()
    evening.play_out(winner=chance.choice)
    rules = format_of(evening.tournament)
    losses = Counter(n for pairing in rules.counted_pairings() for n in pairing.losers)
    (champion,) = rules.winners()
    assert losses.pop(champion, 0) <= 1
    assert losses == {number: 2 for number in range(1, players + 1) if number != champion}
    assert [line.place for line in rules.final_places()[:4]] == [1, 2, 3, 4][:players]


@pytest.mark.parametrize("players", [8, 16, 32])
def test_those_who_first_drop_to_the_losers_meet_nobody_again(players):
    evening = Evening(players, format="double-elimination", best_of=1).start()
    rounds = evening.play_round().play_round().tournament.rounds
    met = [frozenset(pairing.entrants) for each in rounds for pairing in each.pairings]
    assert (len(rounds), len(set(met))) == (3, len(met))


@pytest.mark.parametrize("seed", range(30))
def test_a_double_elimination_ends_whoever_leaves(seed):
    chance = random.Random(seed)
    evening = Evening(chance.randint(3, 12), format="double-elimination", best_of=1).start()
    for _ in range(20):
        if not evening.is_finished and chance.random() < 0.5:
            evening.withdraw(chance.choice(evening.tournament.active))
        if not evening.is_finished:
            evening.play_round(winner=chance.choice)
    assert evening.is_finished


@pytest.mark.parametrize("format", ["qualifying", "swiss"])
@pytest.mark.parametrize("players", [3, 5, 11, 15])
def test_by_default_everybody_plays_as_many_real_games(format, players):
    evening = Evening(players, format=format).start().play_out()
    assert {line.tally.wins + line.tally.losses for line in evening.standings} == {9}
    assert {abs(line.tally.spread) % 21 for line in evening.standings} == {0}  # none is by 10


def test_byes_can_be_chosen_until_games_have_been_made_up():
    evening, byes = (
        Evening(5, rounds=2).start(),
        tournament_pb2.TournamentSettings(odd_field="ODD_FIELD_BYE"),
    )
    (alone,) = evening.tournament.latest.pairings[-1].entrants
    evening.do(change_settings(evening.tournament, byes, 0))
    assert evening.tally(alone)[:3] == (2, 1, 10)
    assert evening.withdraw(alone).tally(alone)[:3] == (0, 0, 0)

    made_up = Evening(5, rounds=2).start().play_round().play_round()
    with pytest.raises(Refusal, match="too late to change odd_field"):
        change_settings(made_up.tournament, byes, 0)


@pytest.mark.parametrize("seed", range(20))
def test_a_swiss_bye_goes_to_the_lowest_who_has_had_none(seed):
    chance = random.Random(seed)
    evening, had = Evening(15, format="swiss", rounds=6, odd_field="bye").start(), []
    while len(evening.tournament.rounds) < 6:
        had += evening.tournament.latest.pairings[-1].entrants
        evening.play_round(winner=chance.choice, losers_score=chance.randint(60, 120))
        (alone,) = evening.tournament.latest.pairings[-1].entrants
        before = {line.who: line.tally[:4] for line in evening.standings if line.who not in had}
        points, wins, spread, plus = before.pop(alone)
        assert (points - 2, wins - 1, spread - 10, plus - 10) <= min(before.values())


def test_a_skunk_and_the_tie_breaks_are_settings():
    evening = Evening(4, rounds=1, skunk_points=2, tie_breaks="wins, skunks").start()
    (a, _), (c, _) = (pairing.entrants for pairing in evening.tables)
    evening.beat(evening.tables[1], c, 90).beat(evening.tables[0], a, 91)
    assert [(line.place, line.tally.game_points) for line in evening.standings] == [
        (1, 2),
        (2, 2),
        (3, 0),
        (3, 0),
    ]
    assert evening.standings[0].who == c


def test_a_tie_for_the_last_playoff_place_is_played_off():
    evening = Evening(8, rounds=1, playoff=True, playoff_size=2, best_of=1).start()
    leader = evening.tables[0].entrants[0]
    evening.beat(evening.tables[0], leader, 60).play_round()
    for _ in range(2):  # three are level for one place
        assert (evening.tournament.latest.kind, len(evening.tables)) == (RoundKind.TIE_BREAK, 1)
        winner = max(evening.tables[0].entrants)
        evening.beat(evening.tables[0], winner)
    assert evening.tournament.latest.seeds == [leader, winner]
    assert evening.tally(winner).wins == 1


async def test_an_open_has_final_places_and_a_consolation(director):
    event = await Event.with_cards(director, 8, rounds=2, playoff=True, playoff_size=4, best_of=5)
    assert "playoff has been drawn" in str(
        await refusal(director.tournaments.create_consolation(event.id))
    )
    for round_ in range(2):
        for table, (first, _) in enumerate(event.meetings()):
            await event.wins(first, 100 + table + 5 * round_)

    async def underdogs_win(*games_won):
        tables = event.state.rounds[-1].pairings
        await event.direct(
            pb.EnterResults(
                results=[pb.EnteredResult(pairing_id=p.id, games_won=games_won) for p in tables]
            )
        )

    assert "its winner has 3 games" in str(await refusal(underdogs_win(1, 2)))
    await underdogs_win(1, 3)
    await underdogs_win(2, 3)
    assert [tally.wins for tally in event.state.rounds[-1].pairings[0].tallies] == [2, 3]
    order = [line.name for line in event.state.standings]
    rows = list(csv.reader(io.StringIO(await event.export(pb.EXPORT_KIND_PLACES))))
    assert [row[:2] for row in rows[1:5]] == [
        ["1", order[3]],
        ["2", order[2]],
        ["3–4", order[0]],
        ["3–4", order[1]],
    ]
    standings = list(csv.DictReader(io.StringIO(await event.export(pb.EXPORT_KIND_STANDINGS))))
    assert [row["Final place"] for row in standings[:5]] == ["3–4", "3–4", "2", "1", "5"]

    made = [await director.tournaments.create_consolation(event.id) for _ in range(2)]
    assert made[0] == made[1]
    assert {each.name for each in made[0].entrants} == set(order[4:])
    assert made[0].tournament.main_event_id == event.id
    assert (await event.look()).state.tournament.consolation_id == made[0].tournament.id


async def test_somebody_too_late_for_a_game_is_told_so_and_does_not_enlarge_the_playoff(
    director, ana
):
    event = await Event.with_cards(director, [f"P{n}" for n in range(8)], rounds=1, playoff=True)
    assert "you would get no game" in str(
        await refusal(ana.tournaments.register(event.state.entry_code))
    )
    await event.direct(pb.AddEntrant(name="Late"))
    assert event.state.tournament.playoff_places == 2


async def test_an_event_starts_by_itself_at_its_time(club, director, ana, cedo):
    def at(seconds):
        return datetime.fromtimestamp(club.time + seconds, UTC).isoformat()

    assert "has passed" in str(await refusal(Event.create(director, start_time=at(-60))))
    assert "time zone" in str(await refusal(Event.create(director, start_time="2040-01-05 19:00")))
    event = await Event.create(director, start_time=at(3600))
    for player in (ana, cedo):
        await player.tournaments.register(event.state.entry_code)
    await club.sleep_through(3599)
    assert (await event.look()).round == 0
    await club.sleep_through(2)
    await event.until(lambda now: now.round == 1)


async def test_rounds_are_refused_where_they_would_be_ignored(director):
    refused = await refusal(Event.create(director, format="FORMAT_ROUND_ROBIN", rounds=6))
    assert refused.facts == {"setting": "rounds"}


async def test_pairing_again_says_when_it_ends_the_tournament(director):
    event = await Event.with_cards(director, 4, rounds=2)
    await event.play_round()
    await event.direct(tournament_pb2.TournamentSettings(rounds=1))
    assert "is dropped" in (await event.direct(pb.PairAgain(), ask_first=True)).warnings[0]
    assert "has finished" in (await event.direct(pb.PairAgain())).notes[-1]


async def test_a_file_has_the_date_of_the_evening_where_it_was_played(club, director):
    club.time = datetime(2040, 1, 6, 3, tzinfo=UTC).timestamp()
    event = await Event.create(director)
    request = pb.ExportRequest(
        tournament=event.id, kind=pb.EXPORT_KIND_JSON, utc_offset_minutes=-480
    )
    piece = await director.tournaments._stub.Export(request).read()
    assert piece.file_name == "club-night-2040-01-05-all.json"
