"""A ladder, as its log adds up."""

from collections import Counter
from dataclasses import dataclass, field

from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.common.language import tr
from pegboard.server.ladders.log_pb2 import LadderEntry, Leased, Reported, Settings
from pegboard.server.players.player import Player

LEASE_SECONDS = 180


@dataclass
class Version:
    id: str
    author: str
    number: int
    time: float
    works: bool | None = None
    """None until it has been tried."""
    failure: str = ""
    earlier_authors: list[str] = field(default_factory=list)
    """The accounts from which it has been handed over, the first one first."""


@dataclass
class Meeting:
    """From the side of the version whose id sorts first."""

    games: int = 0
    wins: int = 0
    adjusted_wins: float = 0


class Ladder:
    def __init__(self, ladder_id: str, code: str) -> None:
        self.id, self.code = ladder_id, code
        self.settings = Settings()
        self.directors: list[str] = []
        """Its creator is first."""
        self.entrants: dict[str, list[Version]] = {}
        self.removed: set[str] = set()
        self.versions: dict[str, Version] = {}
        self.size = 0
        self.leases: dict[str, tuple[Leased, float]] = {}
        """The batches that are not reported, each with the end of its lease."""
        self.reported: set[str] = set()
        self.meetings: dict[tuple[str, str], Meeting] = {}
        self.games: Counter[str] = Counter()
        self.wins: Counter[str] = Counter()
        self.forfeits: Counter[str] = Counter()
        self.plain_variance = self.adjusted_variance = 1.0
        """Their ratio is how many games each is worth, once its luck is taken out."""
        self.run_time = self.change_time = 0.0

    def apply(self, entry: LadderEntry) -> None:
        self.change_time = time = entry.time_ms / 1000
        if entry.HasField("settings"):
            self.settings = entry.settings
        if entry.director_added:
            self.directors.append(entry.director_added)
        if entry.director_removed:
            self.directors.remove(entry.director_removed)
        if entry.joined:
            self.entrants.setdefault(entry.joined, [])
            if entry.joined in self.removed:
                self.removed.remove(entry.joined)
                self._hand_back(entry.joined)
        if entry.removed or entry.erased:
            self.removed.add(entry.removed or entry.erased)
        if entry.handed_over_to:
            self._hand_over(entry.removed, entry.handed_over_to)
        for version in self.entrants.pop(entry.erased, ()):
            del self.versions[version.id]
        if (new := entry.submitted).id:
            own = self.entrants[new.author]
            own.append(Version(new.id, new.author, len(own) + 1, time))
            self.versions[new.id] = own[-1]
            self.size += new.size
        if entry.leased.id:
            self.leases[entry.leased.id], self.run_time = (entry.leased, time + LEASE_SECONDS), time
        if entry.reported.id:
            self._count(self.leases.pop(entry.reported.id)[0], entry.reported)
            self.reported.add(entry.reported.id)
            self.run_time = time

    def _hand_over(self, old_id: str, new_id: str) -> None:
        for version in self.entrants[old_id]:
            version.earlier_authors.append(old_id)
            version.author = new_id
        self._renumber()

    def _hand_back(self, old_id: str) -> None:
        for version in self.versions.values():
            if old_id in version.earlier_authors:
                del version.earlier_authors[version.earlier_authors.index(old_id) :]
                version.author = old_id
        self._renumber()

    def _renumber(self) -> None:
        self.entrants = {author: [] for author in self.entrants}
        for version in self.versions.values():
            self.entrants[version.author].append(version)
            version.number = len(self.entrants[version.author])

    def _count(self, batch: Leased, report: Reported) -> None:
        games = sum(report.wins)
        if batch.is_trial:
            version = self.versions.get(batch.sides[0])
            if version and version.works is None and (games or report.failure):
                version.works, version.failure = not report.failure, report.failure
        elif games:
            (one, other), rate = batch.sides, report.adjusted_win_rate
            meeting = self.meetings.setdefault((min(one, other), max(one, other)), Meeting())
            meeting.games += games
            meeting.wins += report.wins[one > other]
            meeting.adjusted_wins += games * (rate if one < other else 1 - rate)
            for side, wins, forfeits in zip(batch.sides, report.wins, report.forfeits, strict=True):
                self.games[side] += games
                self.wins[side] += wins
                self.forfeits[side] += forfeits
            if not any(report.forfeits):
                self.plain_variance += games * rate * (1 - rate)
                self.adjusted_variance += games**2 * report.variance

    def current(self) -> dict[str, Version]:
        """By entrant, the latest version that works."""
        return {
            author: working[-1]
            for author, own in self.entrants.items()
            if author not in self.removed and (working := [each for each in own if each.works])
        }

    def untried(self) -> list[Version]:
        return [
            v for v in self.versions.values() if v.works is None and v.author not in self.removed
        ]

    def has(self, player_id: str) -> bool:
        return player_id in self.entrants and player_id not in self.removed

    def may_direct(self, caller: Player | None) -> bool:
        if caller is None or caller.only_in:
            return False
        return caller.is_operator or caller.id in self.directors

    def is_frozen(self, now: float) -> bool:
        return 0 < self.settings.deadline_ms <= now * 1000


def not_found() -> Refusal:
    return Refusal(Reason.LADDER_NOT_FOUND, tr("There is no such ladder. Check its code or link."))
