"""The parts of an update, as bytes to join. A server shares some of them among its viewers."""

from collections.abc import Iterable
from functools import cache

from pegboard.codec import enums
from pegboard.codec.events import write_event, write_pegs
from pegboard.codec.wire import Fields
from pegboard.engine import (
    DECK,
    Ask,
    AskClaim,
    AskDiscard,
    AskMuggins,
    AskPlay,
    Cards,
    ClockView,
    Event,
    Pegs,
    Seat,
    View,
)
from pegboard.v1 import match_pb2

_UPDATE = Fields(match_pb2.Update)
_PROMPT, _VIEW = _UPDATE.prompt.inner(), _UPDATE.view.inner()
_ASK_DISCARD, _ASK_PLAY, _SHOWN = _PROMPT.discard.inner(), _PROMPT.play.inner(), _VIEW.shown.inner()
_PLAYED = [[_VIEW.turns.once({"seat": s, "card": card.name}) for card in DECK] for s in Seat]
_IN_HAND = [_VIEW.hand.once(card.name) for card in DECK]
_LAID_AWAY = [_VIEW.discards.once(card.name) for card in DECK]
_SAID_GO = [_VIEW.turns.once({"seat": seat}) for seat in Seat]


def match_part(match: match_pb2.Match) -> bytes:
    return _UPDATE.match.holding(match.SerializeToString())


def place_part(last_event: int, resume_point: str = "") -> bytes:
    return _UPDATE.last_event[last_event] + _UPDATE.resume_point.holding(resume_point.encode())


def event_part(event: Event, number: int, viewer: Seat | None) -> bytes:
    return _UPDATE.events.holding(write_event(event, number, viewer))


def view_part(table: bytes, hand: Cards = (), discards: Cards = ()) -> bytes:
    """`table` is from `write_table`."""
    for card in hand:
        table += _IN_HAND[card.index]
    for card in discards:
        table += _LAID_AWAY[card.index]
    return _UPDATE.view.holding(table)


def write_table(view: View) -> bytes:
    """All of a view but the viewer's own cards."""
    to = _VIEW
    parts = [
        to.game_number[view.game_number],
        to.deal_number[view.deal_number],
        to.dealer[view.dealer],
        to.phase[enums.PHASE.encode[view.phase]],
        _pegs(view.pegs[0]),
        _pegs(view.pegs[1]),
        to.to_move[view.to_move],
        to.cards_held[view.cards_held],
        to.starter[view.starter and view.starter.name],
        to.pile.cards(view.pile),
        to.count[view.count],
    ]
    for seat, card in view.turns:
        parts.append(_PLAYED[seat][card.index] if card else _SAID_GO[seat])
    for seat, cards, is_crib, claim in view.shown:
        whose = _SHOWN.seat[seat] + _SHOWN.is_crib[is_crib]
        parts.append(to.shown.holding(whose + _SHOWN.cards.cards(cards) + _SHOWN.claim[claim]))
    return b"".join(parts)


def seat_part(seat: Seat | None) -> bytes:
    return _UPDATE.seat[seat]


def prompt_part(prompt_id: str, ask: Ask, seconds_left: float | None) -> bytes:
    if isinstance(ask, AskPlay):
        prompt = _PROMPT.play.holding(_ASK_PLAY.cards.cards(ask.cards))
    elif isinstance(ask, AskDiscard):
        prompt = _PROMPT.discard.holding(_ASK_DISCARD.cards.cards(ask.cards))
    elif isinstance(ask, AskClaim):
        prompt = _PROMPT.claim.once({"most": ask.most})
    elif isinstance(ask, AskMuggins):
        prompt = _PROMPT.muggins.once({"most": ask.most})
    else:
        prompt = _PROMPT.ready.holding(b"")
    if seconds_left is not None:
        prompt += _PROMPT.seconds_left.once(seconds_left)
    return _UPDATE.prompt.holding(_PROMPT.id.holding(prompt_id.encode()) + prompt)


def clocks_part(clocks: Iterable[ClockView]) -> bytes:
    encoded = b""
    for clock in clocks:
        fields = {"reserve_seconds": clock.reserve_seconds, "seconds_left": clock.seconds_left}
        encoded += _UPDATE.clocks.once(fields)
    return encoded


def join_code_part(join_code: str) -> bytes:
    return _UPDATE.join_code.once(join_code)


@cache
def _pegs(pegs: Pegs) -> bytes:
    return _VIEW.pegs.holding(write_pegs(pegs))
