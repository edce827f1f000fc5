"""Thousands of games at once, with the observations, masks and actions of `CribbageEnv`."""

from math import ceil
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pegboard.bots.expert.arrays import Ints
from pegboard.bots.expert.cards import shuffled
from pegboard.engine import DECK, Cards, Counting, IllegalMove, Pegs, Phase, Rule, Rules, Turn, View
from pegboard.engine.legality import playable
from pegboard.engine.seats import SEATS, by_seat
from pegboard.training.batched_observations import action_masks, observe_games
from pegboard.training.games import BITS_IN_A_RANK, BITS_IN_A_TURN, GO, MOVER, Games
from pegboard.training.observations import Observation


class BatchedEnv:
    """Each step makes one move in every game. A game that ends is replaced at once by a new one."""

    def __init__(
        self,
        count: int,
        rules: Rules = Rules(),  # noqa: B008  # frozen, so safe to share
        *,
        reward: Literal["win", "points"] = "win",
        seed: int | None = None,
    ) -> None:
        if rules.counting is not Counting.AUTOMATIC:
            raise ValueError("The batched games count automatically. Use CribbageEnv for claims.")
        if reward not in ("win", "points"):
            raise ValueError(f'The reward is "win" or "points", not {reward!r}.')
        if count < 1:
            raise ValueError(f"Play at least one game, not {count}.")
        self._rules, self._reward, self._all = rules, reward, np.arange(count)
        self._games = Games(count, rules.target)
        self.reset(seed)

    def reset(self, seed: int | None = None) -> None:
        self._random = np.random.default_rng(seed)
        self._start(self._games, self._all)
        self._games.deal(self._all, self._shuffle(self._all))

    @property
    def to_move(self) -> Ints:
        """The seat, 0 or 1, in each game."""
        return self._games.seat.astype(np.intp)

    def action_mask(self, games: ArrayLike | None = None) -> NDArray[np.int8]:
        return action_masks(self._chosen(games)[1])

    def observe(self, games: ArrayLike | None = None) -> Observation:
        """For the seat to move, with a row for each game, or for each of `games`."""
        return observe_games(self._chosen(games)[1])

    def step(
        self, actions: ArrayLike, games: ArrayLike | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Each game's rewards by seat, and whether it ended.

        Raises `IllegalMove` for a masked action, and then no game has changed.
        """
        (numbers, state), given = self._chosen(games), np.asarray(actions)
        if given.shape != numbers.shape or given.dtype.kind not in "iu":
            raise ValueError(f"Give {len(numbers)} whole numbers, one for each game.")
        chosen = given.astype(np.intp, copy=False)
        if not (is_legal := state.is_legal(chosen)).all():
            first = is_legal.argmin()
            sentence = f"Action {given[first]} is masked in game {numbers[first]}."
            raise IllegalMove(Rule.WRONG_ACTION, sentence)

        before = state.first_seats_lead()
        is_played_out = state.move(chosen)
        lead, ended = state.first_seats_lead(), state.is_won()
        rewards = np.empty((len(numbers), 2), np.float32)
        gain = lead - before if self._reward == "points" else np.sign(lead) * ended
        rewards[:, 0], rewards[:, 1] = gain, -gain

        self._start(state, np.flatnonzero(ended))
        to_deal = np.flatnonzero(is_played_out | ended)
        state.deal(to_deal, self._shuffle(numbers[to_deal]))
        if state is not self._games:
            self._games.put(numbers, state)
        return rewards, ended

    def view(self, game: int) -> View:
        """What the seat to move may know, as a `Bot` gets it."""
        state = self._games
        seat, is_in_play, count = (
            SEATS[state.seat[game]],
            state.is_in_play[game],
            int(state.count[game]),
        )
        dealer = seat if state.is_dealer[game] else seat.other
        turns = _turns(int(state.turns[game]), int(state.suits[game]))
        laid = [turn.card for turn in turns if turn.card]
        in_pile = ceil(int(state.pile[game]).bit_length() / BITS_IN_A_RANK)
        pegs = map(Pegs, state.scores[:, game].tolist(), state.back_pegs[:, game].tolist())
        own, opponents = state.held[:, game].tolist()
        hand = _cards_in(own)
        return View(
            rules=self._rules,
            game_number=1,
            deal_number=int(state.deal_number[game]),
            dealer=dealer,
            phase=Phase.PLAY if is_in_play else Phase.DISCARD,
            to_move=(seat,) if is_in_play or seat is dealer else (seat, dealer),
            pegs=by_seat(seat, *pegs),
            cards_held=by_seat(seat, len(hand), opponents.bit_count()),
            starter=DECK[state.starter[game]] if is_in_play else None,
            turns=turns,
            pile=tuple(laid[len(laid) - in_pile :]),
            count=count,
            shown=(),
            viewer=seat,
            hand=hand,
            discards=_cards_in(int(state.discards[MOVER, game])),
            playable=playable(hand, count) if is_in_play else (),
        )

    def _chosen(self, games: ArrayLike | None) -> tuple[Ints, Games]:
        if games is None:
            return self._all, self._games
        numbers: Ints = self._all[np.asarray(games)]
        if numbers.ndim != 1 or np.bincount(numbers, minlength=1).max() > 1:
            raise ValueError("Give the games as a list of numbers, with each number once.")
        return numbers, self._games.take(numbers)

    def _start(self, state: Games, games: Ints) -> None:
        state.start(games, dealers=(self._random.random(len(games)) < 0.5).astype(np.intp))

    def _shuffle(self, games: Ints) -> Ints:
        return shuffled(self._random, len(games))


def _turns(bits: int, suits: int) -> tuple[Turn, ...]:
    """From the two numbers in which `Games` keeps them."""
    turns = []
    for start in reversed(range(0, bits.bit_length(), BITS_IN_A_TURN)):
        rank, seat = divmod((bits >> start) % 2**BITS_IN_A_TURN, 2)
        if rank == GO:
            turns.append(Turn(SEATS[seat], None))
        else:
            suits, suit = divmod(suits, 4)
            turns.append(Turn(SEATS[seat], DECK[4 * (rank - 1) + suit]))
    return tuple(turns[::-1])


def _cards_in(bits: int) -> Cards:
    cards = []
    while bits:
        cards.append(DECK[(bits & -bits).bit_length() - 1])
        bits &= bits - 1
    return tuple(cards)
