"""The same cards and moves in OpenSpiel's cribbage, which may differ only where it breaks a rule.

Run with `-s` to see how often each difference arose.
"""

from collections import Counter
from random import Random

import pytest

from pegboard.engine import DECK, Discard, Game, Pegs, Phase, PlayCard, Rules, Seat, Shuffle
from pegboard.engine import events as ev

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

GAMES = 10_000
PASS = 2756
NUMBER = {card: 13 * card.suit + card.rank - 1 for card in DECK}

CRIB_FLUSH = "cribs paid for a flush of four"
WON_BY_FLUSH = "games ended early by such a flush"
COUNTED_ON = "games counted on after the win"
BOTH_OUT = "games in which the loser reached 121 too"


def action_for(move):
    if isinstance(move, PlayCard):
        return NUMBER[move.card]
    low, high = (NUMBER[card] for card in sorted(move.cards))
    return 52 + 52 * low + high


def scores_in(events):
    """Each score as (seat, points, whether the rules allow it), with OpenSpiel's crib flush."""
    flush = None
    for event in events:
        if isinstance(event, ev.Scored):
            parts = [combination.points for combination in event.combinations] or [event.points]
            yield from [(event.seat, points, True) for points in parts]
        elif isinstance(event, ev.HandCounted) and event.is_crib:
            suits = {card.suit for card in event.cards}
            if len(suits) == 1 and event.starter.suit not in suits:
                flush = event.seat, 4, False
    if flush:
        yield flush


class BothTables:
    """One game in each. A third, whose pegs keep going back, says what any later card is worth."""

    def __init__(self, state, random):
        self.state, self.random = state, random
        self.game, _ = Game.start(Rules(), Shuffle(random.randbytes(32)), dealer=Seat.FIRST)
        self.endless = self.game
        self.theirs = [0, 0]
        """What OpenSpiel's scores should be, given its known faults."""
        self.lawful = [0, 0]
        """The same without those faults."""
        self.differences = Counter()

    def play(self):
        while not self.state.is_terminal():
            if self.state.is_chance_node():
                for card in self.endless.deal.dealt[0] + self.endless.deal.dealt[1]:
                    self.state.apply_action_with_legality_check(NUMBER[card])
            self.compare_scores(self.move())
        self.compare_endings()
        return self.differences

    def move(self):
        state, before = self.state, self.endless._replace(pegs=(Pegs(), Pegs()))
        seat = Seat(state.current_player())
        moves = before.legal_moves(seat)
        assert sorted(map(action_for, moves)) == sorted(state.legal_actions())
        move = self.random.choice(moves)

        self.endless, events = before.move(seat, move)
        if not self.game.result:
            self.game, _ = self.game.move(seat, move)
        state.apply_action(action_for(move))
        if isinstance(move, Discard) and self.endless.phase is Phase.PLAY:
            state.apply_action_with_legality_check(NUMBER[before.deal.starter])
        while state.legal_actions() == [PASS]:
            state.apply_action(PASS)
        return events

    def compare_scores(self, events):
        for seat, points, is_lawful in scores_in(events):
            if self.state.is_terminal() and self.theirs == self.state.returns():
                break
            self.theirs[seat] += points
            if not is_lawful:
                self.differences[CRIB_FLUSH] += 1
            elif max(self.lawful) >= 121:
                self.differences[COUNTED_ON] = 1
            else:
                self.lawful[seat] += points
        assert self.theirs == self.state.returns()

    def compare_endings(self):
        if max(self.lawful) < 121:
            assert self.differences[CRIB_FLUSH] and max(self.theirs) >= 121
            self.differences[WON_BY_FLUSH] += 1
            return
        assert self.game.scores == tuple(min(points, 121) for points in self.lawful)
        winner = self.game.result.winner
        self.differences[BOTH_OUT] += self.theirs[winner.other] >= 121


def test_open_spiel_differs_only_by_its_crib_flush_and_by_counting_on_after_a_win():
    import pyspiel  # only the slow tests have it

    cribbage = pyspiel.load_game("cribbage", {"winner_bonus_reward": 0.0})
    differences = Counter()
    for seed in range(GAMES):
        differences += BothTables(cribbage.new_initial_state(), Random(seed)).play()
    for kind, times in differences.most_common():
        print(f"{times:>6,} {kind}")
    assert differences[CRIB_FLUSH] and differences[COUNTED_ON], "else the games met neither fault"
