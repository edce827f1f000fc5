"""Engine values as a match's log stores them, and back. log.proto is the format."""

from pegboard.engine import (
    DECK,
    Action,
    CallMuggins,
    Claim,
    Clock,
    Counting,
    Decline,
    Discard,
    Ending,
    GameResult,
    Length,
    MatchOptions,
    MatchResult,
    NextDealer,
    OnTimeout,
    PlayCard,
    Ready,
    ResignGame,
    ResignMatch,
    Rules,
    Seat,
)
from pegboard.engine.results import WIN_POINTS, tally
from pegboard.engine.seats import SEATS
from pegboard.server.matches import log_pb2 as pb
from pegboard.server.players.names import tidy_line
from pegboard.server.players.player import Player


def new_record(now: float, seat: Seat = Seat.FIRST) -> pb.MatchEntry:
    return pb.MatchEntry(time_ms=round(now * 1000), seat=seat)


def record_of(action: Action, seat: Seat, time_ms: int) -> pb.MatchEntry:
    if isinstance(action, PlayCard):  # four moves in five
        return pb.MatchEntry(time_ms=time_ms, seat=seat, play=action.card.index)
    record = pb.MatchEntry(time_ms=time_ms, seat=seat)
    match action:
        case Discard(cards):
            record.discard = bytes([card.index for card in cards])
        case Claim(points):
            record.claim = points
        case CallMuggins(points):
            record.muggins = points
        case Ready(randomness):
            record.ready = randomness
        case Decline(reason):
            record.decline, record.decline_reason = True, tidy_line("reason", reason)
        case ResignGame(game_number):
            record.resign_game = game_number
        case ResignMatch():
            record.resign_match = True
    return record


def read_action(record: pb.MatchEntry) -> Action | None:
    """None for an entry that is no player's action."""
    match record.WhichOneof("kind"):
        case "play":
            return PlayCard(DECK[record.play])
        case "discard":
            return Discard(tuple([DECK[index] for index in record.discard]))
        case "claim":
            return Claim(record.claim)
        case "muggins":
            return CallMuggins(record.muggins)
        case "ready":
            return Ready(record.ready)
        case "decline":
            return Decline()
        case "resign_game":
            return ResignGame(record.resign_game)
        case "resign_match":
            return ResignMatch()
    return None


def write_options(options: MatchOptions) -> pb.Options:
    stored = pb.Options(
        target=options.rules.target,
        counting=options.rules.counting.name,
        games=options.games,
        length=options.length.name,
        first_dealer=options.first_dealer,
        next_dealer=options.next_dealer.name,
        skunk_points=options.rules.skunk_points if options.rules.skunk_pays_extra else 0,
    )
    if clock := options.clock:
        stored.per_move, stored.reserve = clock.per_move_seconds, clock.reserve_seconds
        stored.on_timeout = clock.on_timeout.name
    return stored


def read_options(stored: pb.Options) -> MatchOptions:
    clock = None
    if stored.per_move:
        clock = Clock(stored.per_move, stored.reserve, OnTimeout[stored.on_timeout])
    return MatchOptions(
        Rules(stored.target, Counting[stored.counting], stored.skunk_points or WIN_POINTS),
        stored.games,
        Length[stored.length],
        SEATS[stored.first_dealer] if stored.HasField("first_dealer") else None,
        NextDealer[stored.next_dealer],
        clock,
    )


def write_sitter(player: Player, request_id: str = "") -> pb.Sitter:
    return pb.Sitter(
        player_id=player.id,
        name=player.name,
        is_bot=player.is_bot,
        is_house=player.is_house,
        request_id=request_id,
    )


def read_sitter(stored: pb.Sitter) -> Player:
    return Player(stored.player_id, stored.name, stored.is_bot, stored.is_house)


def write_game_result(result: GameResult) -> pb.GameOutcome:
    return pb.GameOutcome(
        winner=result.winner,
        ending=result.ending.name,
        scores=result.scores,
        first_dealer=result.first_dealer,
    )


def read_game_result(stored: pb.GameOutcome, target: int) -> GameResult:
    scores = stored.scores[0], stored.scores[1]
    return GameResult(
        SEATS[stored.winner], Ending[stored.ending], scores, target, SEATS[stored.first_dealer]
    )


def write_match_result(result: MatchResult) -> pb.MatchOutcome:
    return pb.MatchOutcome(winner=result.winner, ending=result.ending.name)


def read_match_result(stored: pb.MatchOutcome, games: tuple[GameResult, ...]) -> MatchResult:
    winner = SEATS[stored.winner] if stored.HasField("winner") else None
    return MatchResult(winner, Ending[stored.ending], tally(games))
