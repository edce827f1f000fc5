"""Events, as one viewer sees them."""

from collections.abc import Callable
from typing import Any

from pegboard.codec import enums
from pegboard.codec.game import (
    decode_cards,
    decode_combinations,
    decode_game_result,
    decode_match_result,
    encode_game_result,
    encode_match_result,
)
from pegboard.codec.wire import Field, Fields
from pegboard.engine import Card, Cards, Combinations, Event, Pegs, Seat
from pegboard.engine import events as ev
from pegboard.engine.seats import SEATS, by_seat
from pegboard.v1 import event_pb2 as pb
from pegboard.v1 import game_pb2

_EVENT = Fields(pb.Event)
_COMBINATION, _PEGS = Fields(game_pb2.Combination), Fields(game_pb2.Pegs)


def write_event(event: Event, number: int, viewer: Seat | None) -> bytes:
    """An encoded `Event` message."""
    kind, fields, write = _WRITERS[type(event)]
    encoded = write(event, fields)
    if type(event) is ev.Dealt and viewer is not None:
        encoded += fields.hand.cards(event.hands[viewer])
    return _EVENT.number[number] + kind.holding(encoded)


def write_pegs(pegs: Pegs) -> bytes:
    return _PEGS.front[pegs.front] + _PEGS.back[pegs.back]


def _combinations(field: Field, combinations: Combinations) -> bytes:
    encoded, kinds, to = b"", enums.COMBINATION_KIND.encode, _COMBINATION
    for each in combinations:
        what = to.kind[kinds[each.kind]] + to.points[each.points]
        encoded += field.holding(what + to.cards.cards(each.cards))
    return encoded


def _shown(event: ev.HandShown | ev.HandCounted, to: Fields) -> bytes:
    return to.seat[event.seat] + to.cards.cards(event.cards) + to.is_crib[event.is_crib]


def _hand_counted(event: ev.HandCounted, to: Fields) -> bytes:
    count = to.points[event.points] + _combinations(to.combinations, event.combinations)
    return _shown(event, to) + to.starter[event.starter.name] + count


def _scored(event: ev.Scored, to: Fields) -> bytes:
    return (
        to.seat[event.seat]
        + to.reason[enums.SCORE_REASON.encode[event.reason]]
        + to.points[event.points]
        + to.pegs.holding(write_pegs(event.pegs))
        + _combinations(to.combinations, event.combinations)
    )


def _deal_ended(event: ev.DealEnded, to: Fields) -> bytes:
    parts = [
        to.deal_number[event.number],
        to.dealer[event.dealer],
        *map(Field.cards, (to.pone_hand, to.dealer_hand, to.crib), event.shown),
        to.starter[event.starter and event.starter.name],
        to.points[event.points],
        to.scores[event.scores],
    ]
    return b"".join(parts)


def _game_ended(event: ev.GameEnded, to: Fields) -> bytes:
    result = to.result.once(encode_game_result(event.result))
    return to.game_number[event.number] + result + to.secret.once(event.secret)


_Write = Callable[[Any, Fields], bytes]


def _kind(field: Field, write: _Write) -> tuple[Field, Fields, _Write]:
    return field, field.inner(), write


_WRITERS: dict[type, tuple[Field, Fields, _Write]] = {
    ev.Readied: _kind(
        _EVENT.readied, lambda e, to: to.seat[e.seat] + to.randomness.once(e.randomness)
    ),
    ev.GameStarted: _kind(_EVENT.game_started, lambda e, to: to.game_number[e.number]),
    ev.CutForDeal: _kind(
        _EVENT.cut_for_deal, lambda e, to: to.cards.cards(e.cards) + to.dealer[e.dealer]
    ),
    ev.Dealt: _kind(_EVENT.dealt, lambda e, to: to.deal_number[e.number] + to.dealer[e.dealer]),
    ev.Discarded: _kind(_EVENT.discarded, lambda e, to: to.seat[e.seat] + to.cards.cards(e.cards)),
    ev.StarterTurned: _kind(_EVENT.starter_turned, lambda e, to: to.card[e.card.name]),
    ev.CardPlayed: _kind(
        _EVENT.card_played, lambda e, to: to.seat[e.seat] + to.card[e.card.name] + to.count[e.count]
    ),
    ev.SaidGo: _kind(_EVENT.said_go, lambda e, to: to.seat[e.seat]),
    ev.CountEnded: _kind(_EVENT.count_ended, lambda e, to: b""),
    ev.HandShown: _kind(_EVENT.hand_shown, _shown),
    ev.Claimed: _kind(_EVENT.claimed, lambda e, to: to.seat[e.seat] + to.points[e.points]),
    ev.MugginsCalled: _kind(
        _EVENT.muggins_called, lambda e, to: to.seat[e.seat] + to.points[e.points]
    ),
    ev.HandCounted: _kind(_EVENT.hand_counted, _hand_counted),
    ev.Scored: _kind(_EVENT.scored, _scored),
    ev.DealEnded: _kind(_EVENT.deal_ended, _deal_ended),
    ev.TimedOut: _kind(_EVENT.timed_out, lambda e, to: to.seat[e.seat]),
    ev.GameEnded: _kind(_EVENT.game_ended, _game_ended),
    ev.MatchEnded: _kind(
        _EVENT.match_ended, lambda e, to: to.result.once(encode_match_result(e.result))
    ),
}


def decode_event(message: pb.Event, viewer: Seat | None) -> Event | None:
    """None for an event that this version does not understand."""
    kind = message.WhichOneof("kind")
    if kind is None:
        return None
    if kind == "dealt":
        return _decode_dealt(message.dealt, viewer)
    try:
        return _DECODERS[kind](getattr(message, kind))
    except enums.UnknownValue:
        return None


def _decode_dealt(message: pb.Dealt, viewer: Seat | None) -> Event:
    hidden: Cards = ()
    hands = by_seat(viewer or Seat.FIRST, decode_cards(message.hand), hidden)
    return ev.Dealt(message.deal_number, SEATS[message.dealer], hands)


_DECODERS: dict[str, Callable[[Any], Event]] = {
    "readied": lambda m: ev.Readied(SEATS[m.seat], m.randomness),
    "game_started": lambda m: ev.GameStarted(m.game_number),
    "cut_for_deal": lambda m: ev.CutForDeal(
        (Card(m.cards[0]), Card(m.cards[1])), SEATS[m.dealer] if m.HasField("dealer") else None
    ),
    "discarded": lambda m: ev.Discarded(SEATS[m.seat], decode_cards(m.cards)),
    "starter_turned": lambda m: ev.StarterTurned(Card(m.card)),
    "card_played": lambda m: ev.CardPlayed(SEATS[m.seat], Card(m.card), m.count),
    "said_go": lambda m: ev.SaidGo(SEATS[m.seat]),
    "count_ended": lambda m: ev.CountEnded(),
    "hand_shown": lambda m: ev.HandShown(SEATS[m.seat], decode_cards(m.cards), m.is_crib),
    "claimed": lambda m: ev.Claimed(SEATS[m.seat], m.points),
    "muggins_called": lambda m: ev.MugginsCalled(SEATS[m.seat], m.points),
    "hand_counted": lambda m: ev.HandCounted(
        SEATS[m.seat], decode_cards(m.cards), Card(m.starter), m.is_crib, m.points
    ),
    "scored": lambda m: ev.Scored(
        SEATS[m.seat],
        enums.SCORE_REASON.decode(m.reason),
        m.points,
        Pegs(m.pegs.front, m.pegs.back),
        decode_combinations(m.combinations),
    ),
    "deal_ended": lambda m: ev.DealEnded(
        m.deal_number,
        SEATS[m.dealer],
        tuple([decode_cards(cards) for cards in (m.pone_hand, m.dealer_hand, m.crib) if cards]),
        Card(m.starter) if m.starter else None,
        (m.points[0], m.points[1]),
        (m.scores[0], m.scores[1]),
    ),
    "timed_out": lambda m: ev.TimedOut(SEATS[m.seat]),
    "game_ended": lambda m: ev.GameEnded(m.game_number, decode_game_result(m.result), m.secret),
    "match_ended": lambda m: ev.MatchEnded(decode_match_result(m.result)),
}
