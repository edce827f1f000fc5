"""`pegboard peg`"""

from dataclasses import dataclass, replace
from typing import Annotated

import typer
from rich.table import Table

from pegboard.cli.drawing.cards import card_text
from pegboard.cli.errors import Mistake
from pegboard.cli.options import Json, Language
from pegboard.cli.output import print_json, say
from pegboard.cli.reports.values import combinations_json
from pegboard.cli.words import word
from pegboard.cli.words.calls import call
from pegboard.engine import Card, CardError, Cards, Combinations, Play, Seat, parse_cards, total
from pegboard.engine.cards import check_cards, either

_SIDES = ("pone", "dealer")


@dataclass(frozen=True)
class _Turn:
    side: str
    card: Card | None
    """None for a go."""
    count: int
    scored: Combinations = ()


def peg(
    pone: Annotated[str, typer.Option(metavar="CARDS", help="The four cards of pone, who leads.")],
    dealer: Annotated[str, typer.Option(metavar="CARDS", help="The dealer's four cards.")],
    cards: Annotated[
        list[str],
        typer.Argument(help="The cards in the order played. You need not give all eight."),
    ],
    language: Language = None,
    as_json: Json = False,
) -> None:
    """Score the play of a deal, card by card."""
    hands = _hand("--pone", pone), _hand("--dealer", dealer)
    check_cards(hands[0] + hands[1])
    order = parse_cards(" ".join(cards))
    turns = _play_out(hands, order)
    totals = {side: sum(total(t.scored) for t in turns if t.side == side) for side in _SIDES}
    if as_json:
        print_json({**totals, "finished": len(order) == 8, "turns": list(map(_json, turns))})
        return
    lines = Table.grid(padding=(0, 2))
    for turn in turns:
        side = word(f"table.{turn.side}")
        scored = (f"+{total(turn.scored)}", call(turn.scored)) if turn.scored else ()
        if turn.card:
            lines.add_row(side, card_text(turn.card), f"{turn.count:>2}", *scored)
        else:
            lines.add_row(side, word("table.go"))
    say(lines)
    both = ", ".join(f"{word(f'table.{side}')} {points}" for side, points in totals.items())
    say(f"{word('table.total')}: {both}", "bold")


def _hand(option: str, text: str) -> Cards:
    try:
        return parse_cards(text, count=4)
    except CardError as error:
        raise Mistake(f"{option}: {error}") from None


def _play_out(hands: tuple[Cards, Cards], order: Cards) -> list[_Turn]:
    play, turns = Play(hands, Seat.FIRST), []
    for card in order:
        seat = play.turn
        if card not in hands[0] + hands[1]:
            raise Mistake(f"{card} is in neither hand. Check it against --pone and --dealer.")
        if card not in hands[seat]:
            choice = either(play.playable(seat))
            raise Mistake(f"{card} is out of turn. Here {_SIDES[seat]} must play {choice}.")
        play, scored = play.lay(card)
        turn = _Turn(_SIDES[seat], card, play.count, scored)
        play, handover = play.pass_turn()
        turns.append(replace(turn, scored=scored + handover.go))
        if handover.said_go is not None:
            turns.append(_Turn(_SIDES[handover.said_go], None, turn.count))
    return turns


def _json(turn: _Turn) -> dict[str, object]:
    return {
        "side": turn.side,
        "card": turn.card.name if turn.card else None,
        "count": turn.count,
        "points": total(turn.scored),
        "combinations": combinations_json(turn.scored),
    }
