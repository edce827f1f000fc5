"""The rules for thousands of games at once, in arrays, with automatic counting.

Each array has a row for each game. A method takes the numbers of the games that it is to change.
"""

from collections.abc import Callable

import numpy as np

from pegboard.bots.expert.arrays import Ints
from pegboard.bots.expert.cards import THROWN, count_show, rank_of
from pegboard.bots.expert.piles import EMPTY
from pegboard.bots.expert.tables import shipped
from pegboard.engine import Rank

HELD, LAID_AWAY, PLAYED = range(3)
NOBODY = GO = -1
"""For a winner, and for a turn's card."""

Shuffle = Callable[[Ints], Ints]
"""For each of those games: pone's six cards, the dealer's six and the starter."""

_VALUES = np.minimum(rank_of(np.arange(52)), 10)
_TURNS = 10


class Games:
    def __init__(self, count: int, target: int, shuffle: Shuffle) -> None:
        def zeros(*shape: int) -> Ints:
            return np.zeros((count, *shape), np.intp)

        self.target = target
        self.scores, self.back_pegs = zeros(2), zeros(2)
        self.winner, self.dealer, self.to_move, self.deal_number = (
            zeros(),
            zeros(),
            zeros(),
            zeros(),
        )
        self.cards = zeros(2, 6)
        """By seat, sorted."""
        self.places = zeros(2, 6)
        """Whether each of those is `HELD`, `LAID_AWAY` or `PLAYED`."""
        self.cards_held, self.starter, self.count = zeros(2), zeros(), zeros()
        self.is_in_play = np.zeros(count, bool)
        self.turn_cards, self.turn_seats, self.turn_count = zeros(_TURNS), zeros(_TURNS), zeros()
        self.pile = zeros(7)
        """The ranks in this count, latest first, and then zeros."""
        self._pile_number = zeros()
        self._go_said = np.zeros(count, bool)
        self._shuffle, self._tables = shuffle, shipped()

    def start(self, games: Ints, dealers: Ints) -> None:
        self.scores[games] = self.back_pegs[games] = self.deal_number[games] = 0
        self.winner[games], self.dealer[games] = NOBODY, dealers
        self._deal(games)

    def playable(self, games: Ints, seats: Ints) -> np.ndarray:
        """By the place in that seat's hand."""
        fits = _VALUES[self.cards[games, seats]] <= 31 - self.count[games, None]
        return np.asarray(fits & (self.places[games, seats] == HELD))

    def discard(self, games: Ints, choices: Ints) -> None:
        """Each is one of the fifteen. Pone lays away first."""
        seats = self.to_move[games]
        self.places[games[:, None], seats[:, None], THROWN[choices]] = LAID_AWAY
        self.cards_held[games, seats], self.to_move[games] = 4, 1 - seats
        ready = games[seats == self.dealer[games]]
        self.is_in_play[ready] = True
        self._peg(ready, self.dealer[ready], 2 * (rank_of(self.starter[ready]) == Rank.JACK))

    def play(self, games: Ints, places: Ints) -> None:
        """Each is the place of a playable card."""
        seats, piles = self.to_move[games], self._tables.habits.piles
        cards = self.cards[games, seats, places]
        ranks, before = rank_of(cards), self._pile_number[games]
        self.places[games, seats, places] = PLAYED
        self.cards_held[games, seats] -= 1
        self.count[games] += _VALUES[cards]
        self.pile[games] = np.column_stack([ranks, self.pile[games, :-1]])
        self._pile_number[games] = piles.after[before, ranks]
        self._add_turn(games, seats, cards)
        is_last_card = ~self.cards_held[games].any(axis=1) & (self.count[games] < 31)
        self._peg(games, seats, piles.points[before, ranks] + is_last_card)

        can_answer = self.playable(games, 1 - seats).any(axis=1)
        self.to_move[games] = seats ^ can_answer
        self._play_on_alone(games[~can_answer], seats[~can_answer])

    def _play_on_alone(self, games: Ints, seats: Ints) -> None:
        """The opponent cannot play."""
        has_cards, is_short = self.cards_held[games, 1 - seats] > 0, self.count[games] < 31
        says_go = has_cards & is_short & ~self._go_said[games]
        self._go_said[games[says_go]] = True
        self._add_turn(games[says_go], 1 - seats[says_go], GO)

        ends = ~self.playable(games, seats).any(axis=1)
        games, seats = games[ends], seats[ends]
        is_over = ~self.cards_held[games].any(axis=1)
        self._peg(games, seats, is_short[ends] & ~is_over)
        self._start_count(games)
        self.to_move[games] = seats ^ has_cards[ends]
        self._show(games[is_over])

    def _show(self, games: Ints) -> None:
        dealers, starters, table = self.dealer[games], self.starter[games], self._tables.rank_points
        cards, places = self.cards[games], self.places[games]
        hands = count_show(table, cards[places == PLAYED].reshape(-1, 2, 4), starters[:, None])
        crib = count_show(table, cards[places == LAID_AWAY].reshape(-1, 4), starters, is_crib=True)
        for seats in (1 - dealers, dealers):
            self._peg(games, seats, hands[np.arange(len(games)), seats])
        self._peg(games, dealers, crib)
        self.dealer[games] = 1 - dealers
        self._deal(games[self.winner[games] == NOBODY])

    def _deal(self, games: Ints) -> None:
        deck, dealers = self._shuffle(games), self.dealer[games]
        self.cards[games, 1 - dealers] = np.sort(deck[:, :6])
        self.cards[games, dealers] = np.sort(deck[:, 6:12])
        self.starter[games], self.to_move[games] = deck[:, 12], 1 - dealers
        self.places[games], self.cards_held[games] = HELD, 6
        self.is_in_play[games], self.turn_count[games] = False, 0
        self.deal_number[games] += 1
        self._start_count(games)

    def _start_count(self, games: Ints) -> None:
        self.count[games] = self.pile[games] = 0
        self._pile_number[games], self._go_said[games] = EMPTY, False

    def _add_turn(self, games: Ints, seats: Ints, cards: Ints | int) -> None:
        turns = self.turn_count[games]
        self.turn_cards[games, turns], self.turn_seats[games, turns] = cards, seats
        self.turn_count[games] = turns + 1

    def _peg(self, games: Ints, seats: Ints, points: np.ndarray) -> None:
        """Nothing is pegged in a game that has been won."""
        pegs = np.flatnonzero((points > 0) & (self.winner[games] == NOBODY))
        games, seats = games[pegs], seats[pegs]
        self.back_pegs[games, seats] = before = self.scores[games, seats]
        self.scores[games, seats] = after = np.minimum(before + points[pegs], self.target)
        self.winner[games] = np.where(after == self.target, seats, NOBODY)
