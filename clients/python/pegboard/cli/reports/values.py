"""The game's values as `--json` gives them."""

import re
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from enum import Enum

from pegboard.engine import Card, Combination, Event, GameResult, MatchOptions, MatchResult, Seat


def cards_json(cards: Iterable[Card]) -> list[str]:
    return [card.name for card in cards]


def combinations_json(combinations: Iterable[Combination]) -> list[dict[str, object]]:
    return [
        {"kind": each.kind.name.lower(), "points": each.points, "cards": cards_json(each.cards)}
        for each in combinations
    ]


def options_json(options: MatchOptions) -> object:
    return _plain_value(options)


def game_result_json(result: GameResult) -> dict[str, object]:
    return {**_fields_of(result), "skunk": _plain_value(result.skunk)}


def match_result_json(result: MatchResult) -> object:
    return _plain_value(result)


def event_json(event: Event) -> dict[str, object]:
    name = re.sub("(?<!^)(?=[A-Z])", "_", type(event).__name__).lower()
    return {"event": name, **_fields_of(event)}


def _fields_of(value: object) -> dict[str, object]:
    assert is_dataclass(value)
    return {field.name: _plain_value(getattr(value, field.name)) for field in fields(value)}


def _plain_value(value: object) -> object:
    match value:
        case Seat():
            return int(value)
        case Card():
            return value.name
        case Enum():
            return value.name.lower()
        case bytes():
            return value.hex()
        case tuple():
            return [_plain_value(item) for item in value]
    return _fields_of(value) if is_dataclass(value) else value
