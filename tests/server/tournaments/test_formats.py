"""Who meets whom."""

from collections import Counter
from itertools import combinations, pairwise

import pytest

from pegboard.v1 import tournament_pb2 as pb
from pegboard.v1.tournament_service_pb2 import AddEntrant, Start
from tests.engine.kit import outside_data
from tests.server.kit import refusal
from tests.server.tournaments.evening import Evening
from tests.server.tournaments.kit import NAMES, Event


def all_meetings(event):
    return [names for each in event.state.rounds for names in event.meetings(each.number)]


def numbered(count):
    return [f"Seed {number}" for number in range(1, count + 1)]


async def test_a_club_night_is_nine_new_opponents_and_nobody_gets_a_second_bye(director):
    event = await Event.with_cards(director, 13, odd_field=pb.ODD_FIELD_BYE)
    (alone,) = event.meetings()[-1]
    assert event.tally(alone) == (2, 1, 10)
    await event.play_out()
    assert event.round == 9
    assert set(Counter(map(frozenset, all_meetings(event))).values()) == {1}
    assert {line.tally.wins + line.tally.losses for line in event.state.standings} == {9}


async def test_second_byes_come_once_everyone_has_had_one(director):
    event = await Event.with_cards(director, 3, rounds=5)
    await event.play_out()
    byes = [names[0] for names in all_meetings(event) if len(names) == 1]
    assert (len(set(byes[:3])), len(set(byes[3:]))) == (3, 2)


async def test_those_who_sat_out_can_play_each_other_afterwards(director):
    event = await Event.with_cards(director, 5, rounds=2, odd_field=pb.ODD_FIELD_PLAY_AFTERWARDS)
    (first,) = event.meetings()[-1]
    assert event.tally(first) == (0, 0, 0)
    await event.play_out()
    assert event.state.rounds[-1].kind == pb.ROUND_KIND_MAKE_UP
    assert list(map(set, event.meetings())) == [{first, *event.meetings(2)[-1]}]


@pytest.mark.parametrize("entrants", [5, 6])
async def test_in_a_round_robin_everybody_meets_once_and_first_deals_are_shared(director, entrants):
    event = await Event.with_cards(director, entrants, format=pb.FORMAT_ROUND_ROBIN)
    await event.play_round()
    assert "nobody meets twice" in (await refusal(event.meet(event.meetings(1)[0]))).message
    await event.play_out()
    games = [names for names in all_meetings(event) if len(names) == 2]
    assert sorted(map(sorted, games)) == list(map(list, combinations(NAMES[:entrants], 2)))
    assert set(Counter(first for first, _ in games).values()) <= {2, entrants // 2}
    assert event.tally("Ana")[1] == entrants - 1  # sitting out is no win


async def test_in_a_swiss_like_meets_like_and_nobody_twice(director):
    event = await Event.with_cards(director, 8, format=pb.FORMAT_SWISS, rounds=4)
    for _ in range(2):
        await event.play_round()
        assert all(event.tally(a)[0] == event.tally(b)[0] for a, b in event.meetings())
    await event.play_out()
    assert len(set(map(frozenset, all_meetings(event)))) == 16


@pytest.mark.parametrize("secret", [b"%d" % n for n in range(8)])
def test_when_all_have_met_nobody_plays_the_same_opponent_twice_in_a_row(secret):
    evening = Evening(4, secret, rounds=12).start().play_out()
    rounds = [{frozenset(p.entrants) for p in each.pairings} for each in evening.tournament.rounds]
    assert len(rounds) == 12
    assert not any(first & second for first, second in pairwise(rounds))


async def test_a_large_field_is_paired_too(director):
    event = await Event.with_cards(director, numbered(151), format=pb.FORMAT_SWISS)
    await event.play_round()
    assert sorted(name for names in event.meetings() for name in names) == sorted(numbered(151))
    assert sum(len({event.tally(name)[0] for name in names}) > 1 for names in event.meetings()) < 2


async def test_a_knockout_gives_its_byes_to_the_top_seeds(director):
    event = await Event.create(director, format=pb.FORMAT_KNOCKOUT, over_the_board=True, best_of=1)
    await event.import_roster(b"Name,Seed\nAna,5\nBo,4\nCy,3\nDi,2\nEd,1\nFlo,")
    await event.direct(Start())
    assert event.meetings() == [["Ed"], ["Bo", "Ana"], ["Cy", "Flo"], ["Di"]]
    await event.play_out()
    assert event.meetings(2) == [["Ed", "Ana"], ["Di", "Cy"]]
    assert [each.bracket_size for each in event.state.rounds] == [8, 4, 2]
    assert [place for place, _ in event.places] == [1, 2, 3, 3, 5, 5]
    assert event.names(event.state.winners) == ["Ana"]


async def test_a_best_of_three_ends_at_two_wins(director):
    event = await Event.with_cards(director, 2, format=pb.FORMAT_KNOCKOUT)
    await event.wins("Bo", game=1)
    assert not event.is_finished
    await event.wins("Bo", game=2)
    assert event.names(event.state.winners) == ["Bo"]
    assert "decided without game 3" in (await refusal(event.wins("Ana", game=3))).message
    again = event.enter("Ana", kind=pb.RESULT_KIND_FORFEIT, winner=1)
    assert "no game left" in (await refusal(again)).message


async def test_only_a_director_can_bring_a_latecomer_into_a_drawn_knockout(club, director):
    event = await Event.with_cards(director, 3, format=pb.FORMAT_KNOCKOUT)
    late = await club.player("Late")
    refused = await refusal(late.tournaments.register(event.state.entry_code))
    assert refused.reason == "WRONG_STAGE"
    await event.direct(AddEntrant(player_name="Late"))
    await event.meet()
    assert event.meetings() == [["Ana", "Late"], ["Bo", "Cy"]]
    await event.wins("Ana", game=1)
    assert (await refusal(event.direct(AddEntrant(name="Zora")))).reason == "WRONG_STAGE"


async def test_the_top_quarter_play_off_and_the_standings_stay_as_they_qualified(director):
    event = await Event.with_cards(director, 13, preset="open", rounds=3, best_of=1)
    while not event.state.rounds[-1].bracket_size:
        await event.play_round()
    qualified = list(event.state.standings)
    by_seed = sorted((each.seed, each.name) for each in event.state.entrants if each.seed)
    first, second, third, fourth = (name for _, name in by_seed)
    places = {line.name: line.place for line in qualified}
    assert [places[name] for _, name in by_seed] == [line.place for line in qualified[:4]]
    assert event.meetings() == [[first, fourth], [second, third]]
    for winner in (fourth, second, fourth):
        await event.wins(winner)
    assert event.names(event.state.winners) == [fourth]
    assert list(event.state.standings) == qualified


async def test_real_cuts_have_their_published_qualifiers_and_byes(director):
    for cut in outside_data("club-standings.json")["cuts"]:
        event = await Event.with_cards(director, numbered(cut["entrants"]), playoff=True, rounds=1)
        while not event.state.rounds[-1].bracket_size:  # all the winners are level
            await event.play_round()
        assert sum(map(len, event.meetings())) == cut["qualifiers"]
        assert cut["byes"] in (None, sum(len(names) == 1 for names in event.meetings()))


async def test_seeds_stand_in_the_published_order(director):
    for size, seeds in outside_data("club-standings.json")["seed_order"]["slots"].items():
        event = await Event.with_cards(director, numbered(int(size)), format=pb.FORMAT_KNOCKOUT)
        assert [n for each in event.state.rounds[0].pairings for n in each.entrants] == seeds
