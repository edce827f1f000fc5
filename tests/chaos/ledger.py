"""What the clients sent and were told, and what was done to the site."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from pegboard.engine import Action, Event, Seat
from pegboard.v1.tournament_pb2 import TournamentState


@dataclass(slots=True)
class Sent:
    seat: Seat
    prompt_id: str
    action: Action
    event_number: int | None = None
    """From the acknowledgement, if there was one."""


class Sighting(NamedTuple):
    """One update."""

    point: str
    last_event: int
    events: tuple[Event, ...]


class Viewer(NamedTuple):
    name: str
    seat: Seat | None


@dataclass
class Told:
    """All about one match."""

    sent: list[Sent] = field(default_factory=list)
    seen: dict[Viewer, list[Sighting]] = field(default_factory=lambda: defaultdict(list))
    absentee: Seat | None = None
    """The seat that is meant to run out of time."""


class Outage(NamedTuple):
    fault: str
    since: float
    until: float


@dataclass
class Ledger:
    matches: dict[str, Told] = field(default_factory=lambda: defaultdict(Told))
    tournament: TournamentState | None = None
    complaints: list[str] = field(default_factory=list)
    """What a client raised or a server logged, and should not have."""
    transports: Counter[str] = field(default_factory=Counter)
    """Acknowledged actions, by transport."""
    inflicted: Counter[str] = field(default_factory=Counter)
    outages: list[Outage] = field(default_factory=list)
    unreplicated: int = 0
    """Match entries that a primary had and its replica lacked, when the primary was killed."""
