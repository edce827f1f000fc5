"""Cards, options, combinations and results."""

from collections.abc import Iterable

from pegboard.codec import enums
from pegboard.engine import (
    Card,
    Cards,
    Clock,
    Combination,
    Combinations,
    Ending,
    GameResult,
    MatchOptions,
    MatchResult,
    OptionsError,
    Rules,
)
from pegboard.engine.results import WIN_POINTS
from pegboard.engine.seats import SEATS
from pegboard.v1 import game_pb2 as pb


def encode_cards(cards: Iterable[Card]) -> list[str]:
    return [card.name for card in cards]


def decode_cards(names: Iterable[str]) -> Cards:
    return tuple(map(Card, names))


def encode_options(options: MatchOptions) -> pb.MatchOptions:
    return pb.MatchOptions(
        target=options.rules.target,
        counting=enums.COUNTING.encode[options.rules.counting],
        games=options.games,
        length=enums.LENGTH.encode[options.length],
        first_dealer=options.first_dealer,
        next_dealer=enums.NEXT_DEALER.encode[options.next_dealer],
        clock=_encode_clock(options.clock) if options.clock else None,
        skunk_points=options.rules.skunk_points if options.rules.skunk_pays_extra else None,
    )


def _encode_clock(clock: Clock) -> pb.Clock:
    return pb.Clock(
        per_move_seconds=clock.per_move_seconds,
        reserve_seconds=clock.reserve_seconds,
        on_timeout=enums.ON_TIMEOUT.encode[clock.on_timeout],
    )


def decode_options(message: pb.MatchOptions) -> MatchOptions:
    """Fills in the defaults. Raises `OptionsError`."""
    if message.first_dealer not in SEATS:
        raise OptionsError(f"The first dealer is seat 0 or 1, not {message.first_dealer}.")
    skunk_points = message.skunk_points if message.HasField("skunk_points") else WIN_POINTS
    try:
        return MatchOptions(
            Rules(message.target or 121, enums.COUNTING.decode(message.counting), skunk_points),
            message.games or 1,
            enums.LENGTH.decode(message.length),
            SEATS[message.first_dealer] if message.HasField("first_dealer") else None,
            enums.NEXT_DEALER.decode(message.next_dealer),
            _decode_clock(message.clock) if message.HasField("clock") else None,
        )
    except enums.UnknownValue as error:
        raise OptionsError(str(error)) from None


def _decode_clock(message: pb.Clock) -> Clock:
    on_timeout = enums.ON_TIMEOUT.decode(message.on_timeout)
    return Clock(message.per_move_seconds, message.reserve_seconds, on_timeout)


def encode_combinations(combinations: Combinations) -> list[pb.Combination]:
    kinds = enums.COMBINATION_KIND.encode
    return [
        pb.Combination(kind=kinds[c.kind], points=c.points, cards=encode_cards(c.cards))
        for c in combinations
    ]


def decode_combinations(messages: Iterable[pb.Combination]) -> Combinations:
    kind = enums.COMBINATION_KIND.decode
    return tuple([Combination(kind(m.kind), m.points, decode_cards(m.cards)) for m in messages])


def encode_game_result(result: GameResult) -> pb.GameResult:
    return pb.GameResult(
        winner=result.winner,
        ending=enums.ENDING.encode[result.ending],
        scores=result.scores,
        target=result.target,
        first_dealer=result.first_dealer,
        spread=result.spread,
        skunk=enums.SKUNK.encode[result.skunk],
    )


def decode_game_result(message: pb.GameResult) -> GameResult:
    return GameResult(
        SEATS[message.winner],
        enums.ENDING.decode(message.ending, unknown=Ending.RESIGNED),
        (message.scores[0], message.scores[1]),
        message.target,
        SEATS[message.first_dealer],
    )


def encode_match_result(result: MatchResult) -> pb.MatchResult:
    ending = enums.ENDING.encode[result.ending]
    return pb.MatchResult(winner=result.winner, ending=ending, wins=result.wins)


def decode_match_result(message: pb.MatchResult) -> MatchResult:
    """An ending from a later version is read as the nearest of ours: the match stopped early."""
    winner = SEATS[message.winner] if message.HasField("winner") else None
    nearest = Ending.CALLED_OFF if winner is None else Ending.RESIGNED
    return MatchResult(
        winner,
        enums.ENDING.decode(message.ending, unknown=nearest),
        (message.wins[0], message.wins[1]),
    )
