"""The rules for thousands of games at once, in arrays, with automatic counting.

The last axis of each array is the game. An array with two rows goes by side: first the player to
move, then the opponent. A set of cards is one integer, with a bit for each card of the sorted deck.

A move is worked out for every game alike, because picking out games costs more than arithmetic.
So a card that is laid away goes through the play too, as no card at all.
"""

from __future__ import annotations

from copy import copy

import numpy as np
from numpy.typing import NDArray

from pegboard.bots.expert.arrays import Ints
from pegboard.bots.expert.cards import THROWN, count_show, rank_of
from pegboard.bots.expert.holdings import MOVES
from pegboard.bots.expert.tables import shipped
from pegboard.engine import DECK, Rank
from pegboard.engine.legality import THIRTY_ONE
from pegboard.training.actions import DISCARDS, PLAYS

Flags = NDArray[np.bool_]

MOVER, OPPONENT = 0, 1
GO = Rank.KING + 1
"""In place of a turn's rank."""
BITS_IN_A_RANK, BITS_IN_A_TURN = 4, 5

# By action.
_CARDS = np.array([1 << card.index for card in DECK] + [0] * len(DISCARDS))
_RANKS = np.array([card.rank for card in DECK] + [0] * len(DISCARDS))
_VALUES = np.minimum(_RANKS, 10)

_FITTING = np.array([_CARDS[count + _VALUES <= THIRTY_ONE].sum() for count in range(32)])
"""By count: the set of cards that can be played on it."""
_IS_CRIB = np.array([[False], [False], [True]])


class Games:
    def __init__(self, count: int, target: int) -> None:
        self.target = target
        self.scores, self.back_pegs = np.zeros((2, 2, count), np.int16)
        self.held, self.discards, self.played = np.zeros((3, 2, count), np.intp)
        self.seat = np.zeros(count, np.int8)
        """The mover's."""
        self.is_dealer, self.is_in_play, self._go_said = np.zeros((3, count), bool)
        self.deal_number, self.starter, self.count = np.zeros((3, count), np.intp)
        self.pile = np.zeros(count, np.intp)
        """The ranks in this count, with the latest in the lowest bits."""
        self.turns = np.zeros(count, np.intp)
        """Each turn's rank times two, plus its seat, with the first in the lowest bits."""
        self.suits = np.zeros(count, np.intp)
        """Of the cards that were played, in two bits each, with the latest lowest."""
        self._turn_bits = np.zeros(count, np.intp)
        """How many bits of `turns` are in use."""
        self._pile_number = np.zeros(count, np.intp)
        """In the tables of `Piles`, where the empty pile is 0."""
        self._has_heels = np.zeros(count, bool)

    def take(self, games: Ints) -> Games:
        """A copy with only those games."""
        part = copy(self)
        vars(part).update({name: array.take(games, -1) for name, array in self._arrays().items()})
        return part

    def put(self, games: Ints, part: Games) -> None:
        for name, array in self._arrays().items():
            array[..., games] = getattr(part, name)

    def start(self, games: Ints, dealers: Ints) -> None:
        """They then need a `deal`."""
        zeroed = *self.scores, *self.back_pegs, self.deal_number, self._go_said
        for array in (*zeroed, self.count, self.pile, self._pile_number):
            array[games] = 0
        self.seat[games] = 1 - dealers

    def deal(self, games: Ints, decks: Ints) -> None:
        """The mover is pone. Each deck begins with pone's six, the dealer's and the starter."""
        cards = decks[:, :13].T.copy()
        for side, six in enumerate((1 << cards[:12]).reshape(2, 6, -1).sum(axis=1)):
            self.held[side][games] = six
            self.discards[side][games] = self.played[side][games] = 0
        self.starter[games] = cards[12]
        self._has_heels[games] = rank_of(cards[12]) == Rank.JACK.value
        self.is_dealer[games] = self.is_in_play[games] = False
        self.turns[games] = self.suits[games] = self._turn_bits[games] = 0
        self.deal_number[games] += 1

    def is_won(self) -> Flags:
        return np.asarray(np.maximum(*self.scores) == self.target)

    def first_seats_lead(self) -> NDArray[np.int16]:
        return np.asarray((self.scores[MOVER] - self.scores[OPPONENT]) * (1 - 2 * self.seat))

    def playable(self) -> Ints:
        return np.asarray((self.held[MOVER] & _FITTING.take(self.count)) * self.is_in_play)

    def is_legal(self, actions: Ints) -> Flags:
        cards = _CARDS.take(actions, mode="clip")
        is_card = (actions >= PLAYS.start) & ((self.playable() & cards) != 0)
        is_discard = (actions >= DISCARDS.start) & (actions < DISCARDS.stop) & ~self.is_in_play
        return np.asarray(is_card | is_discard)

    def move(self, actions: Ints) -> Flags:
        """Each action must be legal. Returns which games have had their show, and need a `deal`."""
        laying_away = np.flatnonzero(~self.is_in_play)
        self._discard(laying_away, actions[laying_away] - DISCARDS.start)
        turns_starter = ~self.is_in_play & self.is_dealer  # pone lays away first
        points = self._play(actions)
        self.is_in_play |= turns_starter

        own, opponents = self.held
        fitting, is_short = _FITTING.take(self.count), self.count < THIRTY_ONE
        can_answer, opponent_has_cards = (opponents & fitting) != 0, opponents != 0
        is_played_out = (own == 0) & ~opponent_has_cards
        count_ends = ~can_answer & ((own & fitting) == 0)
        for_heels = np.int8(2) * (turns_starter & self._has_heels)
        self._peg(MOVER, points + for_heels + (is_played_out & is_short))
        self._say_go(~can_answer & opponent_has_cards & is_short & ~self._go_said)
        self._peg(MOVER, count_ends & is_short & ~is_played_out)
        self._end_count(count_ends)

        # After the last card the turn goes to the dealer, who is pone in the next deal.
        leads_next = (count_ends & opponent_has_cards) | (is_played_out & ~self.is_dealer)
        self._change_sides(can_answer | leads_next)
        self._show(np.flatnonzero(is_played_out))
        return np.asarray(is_played_out)

    def _discard(self, games: Ints, choices: Ints) -> None:
        six, places = self.held[MOVER][games], THROWN.T.take(choices, axis=1)
        first, second = _one_by_one(six, 6).take(places * len(games) + np.arange(len(games)))
        self.discards[MOVER][games] = thrown = first | second
        self.held[MOVER][games] = six ^ thrown

    def _play(self, actions: Ints) -> np.ndarray:
        """Returns the points for pairs, runs, 15 and 31."""
        cards, ranks, piles = _CARDS.take(actions), _RANKS.take(actions), shipped().habits.piles
        self.held[MOVER] ^= cards
        self.played[MOVER] |= cards
        self.count += _VALUES.take(actions)
        self.pile = (self.pile << BITS_IN_A_RANK) | ranks
        self.suits = (self.suits << 2) | (actions & 3)
        self._add_turn(self.is_in_play, ranks.astype(np.int8), self.seat)
        cells = self._pile_number * MOVES + ranks
        self._pile_number[:] = piles.after.take(cells)
        return np.asarray(piles.points.take(cells))

    def _say_go(self, says_go: Flags) -> None:
        self._go_said |= says_go
        self._add_turn(says_go, GO, 1 - self.seat)

    def _add_turn(self, where: Flags, ranks: NDArray[np.int8] | int, seats: np.ndarray) -> None:
        self.turns |= ((2 * ranks + seats) * where).astype(np.intp) << self._turn_bits
        self._turn_bits += np.int8(BITS_IN_A_TURN) * where

    def _end_count(self, where: Flags) -> None:
        self._go_said &= ~where
        goes_on = (~where).astype(np.intp)
        for array in (self.count, self.pile, self._pile_number):
            array *= goes_on

    def _change_sides(self, where: Flags) -> None:
        for pairs in ((self.scores, self.back_pegs), (self.held, self.discards, self.played)):
            changes = where.astype(pairs[0].dtype)
            for pair in pairs:
                pair ^= (pair[MOVER] ^ pair[OPPONENT]) * changes
        self.seat ^= where
        self.is_dealer ^= where

    def _show(self, games: Ints) -> None:
        """The mover is the dealer."""
        crib = self.discards[MOVER][games] | self.discards[OPPONENT][games]
        sets = np.array([self.played[OPPONENT][games], self.played[MOVER][games], crib])
        cards = np.bitwise_count(_one_by_one(sets, 4) - 1).astype(np.intp).transpose(1, 2, 0)
        counts = count_show(shipped().rank_points, cards, self.starter[games], is_crib=_IS_CRIB)
        points = np.zeros(len(self.seat), np.int16)
        for side, counted in zip((OPPONENT, MOVER, MOVER), counts, strict=True):
            points[games] = counted
            self._peg(side, points)

    def _peg(self, side: int, points: np.ndarray) -> None:
        """Nothing is pegged in a game that has been won."""
        front, back = self.scores[side], self.back_pegs[side]
        points = np.minimum(points * ~self.is_won(), self.target - front)
        back += (front - back) * (points > 0)
        front += points

    def _arrays(self) -> dict[str, np.ndarray]:
        return {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}


def _one_by_one(sets: Ints, size: int) -> Ints:
    """Each set's cards from the lowest, as sets of one card, along a new first axis."""
    rest = [sets]
    for _ in range(size):
        rest.append(rest[-1] & (rest[-1] - 1))
    stacked = np.array(rest)
    return stacked[:-1] ^ stacked[1:]
