"""Cards, in a sentence and face up on the table."""

from collections.abc import Collection, Iterable, Sequence

from rich.text import Text

from pegboard.cli.output import has_unicode
from pegboard.engine import Card, Rank, Suit

CARD_WIDTH = 6

_CARD_HEIGHT = 4
_IN_ASCII = str.maketrans("╭╮╰╯─│░●○·→←", "..''-|#@o.><")


def drawn(picture: str) -> str:
    """Lines and pegs, in what the terminal can show."""
    return picture if has_unicode() else picture.translate(_IN_ASCII)


def card_text(card: Card) -> Text:
    return Text(_rank(card) + _suit(card), _ink(card))


def cards_text(cards: Iterable[Card]) -> Text:
    return Text(" ").join(map(card_text, cards))


def draw_cards(
    cards: Sequence[Card | None], *, faint: Collection[Card] = (), fanned: bool = False
) -> Text:
    """Side by side, or `fanned` so that each covers half of the last. None is face down."""
    rows = [Text() for _ in range(_CARD_HEIGHT)]
    for place, card in enumerate(cards, 1):
        is_covered = fanned and place < len(cards)
        for row, part in zip(rows, _face(card), strict=True):
            if card in faint:
                part.stylize("dim")
            row.append(part[: CARD_WIDTH // 2] if is_covered else part)
    return Text("\n", no_wrap=True, overflow="crop").join(rows)


def _face(card: Card | None) -> list[Text]:
    if card is None:
        inside = [Text(drawn("░░░░"), "blue")] * 2
    else:
        inside = [Text(f"{_rank(card):<4}", _ink(card)), Text(f"{_suit(card):<4}", _ink(card))]
    sides = [Text.assemble(drawn("│"), line, drawn("│")) for line in inside]
    return [Text(drawn("╭────╮")), *sides, Text(drawn("╰────╯"))]


def _rank(card: Card) -> str:
    return "10" if card.rank is Rank.TEN else card.rank.letter


def _suit(card: Card) -> str:
    return card.suit.symbol if has_unicode() else card.suit.letter


def _ink(card: Card) -> str:
    return "bold red" if card.suit in (Suit.DIAMONDS, Suit.HEARTS) else "bold"
