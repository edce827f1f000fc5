"""Scores in the words that are called at the table."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from pegboard.engine.combinations import Combination, CombinationKind, total

_NUMBERS = (
    *("nothing", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty"),
)
_NAMES = {
    CombinationKind.FLUSH: "a flush",
    CombinationKind.NOBS: "his nobs",
    CombinationKind.HEELS: "his heels",
    CombinationKind.THIRTY_ONE: "thirty-one",
    CombinationKind.GO: "the go",
    CombinationKind.LAST_CARD: "last card",
}


def call(combinations: Iterable[Combination]) -> str:
    """For example "fifteen two, fifteen four, and a pair is six"."""
    phrases: list[str] = []
    so_far = 0
    for kind, same in groupby(combinations, key=lambda combination: combination.kind):
        group = list(same)
        if kind is CombinationKind.FIFTEEN:
            phrases += [f"fifteen {_number(so_far + 2 * n)}" for n in range(1, len(group) + 1)]
        else:
            verb = "is" if so_far else "for"
            phrases.append(f"{_name(group)} {verb} {_number(so_far + total(group))}")
        so_far += total(group)
    if len(phrases) < 2:
        return phrases[0] if phrases else "no score"
    return f"{', '.join(phrases[:-1])}, and {phrases[-1]}"


def _name(group: Sequence[Combination]) -> str:
    first = group[0]
    if first.kind is CombinationKind.PAIR:
        cards = {card for pair in group for card in pair.cards}
        if len(cards) == 2:
            return "a pair"
        if len({card.rank for card in cards}) == 1:
            return f"{_number(len(cards))} of a kind"
        return f"{_number(len(group))} pairs"
    if first.kind is CombinationKind.RUN:
        runs = "a run" if len(group) == 1 else f"{_number(len(group))} runs"
        return f"{runs} of {_number(len(first.cards))}"
    return _NAMES[first.kind]


def _number(number: int) -> str:
    return _NUMBERS[number] if number <= 20 else f"twenty-{_NUMBERS[number - 20]}"
