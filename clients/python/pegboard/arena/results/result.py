"""What a run found. docs/arena.md describes the same fields as JSON."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from pegboard.arena.results.estimates import Pairs
from pegboard.arena.results.sprt import Sprt, SprtVerdict


@dataclass(frozen=True)
class Points:
    """Means over the deals that were played to their end."""

    deals: int
    hand: float
    crib: float
    play: float
    """With his heels."""


@dataclass(frozen=True)
class Standing:
    """One entrant, over all its games."""

    name: str
    rank: int
    games: int
    wins: int
    win_rate: float
    interval: tuple[float, float]
    """The 95% confidence interval of the win rate."""
    rating: float
    """In Elo, where the field averages 0."""
    spread: float
    """The mean of its final score less its opponent's. This and the next two omit forfeits."""
    skunks: int
    skunked: int
    forfeits: int
    as_dealer: Points
    as_pone: Points
    mean_decision_ms: float | None
    """None if it was never timed, as an online bot is not."""
    longest_decision_ms: float | None


@dataclass(frozen=True)
class Pairing:
    """The games between two entrants, from the side of the first."""

    names: tuple[str, str]
    wins: tuple[int, int]
    pairs: Pairs
    win_rate: float
    interval: tuple[float, float]
    elo: float | None
    """None stands for infinity, when one of them won every game."""
    elo_interval: tuple[float | None, float | None]
    adjusted_win_rate: float
    """With the luck of the deals and starters taken out."""
    adjusted_interval: tuple[float, float]
    spread: float
    """The mean lead at a game's end, with the luck taken out. Pairs with a forfeit are omitted."""
    spread_interval: tuple[float, float]


@dataclass(frozen=True)
class BotFault:
    """A bot crashed, hung or broke a rule."""

    entrant: str
    reason: str
    pairing: tuple[str, str]
    seed: str
    """A run of this pairing with this seed begins with that game."""
    forfeited: bool
    """False if the game had ended already, as when `game_ended` raises."""


@dataclass(frozen=True)
class Result:
    seed: str
    duplicate: bool
    games: int
    wins: tuple[int, ...]
    """In the order that the entrants were given, as `standings` is."""
    digest: str
    """A hash of every game's moves, in order."""
    standings: tuple[Standing, ...]
    pairings: tuple[Pairing, ...]
    faults: tuple[BotFault, ...]
    skipped: Mapping[str, str]
    """The submissions that did not load, and why."""
    withdrawn: tuple[str, ...]
    """The submissions that kept hanging or dying, and forfeited the rest of their games."""
    sprt: Sprt | None
    verdict: SprtVerdict | None
    seconds: float
    evidence: float | None
    """How near a sequential test is to its verdict: it fails at -1 and passes at 1."""
    was_stopped: bool
    """By Ctrl-C or an error, before all its games were played."""

    def to_json(self) -> dict[str, Any]:
        fields = asdict(self)
        for pairing in fields["pairings"]:
            pairing["pairs"] = pairing["pairs"]._asdict()
        return fields
