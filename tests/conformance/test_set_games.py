"""Each set game comes out as set, in every line that the client can choose."""

import pytest

from pegboard.conformance import set_games
from pegboard.engine import Game, Seat, view_for
from pegboard.engine.events import CardPlayed, DealEnded, SaidGo, Scored, ScoreReason
from pegboard.engine.shuffle import Secrets

OPPONENT, CLIENT = Seat


def start(set_game):
    decks = Secrets.from_seed(set_game.seed, set_game.games).decks(1, (b"", b""))
    return Game.start(set_game.rules, decks, dealer=set_game.options.first_dealer)[0]


def lines(set_game, game=None, events=()):
    """Every way to the end of the deal, as the position and the events that led to it."""
    game = game or start(set_game)
    if any(isinstance(event, DealEnded) for event in events):
        yield game, events
        return
    if CLIENT in game.to_move:
        # Between the least and the most, a claim or a call brings on nothing new.
        seat, moves = CLIENT, game.legal_moves(CLIENT)
        moves = [moves[0], moves[-1]] if len(moves) == 30 else moves
    else:
        seat, moves = OPPONENT, [set_game.move(view_for(game, OPPONENT), game.ask(OPPONENT))]
    for move in moves:
        after, more = game.move(seat, move)
        yield from lines(set_game, after, (*events, *more))


def turns(events):
    return [event for event in events if isinstance(event, CardPlayed | SaidGo)]


def scores(events):
    return {(event.seat, event.reason) for event in events if isinstance(event, Scored)}


@pytest.mark.parametrize(
    ("set_game", "seat"),
    [(set_games.OPPONENT_SAYS_GO, OPPONENT), (set_games.CLIENT_SAYS_GO, CLIENT)],
)
def test_one_says_go_and_the_other_plays_on(set_game, seat):
    for _, events in lines(set_game):
        play = turns(events)
        go = play.index(SaidGo(seat))
        before, after = play[go - 1], play[go + 1]
        assert before.seat is after.seat is seat.other
        assert after.count > before.count


@pytest.mark.parametrize(
    ("set_game", "seat"),
    [(set_games.CLIENT_MAKES_31, CLIENT), (set_games.OPPONENT_MAKES_31, OPPONENT)],
)
def test_one_makes_31_and_the_client_plays_in_the_next_count(set_game, seat):
    for _, events in lines(set_game):
        cards = [(turn.seat, turn.count) for turn in turns(events) if isinstance(turn, CardPlayed)]
        assert CLIENT in dict(cards[cards.index((seat, 31)) + 1 :])


@pytest.mark.parametrize(
    ("set_game", "dealer"),
    [(set_games.HEELS_FOR_CLIENT, CLIENT), (set_games.HEELS_FOR_OPPONENT, OPPONENT)],
)
def test_the_dealer_pegs_his_heels(set_game, dealer):
    assert all((dealer, ScoreReason.HEELS) in scores(events) for _, events in lines(set_game))


def test_pone_pegs_out_in_the_third_show_with_two_hands_uncounted():
    set_game = set_games.WON_IN_THE_SHOW
    # A deal's points do not depend on the scores, so the extremes bound every line between them.
    extremes = [start(set_game)]
    for _ in range(2):
        ends = [end for game in extremes for end, _ in lines(set_game, game)]
        assert not any(end.result for end in ends)
        extremes = [
            min(ends, key=lambda end: end.scores[OPPONENT]),
            max(ends, key=lambda end: end.scores[OPPONENT]),
            max(ends, key=lambda end: end.scores[CLIENT]),
        ]
    for game in extremes:
        for end, events in lines(set_game, game):
            assert end.result.winner is OPPONENT
            assert [len(event.shown) for event in events if isinstance(event, DealEnded)] == [1]


@pytest.mark.parametrize("set_game", [set_games.MUGGINS_AS_DEALER, set_games.MUGGINS_AS_PONE])
def test_no_claim_or_call_can_end_a_muggins_game_and_each_penalty_can_arise(set_game):
    seen = set()
    for end, events in lines(set_game):
        assert not end.result
        seen |= scores(events)
    assert (CLIENT, ScoreReason.MUGGINS) in seen
    assert {ScoreReason.OVERCLAIM, ScoreReason.OVERCALL} <= {reason for _, reason in seen}
