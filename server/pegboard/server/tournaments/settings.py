"""How a tournament is run: its settings, and the presets."""

import json
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from enum import StrEnum
from typing import Any

from pegboard.engine import Clock, Counting, MatchOptions, Rules, Seat
from pegboard.engine.results import WIN_POINTS
from pegboard.server.tournaments.scoring import Scoring


class FormatName(StrEnum):
    QUALIFYING = "qualifying"
    SWISS = "swiss"
    ROUND_ROBIN = "round-robin"
    KNOCKOUT = "knockout"
    ROTATION = "rotation"
    DOUBLE_ELIMINATION = "double-elimination"


class PlayoffFormat(StrEnum):
    KNOCKOUT = "knockout"
    DOUBLE_ELIMINATION = "double-elimination"


class SeasonScoring(StrEnum):
    SUM = "sum"
    GRASS_ROOTS = "grass-roots"


class OddField(StrEnum):
    BYE = "bye"
    PLAY_AFTERWARDS = "play-afterwards"


class Entry(StrEnum):
    OPEN = "open"
    CODE = "code"
    ROSTER = "roster"


class WhoCounts(StrEnum):
    AUTOMATIC = "automatic"
    MANUAL = "manual"
    MUGGINS = "muggins"


@dataclass(frozen=True, slots=True)
class Settings:
    """tournament.proto says what each means. The names and the choices' words are stored."""

    name: str = "Club night"
    season: str = ""
    format: FormatName = FormatName.QUALIFYING
    rounds: int = 9
    games_per_pairing: int = 1
    playoff: bool = False
    playoff_size: int = 0
    best_of: int = 3
    odd_field: OddField = OddField.PLAY_AFTERWARDS
    entry: Entry = Entry.CODE
    over_the_board: bool = False
    director_starts_rounds: bool = False
    wait_seconds: float = 600
    for_bots: bool = False
    duplicate: bool = False
    rated: bool = False
    target: int = 121
    counting: WhoCounts = WhoCounts.AUTOMATIC
    per_move_seconds: float = 0
    reserve_seconds: float = 0
    skunk_points: int = 3
    tie_breaks: str = "wins, spread, plus-spread, head-to-head"
    season_scoring: SeasonScoring = SeasonScoring.SUM
    playoff_format: PlayoffFormat = PlayoffFormat.KNOCKOUT
    start_time: str = ""

    @property
    def scoring(self) -> Scoring:
        return Scoring(self.target, self.skunk_points)

    @property
    def starts_at(self) -> float | None:
        return datetime.fromisoformat(self.start_time).timestamp() if self.start_time else None

    def game_options(self, first_dealer: Seat, *, in_bracket: bool = False) -> MatchOptions:
        """In a bracket only the winner goes on, so a skunk gains nothing."""
        # Even an untimed game has a time limit, or one absent player would hold up the round.
        clock = Clock(self.per_move_seconds or self.wait_seconds, self.reserve_seconds)
        skunk_points = WIN_POINTS if in_bracket else self.skunk_points
        rules = Rules(self.target, Counting[self.counting.name], skunk_points)
        return MatchOptions(rules, first_dealer=first_dealer, clock=clock)


PRESETS = {
    "club-night": Settings(),
    "grass-roots": Settings(
        name="Grass Roots night",
        format=FormatName.ROTATION,
        over_the_board=True,
        entry=Entry.ROSTER,
        season_scoring=SeasonScoring.GRASS_ROOTS,
    ),
    "open": Settings(name="Open", rounds=12, playoff=True, entry=Entry.OPEN),
    "bot-league": Settings(
        name="Bot league",
        format=FormatName.ROUND_ROBIN,
        games_per_pairing=100,
        for_bots=True,
        wait_seconds=30,
        per_move_seconds=30,
        reserve_seconds=60,
    ),
}

TYPES: dict[str, Any] = {field.name: field.type for field in fields(Settings)}


def to_json(settings: Settings) -> str:
    return json.dumps(asdict(settings))


def from_json(text: str) -> Settings:
    return Settings(**{name: TYPES[name](value) for name, value in json.loads(text).items()})
