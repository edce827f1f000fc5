"""Thousands of games at once, with the observations, masks and actions of `CribbageEnv`."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pegboard.bots.expert.arrays import Ints
from pegboard.bots.expert.cards import shuffled
from pegboard.engine import DECK, Cards, Counting, IllegalMove, Pegs, Phase, Rule, Rules, Turn, View
from pegboard.engine.seats import SEATS
from pegboard.training.batched_observations import action_masks, observe_games
from pegboard.training.games import GO, NO_TURN, NOBODY, Games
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
        self._start(self._all)
        self._deal(self._all)

    @property
    def to_move(self) -> Ints:
        """The seat, 0 or 1, in each game."""
        return self._games.to_move.copy()

    def action_mask(self, games: ArrayLike | None = None) -> NDArray[np.int8]:
        return action_masks(self._games, self._chosen(games))

    def observe(self, games: ArrayLike | None = None) -> Observation:
        """For the seat to move, with a row for each game, or for each of `games`."""
        return observe_games(self._games, self._chosen(games))

    def step(
        self, actions: ArrayLike, games: ArrayLike | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Each game's rewards by seat, and whether it ended.

        Raises `IllegalMove` for a masked action, and then no game has changed.
        """
        state, numbers, given = self._games, self._chosen(games), np.asarray(actions)
        if given.shape != numbers.shape or given.dtype.kind not in "iu":
            raise ValueError(f"Give {len(numbers)} whole numbers, one for each game.")
        chosen = given.astype(np.intp, copy=False)
        if not (is_legal := state.is_legal(numbers, chosen)).all():
            first = is_legal.argmin()
            sentence = f"Action {given[first]} is masked in game {numbers[first]}."
            raise IllegalMove(Rule.WRONG_ACTION, sentence)

        lead = self._lead(numbers)
        go_on = state.move(numbers, chosen)
        winners = state.winner[numbers]
        ended = winners != NOBODY
        gain = self._lead(numbers) - lead if self._reward == "points" else ended * (1 - 2 * winners)
        self._start(new := numbers[ended])
        self._deal(np.concatenate([go_on, new]))
        return np.column_stack([gain, -gain]).astype(np.float32), ended

    def view(self, game: int) -> View:
        """What the seat to move may know, as a `Bot` gets it."""
        state, game = self._games, range(len(self._all))[game]
        seat, dealer = SEATS[state.to_move[game]], SEATS[state.dealer[game]]
        both, is_in_play = slice(2 * game, 2 * game + 2), state.is_in_play[game]
        turns = [
            Turn(SEATS[by], None if card == GO else DECK[card])
            for card, by in [divmod(turn, 2) for turn in state.turns[:, game].tolist()]
            if card != NO_TURN
        ]
        laid, count = [turn.card for turn in turns if turn.card], int(state.count[game])
        in_pile = (int(state.pile[game]).bit_length() + 3) // 4
        first, second = map(Pegs, state.scores[both].tolist(), state.back_pegs[both].tolist())
        held = state.held[both].tolist()
        hand = _cards_in(held[seat])
        return View(
            rules=self._rules,
            game_number=1,
            deal_number=int(state.deal_number[game]),
            dealer=dealer,
            phase=Phase.PLAY if is_in_play else Phase.DISCARD,
            to_move=(seat,) if is_in_play or seat is dealer else (seat, dealer),
            pegs=(first, second),
            cards_held=(held[0].bit_count(), held[1].bit_count()),
            starter=DECK[state.starter[game]] if is_in_play else None,
            turns=tuple(turns),
            pile=tuple(laid[len(laid) - in_pile :]),
            count=count,
            shown=(),
            viewer=seat,
            hand=hand,
            discards=_cards_in(int(state.discards[2 * game + seat])),
            playable=tuple([card for card in hand if is_in_play and count + card.value <= 31]),
        )

    def _chosen(self, games: ArrayLike | None) -> Ints:
        if games is None:
            return self._all
        numbers: Ints = self._all[np.asarray(games)]
        if numbers.ndim != 1 or np.bincount(numbers, minlength=1).max() > 1:
            raise ValueError("Give the games as a list of numbers, with each number once.")
        return numbers

    def _lead(self, games: Ints) -> Ints:
        return self._games.scores[2 * games] - self._games.scores[2 * games + 1]

    def _start(self, games: Ints) -> None:
        self._games.start(games, self._random.integers(2, size=len(games)))

    def _deal(self, games: Ints) -> None:
        self._games.deal(games, self._shuffle(games))

    def _shuffle(self, games: Ints) -> Ints:
        return shuffled(self._random, len(games))


def _cards_in(bits: int) -> Cards:
    cards = []
    while bits:
        cards.append(DECK[(bits & -bits).bit_length() - 1])
        bits &= bits - 1
    return tuple(cards)
