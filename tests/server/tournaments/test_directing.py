"""An evening in which people come late, leave early and report the wrong score."""

import asyncio

from pegboard.v1 import tournament_service_pb2 as pb
from pegboard.v1.tournament_pb2 import (
    FORMAT_KNOCKOUT,
    FORMAT_SWISS,
    PairingResult,
    TournamentSettings,
)
from tests.server.kit import refusal
from tests.server.tournaments.kit import Event


async def test_a_latecomer_joins_the_next_round_or_this_one_if_it_has_not_begun(director):
    event = await Event.with_cards(director, 3, rounds=3)
    added = await event.direct(pb.AddEntrant(name="Di"))
    assert added.code.name == "Di"
    assert "pair it again" in added.notes[0]
    await event.meet()
    assert list(map(len, event.meetings())) == [2, 2]

    await event.wins("Di")
    assert "from round 2" in (await event.direct(pb.AddEntrant(name="Ed"))).notes[0]
    assert "have begun" in (await refusal(event.meet())).message
    assert (await event.direct(pb.AddEntrant(name="ED"))).notes == ["They are in it already."]
    await event.play_round()
    assert event.pairing("Ed")

    await event.play_round()
    await event.wins(event.meetings()[0][0])
    assert "No round is left" in (await event.direct(pb.AddEntrant(name="Flo"))).notes[0]


async def test_a_dropouts_played_games_stand(director):
    event = await Event.with_cards(director, 4)
    await event.play_round()
    opponent = event.opponent("Ana")
    notes = (await event.withdraw("Ana")).notes
    assert f"goes to {opponent} by forfeit" in notes[0]
    assert event.tally("Ana") == (2, 1, 11)
    assert "pair it again" in notes[1]
    await event.meet()
    assert event.tally("Ana") == (2, 1, 21)
    assert sorted(name for names in event.meetings() for name in names) == ["Bo", "Cy", "Di"]


async def test_a_withdrawal_that_left_one_player_can_be_undone(director):
    event = await Event.with_cards(director, 2)
    await event.withdraw("Bo")
    assert event.is_finished
    await event.direct(pb.AddEntrant(name="bo"))
    assert (event.is_finished, event.round) == (False, 2)


async def test_one_who_left_may_come_back_unless_a_director_sent_them(club, director):
    event = await Event.with_cards(director, 4)
    ana = (await event.signed_in(club, "Ana")).tournaments
    assert (await ana.withdraw(event.id)).entrants[0].withdrawn
    assert not (await ana.register(event.id)).entrants[0].withdrawn
    await event.withdraw("Ana")
    assert (await refusal(ana.register(event.id))).reason == "NOT_ENTERED"


async def test_a_score_stands_once_the_opponent_reports_the_same(club, director):
    event = await Event.with_cards(director, 4)
    await event.meet(("Ana", "Bo"))
    ana, bo, cy = [(await event.signed_in(club, n)).tournaments for n in ("Ana", "Bo", "Cy")]
    table = event.pairing("Ana").id
    assert (await refusal(cy.report(event.id, table, [121, 0]))).reason == "NOT_YOUR_SEAT"

    for _ in range(2):  # saying it twice confirms nothing
        assert not (await ana.report(event.id, table, [121, 90])).decided
    disputed = await bo.report(event.id, table, [121, 91])
    assert [list(report.scores) for report in disputed.games[0].reports] == [[121, 90], [121, 91]]
    assert (await event.look()).tally("Ana") == (0, 0, 0)

    assert (await ana.report(event.id, table, [121, 91])).decided
    assert (await event.look()).tally("Ana") == (2, 1, 30)
    assert "director can correct" in (await refusal(bo.report(event.id, table, [0, 121]))).message


async def test_over_the_board_nobody_is_called_and_nobody_forfeits(club, director):
    event = await Event.with_cards(director, 2, wait_seconds=5)
    await club.pass_time(30)
    assert [match async for match in (await event.signed_in(club, "Ana")).unfinished()] == []
    assert not (await event.look()).pairing("Ana").decided


async def test_a_round_can_wait_for_the_directors_word(club, director):
    event = await Event.with_cards(director, 2, director_starts_rounds=True)
    ana = (await event.signed_in(club, "Ana")).tournaments
    early = await refusal(ana.report(event.id, event.pairing("Ana").id, [121, 90]))
    assert "has not begun" in early.message
    assert (await event.direct(pb.Start())).state.rounds[0].begun
    assert "under way" in (await refusal(event.direct(pb.Start()))).message
    assert not (await event.play_round()).state.rounds[1].begun
    await event.direct(TournamentSettings(director_starts_rounds=False))
    assert event.state.rounds[1].begun


async def test_a_round_with_one_bad_score_is_refused_whole(director):
    event = await Event.with_cards(director, 4)
    results = [
        pb.EnteredResult(pairing_id=pairing.id, result=PairingResult(scores=[score, 97]))
        for pairing, score in zip(event.state.rounds[0].pairings, (121, 112), strict=True)
    ]
    assert "table 2" in (await refusal(event.direct(pb.EnterResults(results=results)))).message
    assert not any(each.decided for each in (await event.look()).state.rounds[0].pairings)


async def test_a_correction_says_that_qualifying_pairings_do_not_depend_on_it(director):
    event = await Event.with_cards(director, 4)
    assert (await event.play_round()).notes == []
    paired = event.meetings()
    assert (await event.wins("Ana", 90, round=1)).notes == [
        "The standings are corrected.",
        "No pairing already made depends on it.",
    ]
    assert (event.tally("Ana"), event.meetings()) == ((3, 1, 31), paired)


async def test_a_swiss_round_can_follow_a_correction_until_it_begins(director):
    event = await Event.with_cards(director, 4, format=FORMAT_SWISS)
    await event.meet(("Ana", "Bo"), ("Cy", "Di"))
    await event.play_round()
    stale = event.pairing("Ana").id
    assert "pair it again" in (await event.wins("Bo", round=1)).notes[1]
    await event.meet()
    assert event.opponent("Bo") == "Cy"
    assert "paired again" in (await refusal(director.tournaments.pairing(event.id, stale))).message
    await event.wins("Bo")
    assert "so it stands" in (await event.wins("Ana", round=1)).notes[1]


async def test_a_correction_in_a_knockout_names_who_went_through_wrongly(director):
    event = await Event.with_cards(director, 4, format=FORMAT_KNOCKOUT, best_of=1)
    await event.play_round()
    assert "has Ana, who no longer won" in (await event.wins("Di", round=1)).notes[1]
    await event.meet()
    assert event.meetings() == [["Bo", "Di"]]


async def test_a_correction_leaves_ratings_as_if_the_score_had_been_right(club, director):
    async def ratings_after(director, *winners):
        event = await Event.with_cards(director, 2, rated=True, rounds=1)
        for winner in winners:
            notes = (await event.wins(winner)).notes
        found = [await director.ratings.get(each.player.id) for each in event.state.entrants]
        return [each.rating.rating for each in found], notes

    right, _ = await ratings_after(director, "Bo")
    corrected, notes = await ratings_after(await club.player("Other"), "Ana", "Bo")
    assert corrected == right
    assert right[0] < 1500 < right[1]
    assert notes[0] == "The standings and ratings are corrected."


async def test_finishing_early_drops_the_round_that_nobody_played_and_can_be_undone(director):
    event = await Event.with_cards(director, 5, odd_field="ODD_FIELD_BYE")
    await event.play_round()
    assert "round 2, so it is dropped" in (await event.direct(pb.Finish())).notes[0]
    assert (event.is_finished, event.round) == (True, 1)
    assert {line.tally.wins + line.tally.losses for line in event.state.standings} == {1}

    await event.direct(pb.Start())
    await event.wins(event.meetings()[0][0])
    assert (await event.direct(pb.Finish())).notes == []
    assert (event.is_finished, event.round) == (True, 2)


async def test_the_number_of_rounds_can_change_but_not_the_format(director):
    event = await Event.with_cards(director, 4)
    await event.play_round()
    refused = await refusal(event.direct(TournamentSettings(format=FORMAT_SWISS)))
    assert (refused.reason, refused.facts) == ("BAD_SETTINGS", {"setting": "format"})
    assert "To drop it" in (await event.direct(TournamentSettings(rounds=1))).notes[0]
    await event.meet()
    assert (event.is_finished, event.round) == (True, 1)
    await event.direct(TournamentSettings(rounds=2))
    assert (event.is_finished, event.round) == (False, 2)


async def test_each_act_is_in_the_log_with_who_did_it(club, director):
    event = await Event.with_cards(director, 2)
    event.director = await club.player("Deputy")
    await director.tournaments.direct(
        event.id, pb.SetDirector(player_name="deputy", is_director=True)
    )
    await event.wins("Ana", 97)
    await event.wins("Ana", 79, round=1)
    await event.direct(pb.NewCode(entrant=2))
    await event.direct(pb.Pause(paused=True))
    await event.direct(TournamentSettings(rounds=7))
    assert await event.log() == [
        ("Vesna", "Created the tournament."),
        ("Vesna", "Entered Ana, Bo."),
        ("Vesna", "Started the tournament."),
        ("", "Paired round 1."),
        ("Vesna", "Named Deputy a director."),
        ("Deputy", "Round 1, table 1: Ana beat Bo 121-97."),
        ("", "Paired round 2."),
        ("Deputy", "Corrected round 1, table 1: Ana beat Bo 121-79."),
        ("Deputy", "Gave Bo a new code."),
        ("Deputy", "Paused every clock."),
        ("Deputy", "Changed rounds to 7."),
    ]


async def test_anyone_can_follow_the_standings_live(club, director):
    event = await Event.with_cards(director, 4, rounds=2)
    states = (await club.client()).tournaments.watch(event.id)
    assert (await anext(states)).tournament.round == 1
    await event.play_out()
    await event.wins("Ana", 60, round=1)
    async with asyncio.timeout(60):
        while (state := await anext(states)).standings != event.state.standings:
            pass
    await states.aclose()
    assert state.rounds == event.state.rounds
