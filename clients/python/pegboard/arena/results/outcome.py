"""What the arena keeps of a game."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from pegboard.arena.players.seated import Conduct
from pegboard.arena.schedule import Fixture
from pegboard.engine import Ending, Event, Skunk, format_cards
from pegboard.engine import events as ev
from pegboard.engine.events import ScoreReason

_PARTS = {
    ScoreReason.HAND: "hand",
    ScoreReason.CRIB: "crib",
    ScoreReason.PLAY: "play",
    ScoreReason.HEELS: "play",
}
_MOVES = {ev.CardPlayed, ev.Discarded, ev.StarterTurned, ev.Claimed, ev.MugginsCalled}
_SCORES = {ev.Scored, ev.DealEnded}

Counts = Counter[tuple[bool, str]]
"""By whether the player dealt: the points in "hand", "crib" and "play", and the "deals"."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """Pairs go by the fixture's sides, whatever seats a server gave them."""

    fixture: Fixture
    winner: int
    conduct: tuple[Conduct, Conduct]
    is_forfeit: bool
    spread: int = 0
    is_skunk: bool = False
    moves: str = ""
    points: tuple[Counts, Counts] = field(default_factory=lambda: (Counter(), Counter()))
    """In the deals that were played to their end."""
    record: str = ""
    luck: float = 0
    """How far the cards raised the first side's chance of winning."""


def outcome_of(
    fixture: Fixture, events: Sequence[Event], conduct: Sequence[Conduct], record: str, target: int
) -> Outcome:
    """`events` have every card, and `conduct` goes by side."""
    from pegboard.arena.results.luck import luck_of  # only a process that referees needs NumPy

    result = next(event.result for event in reversed(events) if isinstance(event, ev.GameEnded))
    first = result.first_dealer
    winner, is_forfeit = result.winner ^ first, result.ending is not Ending.PEGGED_OUT
    if is_forfeit and not conduct[1 - winner].fault:
        conduct[1 - winner].fault = "It resigned."
    return Outcome(
        fixture,
        winner,
        (conduct[0], conduct[1]),
        is_forfeit,
        result.spread,
        result.skunk is not Skunk.NONE,
        _moves(events, first),
        _points(events, first),
        record,
        luck_of(events, target, int(sha256(f"luck|{fixture.deals}".encode()).hexdigest(), 16)),
    )


def _moves(events: Sequence[Event], first: int) -> str:
    moves: list[str] = []
    discards = ["", ""]
    for event in [event for event in events if type(event) in _MOVES]:
        if isinstance(event, ev.CardPlayed):
            moves.append(event.card.name)
        elif isinstance(event, ev.Discarded):
            discards[event.seat ^ first] = format_cards(sorted(event.cards))
        elif isinstance(event, ev.StarterTurned):
            moves += discards  # on a server they race, so their order in time means nothing
        elif isinstance(event, ev.Claimed | ev.MugginsCalled):
            moves.append(str(event.points))
    return " ".join(moves)


def _points(events: Sequence[Event], first: int) -> tuple[Counts, Counts]:
    points: tuple[Counts, Counts] = Counter(), Counter()
    scored: list[ev.Scored] = []
    for event in [event for event in events if type(event) in _SCORES]:
        if isinstance(event, ev.Scored) and event.reason in _PARTS:
            scored.append(event)
        elif isinstance(event, ev.DealEnded):
            if len(event.shown) == 3:
                for seat in (0, 1):
                    points[seat ^ first][seat == event.dealer, "deals"] += 1
                for score in scored:
                    part = score.seat == event.dealer, _PARTS[score.reason]
                    points[score.seat ^ first][part] += score.points
            scored.clear()
    return points
