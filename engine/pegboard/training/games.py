"""The rules for thousands of games at once, in arrays, with automatic counting.

A method takes the numbers of the games that it is to change. What each seat has is stored by
player: a player's number is twice the game's, plus the seat, so `player ^ 1` is the opponent.
A set of cards is one integer, with a bit for each card's place in the sorted deck.
"""

import numpy as np
from numpy.typing import NDArray

from pegboard.bots.expert.arrays import Ints
from pegboard.bots.expert.cards import THROWN, count_show, rank_of
from pegboard.bots.expert.holdings import MOVES
from pegboard.bots.expert.piles import EMPTY
from pegboard.bots.expert.tables import shipped
from pegboard.engine import DECK, Rank
from pegboard.engine.legality import THIRTY_ONE
from pegboard.training.actions import DISCARDS, PLAYS

NOBODY = -1
GO, NO_TURN = 52, 53
"""In place of a turn's card."""
MOST_TURNS = 10

_RANKS = rank_of(np.arange(52))
_VALUES = np.minimum(_RANKS, 10)
_FITTING = np.array(
    [
        sum(1 << card.index for card in DECK if count + card.value <= THIRTY_ONE)
        for count in range(THIRTY_ONE + 1)
    ]
)
"""By count: the set of cards that can be played on it."""


class Games:
    def __init__(self, count: int, target: int) -> None:
        self.target = target
        self.scores, self.back_pegs = np.zeros((2, 2 * count), np.intp)
        self.held, self.discards, self.played = np.zeros((3, 2 * count), np.intp)
        """By player, as sets."""
        self.winner, self.dealer, self.to_move = np.zeros((3, count), np.intp)
        """Seats."""
        self.deal_number, self.starter, self.count = np.zeros((3, count), np.intp)
        self.is_in_play = np.zeros(count, bool)
        self.turns = np.zeros((MOST_TURNS, count), np.uint8)
        """Each is twice the card, plus the seat."""
        self.pile = np.zeros(count, np.intp)
        """The ranks in this count, in four bits each, with the latest lowest."""
        self._turn_count, self._pile_number = np.zeros((2, count), np.intp)
        self._go_said = np.zeros(count, bool)
        self._tables = shipped()

    def start(self, games: Ints, dealers: Ints) -> None:
        """They then need a `deal`."""
        for players in (2 * games, 2 * games + 1):
            self.scores[players] = self.back_pegs[players] = 0
        self.winner[games], self.dealer[games], self.deal_number[games] = NOBODY, dealers, 0

    def deal(self, games: Ints, decks: Ints) -> None:
        """Each deck begins with pone's six cards, the dealer's six and the starter."""
        dealers, cards = 2 * games + self.dealer[games], decks[:, :13].T.copy()
        for players, six in ((dealers ^ 1, cards[:6]), (dealers, cards[6:12])):
            self.held[players] = (1 << six).sum(axis=0)
            self.discards[players] = self.played[players] = 0
        self.starter[games], self.to_move[games] = cards[12], 1 - self.dealer[games]
        self.is_in_play[games], self._turn_count[games] = False, 0
        self.turns[:, games] = 2 * NO_TURN
        self.deal_number[games] += 1
        self._start_count(games)

    def movers(self, games: Ints) -> Ints:
        """The player to move in each."""
        return 2 * games + self.to_move[games]

    def playable(self, games: Ints) -> Ints:
        """The set of cards that the player to move may play."""
        cards: Ints = self.held[self.movers(games)] & _FITTING[self.count[games]]
        return cards * self.is_in_play[games]

    def is_legal(self, games: Ints, actions: Ints) -> NDArray[np.bool_]:
        is_card = (actions >= PLAYS.start) & (actions < PLAYS.stop)
        is_playable = is_card & (self.playable(games) >> (actions * is_card) & 1 == 1)
        is_discard = (actions >= DISCARDS.start) & (actions < DISCARDS.stop)
        return np.asarray(is_playable | is_discard & ~self.is_in_play[games])

    def move(self, games: Ints, actions: Ints) -> Ints:
        """Each action must be legal. Returns the games that have had their show, and go on."""
        is_play = actions < PLAYS.stop
        discards, plays = np.flatnonzero(~is_play), np.flatnonzero(is_play)
        self._discard(games[discards], actions[discards] - DISCARDS.start)
        played_out = self._play(games[plays], actions[plays])
        self._show(played_out)
        return played_out[self.winner[played_out] == NOBODY]

    def _discard(self, games: Ints, choices: Ints) -> None:
        """Pone lays away first."""
        players, seats = self.movers(games), self.to_move[games]
        places = THROWN.T.take(choices, axis=1) * len(games) + np.arange(len(games))
        first, second = _one_by_one(self.held[players], 6).take(places)
        self.discards[players] = first | second
        self.held[players] ^= first | second
        self.to_move[games] = 1 - seats
        ready = games[seats == self.dealer[games]]
        self.is_in_play[ready] = True
        self._peg(2 * ready + self.dealer[ready], 2 * (_RANKS[self.starter[ready]] == Rank.JACK))

    def _play(self, games: Ints, cards: Ints) -> Ints:
        """Returns the games whose play is over."""
        players, ranks, piles = self.movers(games), _RANKS[cards], self._tables.habits.piles
        self.held[players] = own = self.held[players] ^ 1 << cards
        self.played[players] |= 1 << cards
        self.count[games] = count = self.count[games] + _VALUES[cards]
        self.pile[games] = self.pile[games] << 4 | ranks
        cells = self._pile_number[games] * MOVES + ranks
        self._pile_number[games] = piles.after.take(cells)
        self._add_turn(players, cards)
        opponents = self.held[players ^ 1]
        is_last_card = (own | opponents == 0) & (count < THIRTY_ONE)
        self._peg(players, piles.points.take(cells) + is_last_card)

        can_answer = opponents & _FITTING[count] != 0
        self.to_move[games] = players & 1 ^ can_answer
        self._play_on_alone(players[np.flatnonzero(~can_answer)])
        return games[own | opponents == 0]

    def _play_on_alone(self, players: Ints) -> None:
        """Their opponents cannot play."""
        games = players >> 1
        own, count = self.held[players], self.count[games]
        opponent_has_cards, is_short = self.held[players ^ 1] != 0, count < THIRTY_ONE
        hear_go = players[opponent_has_cards & is_short & ~self._go_said[games]]
        self._go_said[hear_go >> 1] = True
        self._add_turn(hear_go ^ 1, GO)

        ends, is_over = own & _FITTING[count] == 0, (own == 0) & ~opponent_has_cards
        self._peg(players, ends & is_short & ~is_over)
        self._start_count(games[ends])
        self.to_move[games] ^= ends & opponent_has_cards

    def _show(self, games: Ints) -> None:
        dealers = 2 * games + self.dealer[games]
        pones, starters, table = dealers ^ 1, self.starter[games], self._tables.rank_points
        crib = self.discards[pones] | self.discards[dealers]
        sets = _one_by_one(np.array([self.played[pones], self.played[dealers], crib]), 4)
        shown = np.bitwise_count(sets - 1).astype(np.intp).transpose(1, 2, 0)
        by_pone, by_dealer = count_show(table, shown[:2], starters)
        self._peg(pones, by_pone)
        self._peg(dealers, by_dealer)
        self._peg(dealers, count_show(table, shown[2], starters, is_crib=True))
        self.dealer[games] ^= 1

    def _start_count(self, games: Ints) -> None:
        self.count[games] = self.pile[games] = 0
        self._pile_number[games], self._go_said[games] = EMPTY, False

    def _add_turn(self, players: Ints, cards: Ints | int) -> None:
        games = players >> 1
        numbers = self._turn_count[games]
        self.turns[numbers, games] = 2 * cards + (players & 1)
        self._turn_count[games] = numbers + 1

    def _peg(self, players: Ints, points: np.ndarray) -> None:
        """Nothing is pegged in a game that has been won."""
        pegs = (points > 0).nonzero()[0]
        pegs = pegs[self.winner[players[pegs] >> 1] == NOBODY]
        players = players[pegs]
        self.back_pegs[players] = before = self.scores[players]
        self.scores[players] = after = np.minimum(before + points[pegs], self.target)
        winners = players[after == self.target]
        self.winner[winners >> 1] = winners & 1


def _one_by_one(sets: Ints, size: int) -> Ints:
    """Each set's cards from the lowest, as sets of one card, along a new first axis."""
    cards = np.empty((size, *sets.shape), np.intp)
    for place in range(size):
        cards[place] = lowest = sets & -sets
        sets = sets ^ lowest
    return cards
