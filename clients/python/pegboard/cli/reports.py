"""The game's values as `--json` gives them."""

from collections.abc import Iterable

from pegboard.engine import Card, Combination


def cards_json(cards: Iterable[Card]) -> list[str]:
    return [card.name for card in cards]


def combinations_json(combinations: Iterable[Combination]) -> list[dict[str, object]]:
    return [
        {"kind": each.kind.name.lower(), "points": each.points, "cards": cards_json(each.cards)}
        for each in combinations
    ]
