"""Thousands of games at once, with the observations, masks and actions of `CribbageEnv`."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pegboard.bots.expert.arrays import Ints
from pegboard.bots.expert.cards import shuffled
from pegboard.engine import DECK, Counting, IllegalMove, Pegs, Phase, Rule, Rules, Turn, View
from pegboard.engine.seats import SEATS
from pegboard.training.actions import ACTIONS, DISCARDS
from pegboard.training.games import GO, HELD, LAID_AWAY, NOBODY, PLAYED, Games
from pegboard.training.observations import FEATURES, SIZE, TURN_SIZE, Observation

_AT = {name: place.start for name, place in FEATURES.items()}
_NOWHERE = _AT["claim"]
"""A feature that is always 0 here. What is not to be shown is written there, and then wiped."""
_OWN_CARDS = np.array([_AT["hand"], _AT["discards"], _AT["i_played"]])
_PILE = _AT["pile"] + 13 * np.arange(7) - 1
_TURN_NUMBERS = np.arange(10)
_TURNS = _AT["turns"] + TURN_SIZE * _TURN_NUMBERS
_IN_A_TURN = np.append(np.arange(52) // 4, 13)
"""By card, with `GO` last."""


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
        self._games = Games(count, rules.target, self._shuffle)
        self.reset(seed)

    def reset(self, seed: int | None = None) -> None:
        self._random = np.random.default_rng(seed)
        self._start(self._all)

    @property
    def to_move(self) -> Ints:
        """The seat, 0 or 1, in each game."""
        return self._games.to_move.copy()

    def action_mask(self, games: Ints | None = None) -> NDArray[np.int8]:
        state, games = self._games, self._all if games is None else games
        seats, is_in_play = state.to_move[games], state.is_in_play[games]
        mask = np.zeros((len(games), ACTIONS), np.int8)
        mask[~is_in_play, DISCARDS.start : DISCARDS.stop] = 1
        cells = ACTIONS * np.arange(len(games))[:, None] + state.cards[games, seats]
        mask.ravel()[cells] = state.playable(games, seats) & is_in_play[:, None]
        return mask

    def observe(self, games: Ints | None = None) -> Observation:
        """For the seat to move, with a row for each game, or for each of `games`."""
        state, games = self._games, self._all if games is None else games
        me, is_in_play = state.to_move[games], state.is_in_play[games]
        pile, is_taken = state.pile[games], state.turn_count[games, None] > _TURN_NUMBERS
        is_mine = is_taken & (state.turn_seats[games] == me[:, None])
        is_played = state.places[games, 1 - me] == PLAYED
        ones = np.column_stack(
            [
                _OWN_CARDS[state.places[games, me]] + state.cards[games, me],
                np.where(is_played, _AT["opponent_played"] + state.cards[games, 1 - me], _NOWHERE),
                np.where(is_in_play, _AT["starter"] + state.starter[games], _NOWHERE),
                np.where(pile, _PILE + pile, _NOWHERE),
                np.where(is_taken, _TURNS + _IN_A_TURN[state.turn_cards[games]], _NOWHERE),
                np.where(is_mine, _TURNS + TURN_SIZE - 1, _NOWHERE),
                _AT["phase"] + is_in_play,
            ]
        )
        rows = np.zeros((len(games), SIZE), np.float32)
        ones += SIZE * np.arange(len(games))[:, None]
        rows.ravel()[ones] = 1
        amounts = np.zeros((len(games), SIZE - _AT["counting"]), np.float32)
        for name, value in self._amounts(games, me).items():
            place = FEATURES[name]
            amounts[:, place.start - _AT["counting"] : place.stop - _AT["counting"]] = value
        rows[:, _AT["counting"] :] = amounts
        return {"observation": rows, "action_mask": self.action_mask(games)}

    def step(
        self, actions: ArrayLike, games: Ints | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Each game's rewards by seat, and whether it ended.

        Raises `IllegalMove` for a masked action, and then no game has changed.
        """
        state, games = self._games, self._all if games is None else games
        chosen, is_in_play = np.asarray(actions), state.is_in_play[games]
        if chosen.shape != games.shape or chosen.dtype.kind not in "iu":
            raise ValueError(f"Give {len(games)} whole numbers, one for each game.")
        seats = state.to_move[games]
        is_chosen = (state.cards[games, seats] == chosen[:, None]) & state.playable(games, seats)
        is_discard = (chosen >= DISCARDS.start) & (chosen < DISCARDS.stop)
        if not (is_legal := np.where(is_in_play, is_chosen.any(axis=1), is_discard)).all():
            first = is_legal.argmin()
            sentence = f"Action {chosen[first]} is masked in game {games[first]}."
            raise IllegalMove(Rule.WRONG_ACTION, sentence)

        before = state.scores[games]
        state.discard(games[~is_in_play], chosen[~is_in_play].astype(np.intp) - DISCARDS.start)
        state.play(games[is_in_play], is_chosen[is_in_play].argmax(axis=1))
        winners = state.winner[games]
        ended = winners != NOBODY
        if self._reward == "points":
            gain = (state.scores[games] - before) @ [1, -1]
        else:
            gain = ended * (1 - 2 * winners)
        self._start(games[ended])
        return np.column_stack([gain, -gain]).astype(np.float32), ended

    def view(self, game: int) -> View:
        """What the seat to move may know, as a `Bot` gets it."""
        state = self._games
        seat, is_in_play = SEATS[state.to_move[game]], state.is_in_play[game]
        own = list(
            zip(state.cards[game, seat].tolist(), state.places[game, seat].tolist(), strict=True)
        )
        hand = tuple([DECK[card] for card, place in own if place == HELD])
        taken = zip(state.turn_seats[game].tolist(), state.turn_cards[game].tolist(), strict=True)
        turns = [Turn(SEATS[by], None if card == GO else DECK[card]) for by, card in taken]
        del turns[state.turn_count[game] :]
        laid, count = [turn.card for turn in turns if turn.card], int(state.count[game])
        first, second = map(Pegs, state.scores[game].tolist(), state.back_pegs[game].tolist())
        dealer, held = SEATS[state.dealer[game]], state.cards_held[game].tolist()
        return View(
            rules=self._rules,
            game_number=1,
            deal_number=int(state.deal_number[game]),
            dealer=dealer,
            phase=Phase.PLAY if is_in_play else Phase.DISCARD,
            to_move=(seat,) if is_in_play or seat is dealer else (seat, dealer),
            pegs=(first, second),
            cards_held=(held[0], held[1]),
            starter=DECK[state.starter[game]] if is_in_play else None,
            turns=tuple(turns),
            pile=tuple(laid[len(laid) - np.count_nonzero(state.pile[game]) :]),
            count=count,
            shown=(),
            viewer=seat,
            hand=hand,
            discards=tuple([DECK[card] for card, place in own if place == LAID_AWAY]),
            playable=tuple([card for card in hand if is_in_play and count + card.value <= 31]),
        )

    def _amounts(self, games: Ints, me: Ints) -> dict[str, ArrayLike]:
        state, both = self._games, (games[:, None], np.column_stack([me, 1 - me]))
        return {
            "counting": [1, 0, 0],
            "points_to_go": (state.target - state.scores[both]) / 121,
            "cards_held": state.cards_held[both] / 6,
            "count": state.count[games, None] / 31,
            "is_dealer": (state.dealer[games] == me)[:, None],
        }

    def _start(self, games: Ints) -> None:
        self._games.start(games, self._random.integers(2, size=len(games)))

    def _shuffle(self, games: Ints) -> Ints:
        return shuffled(self._random, len(games))
