"""Scores as they are called at the table, in the chosen language."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from pegboard.cli.words import word
from pegboard.engine import Combination, CombinationKind, total


def call(combinations: Iterable[Combination]) -> str:
    """In English, this is the engine's own `call`."""
    phrases: list[str] = []
    running = 0
    for kind, alike in groupby(combinations, key=lambda combination: combination.kind):
        group = list(alike)
        parts = [[each] for each in group] if kind is CombinationKind.FIFTEEN else [group]
        for part in parts:
            form = "fifteen" if kind is CombinationKind.FIFTEEN else "next" if running else "first"
            running += total(part)
            phrases.append(word(f"call.{form}", what=name_of(part), total=_spelled(running)))
    *most, last = phrases or [word("call.nothing")]
    return word("list.and", most=", ".join(most), last=last) if most else last


def name_of(alike: Sequence[Combination]) -> str:
    """Combinations of one kind: "two pairs", "a run of four"."""
    cards = {card for combination in alike for card in combination.cards}
    match alike[0].kind:
        case CombinationKind.PAIR if len({card.rank for card in cards}) == 1:
            return word(f"combination.alike_{len(cards)}")
        case CombinationKind.PAIR:
            return word("combination.pairs", number=_spelled(len(alike)))
        case CombinationKind.RUN:
            return word(f"combination.runs_{len(alike)}", length=_spelled(len(alike[0].cards)))
        case kind:
            return word(f"combination.{kind.name.lower()}")


def _spelled(number: int) -> str:
    return word("call.numbers").split(",")[number].strip()
