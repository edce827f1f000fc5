"""Views and whole updates."""

from collections.abc import Iterable
from functools import cache, lru_cache

from pegboard.codec import enums
from pegboard.codec.actions import decode_prompt, fill_prompt
from pegboard.codec.events import Fields, decode_event, event_fields
from pegboard.codec.game import (
    decode_cards,
    decode_game_result,
    decode_match_result,
    decode_options,
    encode_cards,
    encode_game_result,
    encode_match_result,
    encode_options,
)
from pegboard.engine import (
    AskPlay,
    Card,
    Cards,
    ClockView,
    Event,
    MatchView,
    Pegs,
    Rules,
    Seat,
    Shown,
    Turn,
    Update,
    View,
)
from pegboard.engine.events import Dealt, Discarded
from pegboard.engine.seats import SEATS
from pegboard.v1 import game_pb2, match_pb2


def encode_match(match: MatchView) -> match_pb2.Match:
    """The engine's part of a match. The server adds its id, its players and its dates."""
    return match_pb2.Match(
        stage=enums.STAGE.encode[match.stage],
        options=encode_options(match.options),
        seats=[match_pb2.Seat(ready=r is not None, randomness=r or b"") for r in match.randomness],
        commitment=match.commitment,
        seeded=match.seeded,
        results=map(encode_game_result, match.results),
        result=encode_match_result(match.result) if match.result else None,
    )


def decode_match(message: match_pb2.Match) -> MatchView:
    first, second = (seat.randomness if seat.ready else None for seat in message.seats)
    return MatchView(
        decode_options(message.options),
        message.commitment,
        message.seeded,
        enums.STAGE.decode(message.stage),
        (first, second),
        tuple(map(decode_game_result, message.results)),
        decode_match_result(message.result) if message.HasField("result") else None,
    )


def encode_update(update: Update, match: match_pb2.Match | None = None) -> match_pb2.Update:
    """`match` stands in for `update.match`, for a caller that keeps a fuller encoding of it."""
    first = update.last_event - len(update.events) + 1
    fields: Fields = {
        "match": match or encode_match(update.match),
        "seat": update.viewer,
        "events": [event_fields(e, n, update.viewer) for n, e in enumerate(update.events, first)],
        "last_event": update.last_event,
        "view": update.view and view_fields(update.view),
    }
    message = match_pb2.Update(**fields)
    add_clocks(message, update.clocks)
    if update.prompt:
        fill_prompt(message.prompt, update.prompt)
    return message


def add_clocks(message: match_pb2.Update, clocks: Iterable[ClockView]) -> None:
    for clock in clocks:
        message.clocks.add(reserve_seconds=clock.reserve, seconds_left=clock.time_left)


def add_own_cards(
    message: match_pb2.Update, seat: Seat, events: Iterable[Event], view: View | None
) -> None:
    """Make a spectator's update into a seat's, given the events and the view as it sees them."""
    message.seat = seat
    for place, event in enumerate(events):
        if type(event) is Dealt:
            message.events[place].dealt.hand.extend(encode_cards(event.hands[seat]))
        elif type(event) is Discarded:
            message.events[place].discarded.cards.extend(encode_cards(event.cards))
    if view:
        message.view.hand.extend(encode_cards(view.hand))
        message.view.discards.extend(encode_cards(view.discards))


def decode_update(message: match_pb2.Update) -> Update:
    viewer = SEATS[message.seat] if message.HasField("seat") else None
    match = _decode_match_once(message.match.SerializeToString())
    prompt = decode_prompt(message.prompt)
    playable = prompt.ask.cards if prompt and isinstance(prompt.ask, AskPlay) else ()
    view = None
    if message.HasField("view"):
        view = _decode_view(message.view, match.options.rules, viewer, playable)
    return Update(
        viewer,
        tuple([event for m in message.events if (event := decode_event(m, viewer))]),
        message.last_event,
        match,
        view,
        tuple(map(_decode_clock, message.clocks)),
        prompt,
    )


@lru_cache(maxsize=1024)
def _decode_match_once(encoded: bytes) -> MatchView:
    # It is in every update, and changes only between games.
    return decode_match(match_pb2.Match.FromString(encoded))


def _decode_clock(message: match_pb2.SeatClock) -> ClockView:
    time_left = message.seconds_left if message.HasField("seconds_left") else None
    return ClockView(message.reserve_seconds, time_left)


def view_fields(view: View) -> Fields:
    return {
        "game_number": view.game_number,
        "deal_number": view.deal_number,
        "dealer": view.dealer,
        "phase": enums.PHASE.encode[view.phase],
        "to_move": view.to_move,
        "pegs": [{"front": front, "back": back} for front, back in view.pegs],
        "cards_held": view.cards_held,
        "starter": view.starter and view.starter.name,
        "turns": [_encode_turn(seat, card and card.name) for seat, card in view.turns],
        "pile": encode_cards(view.pile),
        "count": view.count,
        "shown": [
            {"seat": s.seat, "cards": encode_cards(s.cards), "is_crib": s.is_crib, "claim": s.claim}
            for s in view.shown
        ],
        "hand": encode_cards(view.hand),
        "discards": encode_cards(view.discards),
    }


@cache
def _encode_turn(seat: Seat, card: str | None) -> game_pb2.Turn:
    return game_pb2.Turn(seat=seat, card=card or "")


@cache
def _decode_turn(seat: int, card: str) -> Turn:
    return Turn(SEATS[seat], Card(card) if card else None)


def _decode_view(
    message: game_pb2.View, rules: Rules, viewer: Seat | None, playable: Cards
) -> View:
    first, second = message.pegs
    return View(
        rules,
        message.game_number,
        message.deal_number,
        SEATS[message.dealer],
        enums.PHASE.decode(message.phase),
        tuple([SEATS[seat] for seat in message.to_move]),
        (Pegs(first.front, first.back), Pegs(second.front, second.back)),
        (message.cards_held[0], message.cards_held[1]),
        Card(message.starter) if message.starter else None,
        tuple([_decode_turn(turn.seat, turn.card) for turn in message.turns]),
        decode_cards(message.pile),
        message.count,
        tuple(map(_decode_shown, message.shown)),
        viewer,
        decode_cards(message.hand),
        decode_cards(message.discards),
        playable,
    )


def _decode_shown(message: game_pb2.ShownHand) -> Shown:
    claim = message.claim if message.HasField("claim") else None
    return Shown(SEATS[message.seat], decode_cards(message.cards), message.is_crib, claim)
