"""No command drops what a player or a director has entered, without saying so and asking."""

import pytest

from pegboard.v1 import tournament_service_pb2 as pb
from pegboard.v1.tournament_pb2 import (
    FORMAT_KNOCKOUT,
    RESULT_KIND_FORFEIT,
    PairingResult,
    TournamentSettings,
)
from tests.server.kit import refusal
from tests.server.tournaments.kit import Event, sit_down


async def report(club, event, name, scores, game=0):
    client = await event.signed_in(club, name)
    await client.tournaments.report(event.id, event.pairing(name).id, scores, game=game)
    await event.look()


def reports(event, name):
    return [list(each.scores) for game in event.pairing(name).games for each in game.reports]


def pairs(event):
    return {"-".join(names) for names in event.meetings()}


@pytest.fixture
async def reported(club, director):
    """Ana has reported that she skunked Bo, who has not confirmed it."""
    event = await Event.with_cards(director, 4)
    await event.meet(("Ana", "Bo"))
    await report(club, event, "Ana", [121, 70])
    return event


async def test_finishing_keeps_a_round_that_has_an_unconfirmed_score(club, reported):
    (note,) = (await reported.direct(pb.Finish())).notes
    assert "Ana reported Ana 121, Bo 70. It is not confirmed" in note
    assert (reported.is_finished, reports(reported, "Ana")) == (True, [[121, 70]])

    await reported.direct(pb.Start())
    await report(club, reported, "Bo", [121, 70])
    assert reported.tally("Ana") == (3, 1, 51)


async def test_finishing_keeps_an_unconfirmed_score_beside_a_result(reported):
    await reported.wins("Cy")
    await reported.direct(pb.Finish())
    assert reports(reported, "Ana") == [[121, 70]]
    await reported.wins("Ana", 70)
    assert (reported.is_finished, reported.tally("Ana")) == (True, (3, 1, 51))


async def test_carrying_on_brings_back_the_very_round_that_finishing_dropped(director):
    event = await Event.with_cards(director, 5)
    await event.play_round()
    before = list(event.state.rounds)
    await event.direct(pb.Finish())
    await event.direct(pb.Start())
    assert list(event.state.rounds) == before
    await event.play_round()
    assert (await event.log())[-1] == ("", "Paired round 3.")


async def test_after_a_change_carrying_on_pairs_afresh_but_keeps_the_fixed_pairs(director):
    event = await Event.with_cards(director, 12)
    await event.meet(("Ana", "Bo"), ("Cy", "Di"))
    for act in (pb.Finish(), TournamentSettings(rounds=5), pb.Start()):
        await event.direct(act)
    assert pairs(event) >= {"Ana-Bo", "Cy-Di"}


async def test_a_loser_cannot_withdraw_instead_of_confirming(club, reported):
    bo = (await reported.signed_in(club, "Bo")).tournaments
    assert "Confirm that score" in (await refusal(bo.withdraw(reported.id))).message

    await report(club, reported, "Bo", [121, 120])
    await bo.withdraw(reported.id)
    assert reports(await reported.look(), "Ana") == [[121, 70], [121, 120]]


async def test_a_winner_who_reports_and_leaves_still_wins(club, reported):
    await (await reported.signed_in(club, "Ana")).tournaments.withdraw(reported.id)
    await report(club, reported, "Bo", [121, 70])
    assert reported.tally("Ana") == (3, 1, 51)


async def test_a_directors_withdrawal_leaves_a_reported_game_to_be_entered(reported):
    (note,) = (await reported.withdraw("Bo")).notes
    assert "table 1 is not forfeited" in note
    assert reports(reported, "Ana") == [[121, 70]]


async def test_the_rest_of_a_series_is_forfeited_once_the_reported_game_is_settled(club, director):
    event = await Event.with_cards(director, 2, format=FORMAT_KNOCKOUT, best_of=3)
    await report(club, event, "Ana", [121, 70], game=1)
    await event.withdraw("Bo")
    assert not event.is_finished
    await event.wins("Ana", 70, game=1)
    assert (event.is_finished, event.tally("Ana")) == (True, (5, 2, 61))


async def test_pairing_again_keeps_the_pairs_that_were_fixed_before(director):
    event = await Event.with_cards(director, 12)
    for pair in (("Ana", "Bo"), ("Cy", "Di"), ("Ed", "Flo")):
        await event.meet(pair)
    await event.meet()
    assert pairs(event) >= {"Ana-Bo", "Cy-Di", "Ed-Flo"}

    assert (await event.meet(("Bo", "Gus"))).notes == [
        "Ana and Bo were to meet. This drops that pair."
    ]
    assert pairs(event) >= {"Bo-Gus", "Cy-Di", "Ed-Flo"}
    await event.direct(pb.PairAgain(replace_pairs=True))
    assert not any(each.fixed for each in event.state.rounds[0].pairings)


async def warnings(event, act):
    """Also checks that nothing was done."""
    before = (await event.look()).state
    answer = await event.direct(act, ask_first=True)
    assert answer.state == before
    return " ".join(answer.warnings)


def entering(pairing, **result):
    entered = pb.EnteredResult(pairing_id=pairing.id, result=PairingResult(**result))
    return pb.EnterResults(results=[entered])


async def test_a_director_is_asked_before_a_report_is_overruled(reported):
    table = reported.pairing("Ana")
    for act in (
        pb.Finish(),
        pb.SetVenue(pairing_id=table.id, over_the_board=False),
        entering(table, scores=[121, 100]),
        entering(table, kind=RESULT_KIND_FORFEIT, winner=1),
    ):
        assert "Ana reported Ana 121, Bo 70" in await warnings(reported, act)

    assert not (await reported.direct(entering(table, scores=[121, 70]), ask_first=True)).warnings
    assert reported.tally("Ana") == (3, 1, 51)


async def test_a_director_is_asked_before_pairing_again_drops_their_forfeit(director):
    event = await Event.with_cards(director, 4)
    await event.enter("Ana", kind=RESULT_KIND_FORFEIT, winner=1)
    assert "discards its forfeit" in await warnings(event, pb.PairAgain())


async def test_a_director_is_asked_before_a_game_under_way_is_called_off(club, director, ana, cedo):
    event = await Event.online(director, [ana, cedo])
    await sit_down(club, ana, cedo)
    table = event.pairing("Ana")
    for act in (
        pb.Finish(),
        pb.WithdrawEntrant(entrant=1),
        pb.SetVenue(pairing_id=table.id, over_the_board=True),
        entering(table, scores=[121, 100]),
    ):
        assert "calls off an online game that is under way" in await warnings(event, act)
