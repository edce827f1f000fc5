"""Questions about one position."""

from collections.abc import Iterable

from pegboard.bots.analysis.correction import corrected
from pegboard.bots.expert.board import Position
from pegboard.bots.expert.discards import DiscardValue, value_discards
from pegboard.bots.expert.search import PlayValue, value_plays
from pegboard.engine import Card, OptionsError, Rules, View, parse_cards
from pegboard.engine.cards import check_cards, in_order


def winning_chance(
    *, is_dealer: bool, my_score: int = 0, opponent_score: int = 0, target: int = 121
) -> float:
    """A player's chance before the cards are dealt, when both play well.

    Raises `OptionsError` for a score or a target that no game has.
    """
    return _position(is_dealer, my_score, opponent_score, Rules(target)).before_the_deal()


def rank_discards(
    cards: Iterable[Card] | str,
    *,
    is_dealer: bool,
    my_score: int = 0,
    opponent_score: int = 0,
    target: int = 121,
    skunk_points: int = 2,
) -> tuple[DiscardValue, ...]:
    """The fifteen ways to lay two of these six cards away, the best first.

    They go by game points, which is by the winning chance unless `skunk_points` is 3 or 4.
    Raises `CardError` unless they are six different cards, and `OptionsError` for the rest.
    """
    dealt = parse_cards(cards) if isinstance(cards, str) else tuple(cards)
    check_cards(dealt, count=6)
    rules = Rules(target, skunk_points=skunk_points)
    position = _position(is_dealer, my_score, opponent_score, rules)
    return corrected(value_discards(in_order(dealt), position), position)


def rank_plays(view: View) -> tuple[PlayValue, ...]:
    """Each card of `view.playable`, the best first for what `view.rules` pay."""
    if not view.playable:
        raise ValueError("There is no card to choose. Give the view of the seat that is to play.")
    return corrected(value_plays(view), Position.of(view))


def _position(is_dealer: bool, my_score: int, opponent_score: int, rules: Rules) -> Position:
    target = rules.target
    for score in (my_score, opponent_score):
        if score not in range(target):
            raise OptionsError(
                f"While a game to {target} lasts, a score is from 0 to {target - 1}, not {score!r}."
            )
    needs = int(target - my_score), int(target - opponent_score)
    return Position(*needs, is_dealer, rules.skunk_points)
