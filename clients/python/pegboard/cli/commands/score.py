"""`pegboard score`"""

from typing import Annotated

import typer
from rich.table import Table

from pegboard.cli.drawing.cards import cards_text, draw_cards
from pegboard.cli.errors import Mistake
from pegboard.cli.options import Json, Language
from pegboard.cli.output import plain, print_json, say
from pegboard.cli.reports.values import cards_json, combinations_json
from pegboard.cli.words import word
from pegboard.cli.words.calls import call, name_of
from pegboard.engine import Card, Cards, Combinations, count_hand, format_cards, parse_cards, total


def score(
    cards: Annotated[
        list[str],
        typer.Argument(help="The four cards of the hand, and then the starter if there is one."),
    ],
    crib: Annotated[bool, typer.Option("--crib", help="Count it as the crib.")] = False,
    language: Language = None,
    as_json: Json = False,
) -> None:
    """Count a hand: `pegboard score 5H 5C 5S JD 5D`."""
    given = parse_cards(" ".join(cards))
    if len(given) not in (4, 5):
        got = f"{len(given)}: {format_cards(given)}" if given else "none"
        raise Mistake(f"Expected 4 cards, or 5 with the starter last, but got {got}.")
    hand, starter = given[:4], given[4] if len(given) == 5 else None
    combinations = count_hand(hand, starter, is_crib=crib)
    if not as_json:
        _show(hand, starter, combinations)
        return
    print_json(
        {
            "points": total(combinations),
            "hand": cards_json(hand),
            "starter": starter.name if starter else None,
            "is_crib": crib,
            "combinations": combinations_json(combinations),
            "call": call(combinations),
        }
    )


def _show(hand: Cards, starter: Card | None, combinations: Combinations) -> None:
    cards = Table.grid(padding=(0, 2))
    cards.add_row(draw_cards(hand), draw_cards([starter] if starter else []))
    say(cards)
    items = Table.grid(padding=(0, 2))
    for each in combinations:
        items.add_row(name_of([each]), cards_text(each.cards), f"{each.points:>2}")
    items.add_row(plain(word("table.total")), "", f"{total(combinations):>2}", style="bold")
    say(items)
    say(f"{call(combinations).capitalize()}.")
