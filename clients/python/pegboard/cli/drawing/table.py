"""The cards on the table as one viewer sees them, each heap under its label."""

from rich.table import Table
from rich.text import Text

from pegboard.cli.drawing.cards import CARD_WIDTH, draw_cards
from pegboard.cli.output import fitted
from pegboard.cli.words import word
from pegboard.engine import Phase, View


def draw_table(view: View, names: tuple[str, str]) -> Table:
    heaps: list[tuple[str, Text]] = []
    if view.hand:
        heaps.append((word("table.your_hand"), _hand(view)))
    if view.phase is Phase.PLAY:
        heaps.append((word("table.count", count=view.count), draw_cards(view.pile, fanned=True)))
    heaps.append((word("table.starter"), draw_cards([view.starter])))
    if view.phase is Phase.PLAY and view.viewer is not None:
        other = view.viewer.other
        if held := view.cards_held[other]:
            heaps.append((fitted(names[other], 12).plain, draw_cards([None] * held, fanned=True)))

    table = Table.grid(padding=(0, 3))
    table.add_row(*[Text(label, "bold") for label, _ in heaps])
    table.add_row(*[cards for _, cards in heaps])
    return table


def _hand(view: View) -> Text:
    """Each card that can be chosen has its number under it."""
    too_high = set(view.hand) - set(view.playable) if view.playable else set()
    picture = draw_cards(view.hand, faint=too_high)
    picture.append("\n")
    for number, card in enumerate(view.hand, 1):
        picture.append(("" if card in too_high else f"[{number}]").center(CARD_WIDTH))
    return picture
