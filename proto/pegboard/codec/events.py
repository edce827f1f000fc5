"""Events, as one viewer sees them."""

from collections.abc import Callable
from typing import Any

from pegboard.codec import enums
from pegboard.codec.game import (
    decode_cards,
    decode_combinations,
    decode_game_result,
    decode_match_result,
    encode_cards,
    encode_combinations,
    encode_game_result,
    encode_match_result,
)
from pegboard.engine import Card, Cards, Event, Pegs, Seat
from pegboard.engine import events as ev
from pegboard.engine.seats import SEATS, by_seat
from pegboard.v1 import event_pb2 as pb

Fields = dict[str, Any]


def event_fields(event: Event, number: int, viewer: Seat | None) -> Fields:
    """An `Event` message as nested dicts, which protobuf builds faster than nested messages."""
    kind, fields = _ENCODERS[type(event)]
    message = {"number": number, kind: fields(event)}
    if isinstance(event, ev.Dealt) and viewer is not None:
        message[kind]["hand"] = encode_cards(event.hands[viewer])
    return message


_SHOWN = ("pone_hand", "dealer_hand", "crib")
_ENCODERS: dict[type, tuple[str, Callable[[Any], Any]]] = {
    ev.Readied: ("readied", lambda e: {"seat": e.seat, "randomness": e.randomness}),
    ev.GameStarted: ("game_started", lambda e: {"game_number": e.number}),
    ev.CutForDeal: ("cut_for_deal", lambda e: {"cards": encode_cards(e.cards), "dealer": e.dealer}),
    ev.Dealt: ("dealt", lambda e: {"deal_number": e.number, "dealer": e.dealer}),
    ev.Discarded: ("discarded", lambda e: {"seat": e.seat, "cards": encode_cards(e.cards)}),
    ev.StarterTurned: ("starter_turned", lambda e: {"card": e.card.name}),
    ev.CardPlayed: (
        "card_played",
        lambda e: {"seat": e.seat, "card": e.card.name, "count": e.count},
    ),
    ev.SaidGo: ("said_go", lambda e: {"seat": e.seat}),
    ev.CountEnded: ("count_ended", lambda e: {}),
    ev.HandShown: (
        "hand_shown",
        lambda e: {"seat": e.seat, "cards": encode_cards(e.cards), "is_crib": e.is_crib},
    ),
    ev.Claimed: ("claimed", lambda e: {"seat": e.seat, "points": e.points}),
    ev.MugginsCalled: ("muggins_called", lambda e: {"seat": e.seat, "points": e.points}),
    ev.HandCounted: (
        "hand_counted",
        lambda e: {
            "seat": e.seat,
            "cards": encode_cards(e.cards),
            "starter": e.starter.name,
            "is_crib": e.is_crib,
            "points": e.points,
            "combinations": encode_combinations(e.combinations),
        },
    ),
    ev.Scored: (
        "scored",
        lambda e: {
            "seat": e.seat,
            "reason": enums.SCORE_REASON.encode[e.reason],
            "points": e.points,
            "pegs": {"front": e.pegs.front, "back": e.pegs.back},
            "combinations": encode_combinations(e.combinations),
        },
    ),
    ev.DealEnded: (
        "deal_ended",
        lambda e: {
            "deal_number": e.number,
            "dealer": e.dealer,
            **dict(zip(_SHOWN, map(encode_cards, e.shown), strict=False)),
            "starter": e.starter and e.starter.name,
            "points": e.points,
            "scores": e.scores,
        },
    ),
    ev.TimedOut: ("timed_out", lambda e: {"seat": e.seat}),
    ev.GameEnded: (
        "game_ended",
        lambda e: {
            "game_number": e.number,
            "result": encode_game_result(e.result),
            "secret": e.secret,
        },
    ),
    ev.MatchEnded: ("match_ended", lambda e: {"result": encode_match_result(e.result)}),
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
