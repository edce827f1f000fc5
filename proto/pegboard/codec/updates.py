"""Views and whole updates."""

from functools import cache, lru_cache

from pegboard.codec import enums, parts
from pegboard.codec.actions import decode_prompt
from pegboard.codec.events import decode_event
from pegboard.codec.game import (
    decode_cards,
    decode_game_result,
    decode_match_result,
    decode_options,
    encode_game_result,
    encode_match_result,
    encode_options,
)
from pegboard.engine import (
    AskPlay,
    Card,
    Cards,
    ClockView,
    MatchView,
    Pegs,
    Rules,
    Seat,
    Shown,
    Turn,
    Update,
    View,
)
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


def encode_update(update: Update) -> match_pb2.Update:
    viewer, view, prompt = update.viewer, update.view, update.prompt
    encoded = parts.match_part(encode_match(update.match)) + parts.place_part(update.last_event)
    for number, event in enumerate(update.events, update.last_event - len(update.events) + 1):
        encoded += parts.event_part(event, number, viewer)
    encoded += parts.seat_part(viewer) + parts.clocks_part(update.clocks)
    if view:
        encoded += _view_part(view)
    if prompt:
        encoded += parts.prompt_part(prompt.id, prompt.ask, prompt.seconds_left)
    return match_pb2.Update.FromString(encoded)


def encode_view(view: View) -> game_pb2.View:
    return match_pb2.Update.FromString(_view_part(view)).view


def _view_part(view: View) -> bytes:
    return parts.view_part(parts.write_table(view), view.hand, view.discards)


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
    seconds_left = message.seconds_left if message.HasField("seconds_left") else None
    return ClockView(message.reserve_seconds, seconds_left)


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
