"""The expert's ideas, and how to switch each one off. benchmarks/strength.py measures them."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from pegboard.bots import Card, Expert, View
from pegboard.bots.expert import beliefs, bot, lines, pegging_out, tables, tactics
from pegboard.bots.expert.arrays import Floats, Ints, normalised
from pegboard.bots.expert.board import Position
from pegboard.bots.expert.discards import value_discards
from pegboard.bots.expert.holdings import KEEPS, THROWS, holding, ranks_left, ways
from pegboard.bots.expert.search import value_plays
from pegboard.engine import Phase

Switch = AbstractContextManager[object]


class Idea(NamedTuple):
    name: str
    phase: Phase
    """The decisions that are made without it."""
    switched_off: Callable[[], Switch]


def _discard_for_points(_: Expert, view: View) -> Sequence[Card]:
    return max(value_discards(view.hand, Position.of(view)), key=lambda value: value.total).discard


def _play_for_points(_: Expert, view: View) -> Card:
    return max(value_plays(view, bot.PLAIN), key=lambda value: value.points).card


def _play_by_habit(_: Expert, view: View) -> Card:
    belief, position = beliefs.infer(view), Position.of(view)
    player = lines.Player(holding(view.hand), position.need)
    opponent = lines.Player(belief.held[:1], position.opponent_need)
    (rank,) = lines.Lines.of(belief.pile, player, opponent).habitual_moves(tables.shipped().habits)
    return next(card for card in view.playable if card.rank == rank)


def _with_tables(**changed: Floats) -> Switch:
    other = replace(tables.shipped(), **changed)  # type: ignore[arg-type]
    return patch.object(tables, "_read_shipped", lambda: other)


def _all_as_likely(holdings: Ints) -> Switch:
    for_the_score = vars(tactics.Tactics)["rates"].func

    def rates(player: tactics.Tactics) -> Floats:
        found: Floats = for_the_score(player)
        found[holdings] = 1
        return found

    return patch.object(tactics.Tactics, "rates", property(rates))


def _kept_as_at_any_score() -> Switch:
    usual = property(lambda player: tables.shipped().rates[player.position.role])
    return patch.object(tactics.Tactics, "rates", usual)


def _all_peg_alike() -> Switch:
    shipped = tables.shipped()
    kept = normalised(ways(KEEPS, ranks_left([])) * shipped.rates[:, KEEPS])[:, None]
    pegged, conceded = shipped.pegged, shipped.conceded
    return _with_tables(
        pegged=np.broadcast_to(kept @ pegged[:, KEEPS], pegged.shape),
        conceded=np.broadcast_to(kept @ conceded[:, KEEPS], conceded.shape),
    )


def _goes_tell_nothing() -> Switch:
    return patch.object(beliefs, "_must_say_go", lambda piles, pile, held: held >= 0)


DISCARD, PLAY = Phase.DISCARD, Phase.PLAY
IDEAS = {
    "throws": Idea("The crib, by what good players throw", DISCARD, lambda: _all_as_likely(THROWS)),
    "pegging": Idea("What each keep will peg", DISCARD, _all_peg_alike),
    "board-discard": Idea(
        "Board position in the discard",
        DISCARD,
        lambda: patch.object(Expert, "discard", _discard_for_points),
    ),
    "search": Idea(
        "Search, against habits alone", PLAY, lambda: patch.object(Expert, "play", _play_by_habit)
    ),
    "board-play": Idea(
        "Board position in the play", PLAY, lambda: patch.object(Expert, "play", _play_for_points)
    ),
    "keeps": Idea("What good players keep", PLAY, lambda: _all_as_likely(KEEPS)),
    "cards": Idea("What each card tells", PLAY, lambda: patch.object(beliefs, "SURPRISE", 1e9)),
    "goes": Idea("What each go tells", PLAY, _goes_tell_nothing),
    "plain": Idea("The opponent may be plain", PLAY, lambda: patch.object(bot, "PLAIN", 0)),
    "score-keeps": Idea("The opponent keeps for the score", PLAY, _kept_as_at_any_score),
    "boldness": Idea("Both play for the score", PLAY, lambda: patch.object(tactics, "BOLDEST", 0)),
    "pegging-out": Idea(
        "Playing keeps out near the hole", DISCARD, lambda: patch.object(pegging_out, "NEAR", 0)
    ),
}
