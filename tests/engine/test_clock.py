from pegboard.engine import (
    Clock,
    ClockView,
    Counting,
    Ending,
    MatchResult,
    OnTimeout,
    Phase,
    Ready,
    ResignGame,
    Rule,
    Rules,
    update_for,
)
from pegboard.engine import events as ev
from tests.engine.kit import DEALER, PONE, Room, refusal


def timed(reserve=0, on_timeout=OnTimeout.FORFEIT, **options):
    """Ten seconds a move, from time 100."""
    return Room(clock=Clock(10, reserve, on_timeout), first_dealer=DEALER, **options).start(now=100)


def test_a_friendly_game_is_untimed():
    match = Room().start().match
    update = update_for(match, PONE, now=1e9)
    assert (match.next_deadline(), update.clocks, update.prompt.seconds_left) == (None, (), None)


def test_no_clock_runs_during_the_invitation():
    assert Room(clock=Clock(10)).act(PONE, Ready(), now=5).match.next_deadline() is None


def test_both_clocks_run_while_they_lay_away_and_one_discard_does_not_restart_the_other():
    room = timed(reserve=30)
    assert room.match.deadline(PONE) == room.match.deadline(DEALER) == 140
    room.move(PONE, now=104)
    assert (room.match.deadline(PONE), room.match.deadline(DEALER)) == (None, 140)


def test_a_quick_move_saves_nothing_up():
    room = timed(reserve=30).move(PONE, now=101).move(DEALER, now=102)
    assert room.match.next_deadline() == (142, PONE)


def test_a_slow_move_draws_on_the_reserve():
    room = timed(reserve=30).move(DEALER, now=101).move(PONE, now=122)
    assert room.match.next_deadline() == (122 + 10 + 18, PONE)
    update = update_for(room.match, PONE, now=125)
    assert update.clocks == (ClockView(reserve_seconds=18, seconds_left=25), ClockView(30, None))
    assert update.prompt.seconds_left == 25


def test_the_reserve_is_for_the_whole_match_and_a_slow_resignation_draws_on_it_too():
    room = timed(reserve=30, games=3).act(PONE, ResignGame(1), now=135)
    assert (room.match.deadline(PONE), room.match.deadline(DEALER)) == (150, 175)


def test_a_clock_that_steps_backwards_adds_nothing_to_the_reserve():
    assert timed(reserve=30).move(PONE, now=50).match.clocks[PONE].reserve_seconds == 30


def test_seconds_left_is_never_negative():
    assert update_for(timed().match, PONE, now=500).prompt.seconds_left == 0


def test_a_seat_that_runs_out_forfeits_the_whole_match():
    room = timed(games=5).move(PONE, now=101).time_out()
    assert room.since(ev.Discarded)[0] == ev.TimedOut(DEALER)
    assert room.match.result == MatchResult(PONE, Ending.OUT_OF_TIME, (1, 0))
    assert room.match.results[0].ending is Ending.OUT_OF_TIME
    assert room.match.next_deadline() is None


def test_when_both_run_out_at_once_pone_is_first():
    for dealer in (PONE, DEALER):
        room = Room(clock=Clock(10), first_dealer=dealer).start()
        assert room.match.next_deadline() == (10, dealer.other)


def test_a_seat_with_no_prompt_cannot_run_out():
    match = timed().move(PONE, now=101).match
    assert refusal(match.time_out, PONE, 200).rule is Rule.NOT_YOUR_TURN


def test_for_an_absent_player_the_two_highest_are_laid_away_and_the_lowest_is_played():
    room = timed(on_timeout=OnTimeout.MOVE).move(DEALER, now=101)
    dealt = sorted(room.game.deal.dealt[PONE])
    room.time_out().time_out()
    assert room.last(ev.Discarded) == ev.Discarded(PONE, tuple(dealt[-2:]))
    assert room.last(ev.CardPlayed).card is dealt[0]


def test_an_absent_player_claims_nothing_and_calls_no_muggins():
    room = timed(on_timeout=OnTimeout.MOVE, rules=Rules(counting=Counting.MUGGINS))
    room.move_until(lambda: room.game.phase is Phase.CLAIM, now=100).time_out().time_out()
    assert room.all(ev.Claimed) == [ev.Claimed(PONE, 0)]
    assert room.all(ev.MugginsCalled) == [ev.MugginsCalled(DEALER, 0)]


def test_running_out_uses_up_the_reserve():
    room = timed(reserve=30, on_timeout=OnTimeout.MOVE).move(DEALER, now=101).time_out()
    assert room.match.next_deadline() == (150, PONE)


def test_the_third_time_in_a_row_is_a_forfeit():
    room = timed(on_timeout=OnTimeout.MOVE).move(DEALER).time_out().time_out().move(DEALER)
    assert room.match.result is None
    assert room.time_out().match.result == MatchResult(DEALER, Ending.OUT_OF_TIME, (0, 1))


def test_a_move_of_their_own_wipes_the_slate():
    room = timed(on_timeout=OnTimeout.MOVE).move(DEALER).time_out().time_out()
    room.move(DEALER).move(PONE).move_until(lambda: room.match.to_move == (PONE,)).time_out()
    assert (room.all(ev.TimedOut), room.match.result) == ([ev.TimedOut(PONE)] * 3, None)


def test_restarting_the_clocks_gives_open_prompts_their_time_afresh_and_changes_nothing_else():
    before = timed(reserve=30).move(PONE, now=115).match
    after = before.restart_clocks(now=1000)
    assert (after.deadline(PONE), after.deadline(DEALER)) == (None, 1040)
    assert after._replace(clocks=before.clocks) == before
    moved, _ = after.act(DEALER, after.game.legal_moves(DEALER)[0], now=1005)
    assert [clock.reserve_seconds for clock in moved.clocks] == [25, 30]
