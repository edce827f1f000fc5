import pytest

from pegboard.engine import (
    AskReady,
    Claim,
    Clock,
    Decline,
    Ending,
    Length,
    Match,
    MatchOptions,
    MatchResult,
    NextDealer,
    OptionsError,
    Phase,
    Ready,
    ResignGame,
    ResignMatch,
    Rule,
    Secrets,
    Stage,
    update_for,
)
from pegboard.engine import events as ev
from pegboard.engine.match import next_first_dealer
from tests.engine.kit import FIRST, SECOND, Room, refusal


def losing(room, *losers):
    for seat in losers:
        room.act(seat, ResignGame(room.game.number))
    return room


def prompt_id(room, seat):
    prompt = update_for(room.match, seat).prompt
    return prompt and prompt.id


def test_nothing_is_dealt_until_both_seats_are_ready():
    room = Room()
    assert room.match.ask(FIRST) == room.match.ask(SECOND) == AskReady()
    room.act(SECOND, Ready(b"mine"))
    assert (room.match.stage, room.match.to_move) == (Stage.INVITATION, (FIRST,))
    assert room.events == [ev.Readied(SECOND, b"mine")]
    room.act(FIRST, Ready())
    assert (room.match.stage, room.game.phase) == (Stage.PLAYING, Phase.DISCARD)


def test_a_seat_cannot_change_its_randomness_once_it_is_ready():
    room = Room().act(FIRST, Ready())
    assert refusal(room.act, FIRST, Ready(b"again")).rule is Rule.NOT_YOUR_TURN


def test_randomness_is_at_most_64_bytes():
    assert refusal(Room().act, FIRST, Ready(bytes(65))).rule is Rule.RANDOMNESS_TOO_LONG
    assert Room().act(FIRST, Ready(bytes(64))).match.randomness == (bytes(64), None)


@pytest.mark.parametrize("seat", [FIRST, SECOND], ids=["withdrawn", "declined"])
def test_either_seat_may_call_an_invitation_off(seat):
    match = Room().act(FIRST, Ready()).act(seat, Decline()).match
    assert (match.stage, match.result) == (
        Stage.FINISHED,
        MatchResult(None, Ending.DECLINED, (0, 0)),
    )


def test_an_invitation_that_expires_has_no_winner():
    room = Room(expires_at=600).act(FIRST, Ready(), now=5)
    assert room.match.next_deadline() == (600, SECOND)
    assert room.time_out().match.result == MatchResult(None, Ending.NO_SHOW, (0, 0))


def test_an_invitations_expiry_means_nothing_once_the_match_has_started():
    assert Room(expires_at=600).start().match.next_deadline() is None


@pytest.mark.parametrize("action", [Claim(0), ResignGame(1), ResignMatch()])
def test_an_invitation_cannot_be_played_or_resigned(action):
    assert refusal(Room().act, FIRST, action).rule is Rule.WRONG_ACTION


@pytest.mark.parametrize("action", [Ready(), Decline()])
def test_a_match_that_has_started_cannot_be_declined(action):
    assert refusal(Room().start().act, FIRST, action).rule is Rule.WRONG_ACTION


def test_a_match_is_one_game_unless_told_otherwise():
    room = Room().start().finish_game()
    (game,) = room.match.results
    assert room.events[-1] == ev.MatchEnded(room.match.result)
    assert (room.match.result.winner, room.match.result.ending) == (game.winner, Ending.PEGGED_OUT)
    assert refusal(room.act, FIRST, ResignMatch()).rule is Rule.MATCH_OVER


def test_best_of_five_stops_at_three_wins():
    room = losing(Room(games=5).start(), FIRST, SECOND, FIRST)
    assert (room.match.result, room.game.number, room.game.scores) == (None, 4, (0, 0))
    assert losing(room, FIRST).match.result == MatchResult(SECOND, Ending.RESIGNED, (1, 3))


def test_a_fixed_number_of_games_is_played_to_the_end():
    room = losing(Room(games=3, length=Length.FIXED).start(), FIRST, FIRST)
    assert room.match.result is None
    result = losing(room, SECOND).match.result
    assert (result.winner, result.wins) == (SECOND, (1, 2))


def test_a_fixed_number_of_games_can_be_drawn():
    result = losing(Room(games=2, length=Length.FIXED).start(), FIRST, SECOND).match.result
    assert (result.winner, result.wins) == (None, (1, 1))


def first_dealers(room):
    return [dealt.dealer for dealt in room.all(ev.Dealt) if dealt.number == 1]


def test_the_loser_deals_first_in_the_next_game_with_no_new_cut():
    room = losing(Room(games=7).start(), FIRST, FIRST, SECOND)
    assert first_dealers(room)[1:] == [FIRST, FIRST, SECOND]
    assert len([cut for cut in room.all(ev.CutForDeal) if cut.dealer is not None]) == 1


def test_or_the_first_deal_alternates_from_a_dealer_fixed_beforehand():
    room = Room(games=7, first_dealer=SECOND, next_dealer=NextDealer.ALTERNATE).start()
    assert first_dealers(losing(room, FIRST, FIRST, FIRST)) == [SECOND, FIRST, SECOND, FIRST]
    assert room.all(ev.CutForDeal) == []


def test_a_rematch_follows_the_same_rule():
    (last,) = losing(Room(first_dealer=FIRST).start(), FIRST).match.results
    assert next_first_dealer(last, NextDealer.LOSER) is FIRST
    assert next_first_dealer(last, NextDealer.ALTERNATE) is SECOND


def test_a_player_may_resign_when_it_is_not_their_turn():
    room = Room(games=3).start().move(FIRST).act(FIRST, ResignGame(1))
    assert [(game.winner, game.ending) for game in room.match.results] == [
        (SECOND, Ending.RESIGNED)
    ]


def test_a_resignation_sent_twice_does_not_cost_the_next_game():
    room = Room(games=3).start().act(FIRST, ResignGame(1))
    assert refusal(room.act, FIRST, ResignGame(1)).rule is Rule.GAME_OVER


def test_resigning_the_match_loses_it_even_from_ahead():
    room = losing(Room(games=5).start(), SECOND, SECOND).act(FIRST, ResignMatch())
    assert room.match.result == MatchResult(SECOND, Ending.RESIGNED, (2, 1))
    assert room.match.to_move == ()


def test_one_seats_discard_leaves_the_others_prompt_as_it_was():
    room = Room().start()
    before = prompt_id(room, SECOND)
    room.move(FIRST)
    assert (prompt_id(room, FIRST), prompt_id(room, SECOND)) == (None, before)


def test_a_new_game_spends_the_prompts_of_the_last():
    room = Room(games=3).start()
    before = prompt_id(room, SECOND)
    assert prompt_id(losing(room, FIRST), SECOND) not in (before, None)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: MatchOptions(games=0), "1 to 100 games, not 0"),
        (lambda: MatchOptions(games=101), "1 to 100 games, not 101"),
        (lambda: MatchOptions(games=4), "Best of 4 could be drawn"),
        (lambda: Clock(0.5), "not 0.5 seconds"),
        (lambda: Clock(float("nan")), "not nan seconds"),
        (lambda: Clock(float("inf")), "not inf seconds"),
        (lambda: Clock(10, reserve_seconds=-1), "The reserve is from 0"),
        (lambda: Match.invite(MatchOptions(games=3), Secrets.from_seed("x")), "secrets for only 1"),
    ],
)
def test_options_that_no_match_can_have(make, message):
    with pytest.raises(OptionsError, match=message):
        make()


def test_nobody_is_to_move_in_a_match_that_was_called_off():
    room = Room().act(FIRST, Ready()).act(SECOND, Ready())
    match, _ = room.match.call_off()
    for viewer in (FIRST, SECOND, None):
        update = update_for(match, viewer)
        assert (update.view.phase, update.view.to_move, update.prompt) == (Phase.OVER, (), None)
        assert update.match.results == ()
