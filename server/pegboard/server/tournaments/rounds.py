"""Entrants, rounds, pairings and games."""

from dataclasses import dataclass, field
from enum import Enum, auto

from pegboard.server.players.player import Player
from pegboard.server.tournaments.scoring import Result, Scoring, Tally


@dataclass(slots=True)
class Entrant:
    number: int
    player: Player
    name: str
    member_number: str
    roster_seed: int
    is_late: bool
    withdrawn: bool = False
    barred: bool = False
    """Withdrawn by a director, so that only a director can let them back."""
    over_the_board: bool = False
    is_anchor: bool = False
    loses_byes: bool = False
    partner: Player | None = None
    other_player_ids: tuple[str, ...] = ()
    """Players whom the club has merged with theirs."""

    @property
    def players(self) -> list[Player]:
        return [self.player, self.partner] if self.partner else [self.player]


class RoundKind(Enum):
    """The names are stored."""

    MAIN = auto()
    MAKE_UP = auto()
    KNOCKOUT = auto()
    TIE_BREAK = auto()
    DOUBLE_ELIMINATION = auto()


@dataclass(slots=True)
class Game:
    number: int
    result: Result | None = None
    from_match: bool = False
    played_in: str = ""
    """The last match that gave it a result, even if a director has corrected that."""
    revision: int = 0
    """How many times its match has been called off or overruled. Each revision has a new match."""
    reports: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """The scores that each side has reported."""


@dataclass(slots=True)
class Pairing:
    id: int
    round: "Round" = field(repr=False, compare=False)
    table: int
    position: int
    entrants: tuple[int, ...]
    over_the_board: bool
    games: list[Game]
    tallies: list[Tally]
    is_fixed: bool
    """Whether a director chose that these two meet."""
    extra_for: int = 0
    """The entrant for whom it does not count."""
    bracket: str = ""
    results_in: int = 0

    @property
    def is_decided(self) -> bool:
        if self.results_in == len(self.games):
            return True
        return self.round.is_bracket and not all(map(self._wins_needed, (0, 1)))

    @property
    def winner(self) -> int | None:
        if len(self.entrants) == 1:
            is_bye = self.games or self.round.is_bracket
            return self.entrants[0] if is_bye else None
        first, second = (tally.wins for tally in self.tallies)
        return self.entrants[second > first] if self.is_decided and first != second else None

    @property
    def losers(self) -> list[int]:
        return (
            [n for n in self.entrants if n != self.winner] if self.table and self.is_decided else []
        )

    @property
    def open_games(self) -> list[Game]:
        """Those still to be played."""
        return [] if self.is_decided else [game for game in self.games if game.result is None]

    @property
    def reported_games(self) -> list[Game]:
        """Those whose reported scores are not confirmed yet, or disagree."""
        return [game for game in self.open_games if game.reports]

    def games_to_forfeit(self, winner: int | None) -> list[Game]:
        """Every open game or, in a bracket, as many as that side needs."""
        if self.round.is_bracket and winner is not None and self.games:
            return self.open_games[: self._wins_needed(winner)]
        return self.open_games

    def _wins_needed(self, side: int) -> int:
        return max(len(self.games) // 2 + 1 - self.tallies[side].wins, 0)

    def set_result(self, game: Game, result: Result | None, scoring: Scoring) -> None:
        for changed, sign in ((game.result, -1), (result, 1)):
            if changed:
                self.results_in += sign
                self.tallies = [
                    tally.plus(changed.tally(side, scoring), sign)
                    for side, tally in enumerate(self.tallies)
                ]
        game.result = result
        game.reports.clear()


@dataclass(slots=True)
class Round:
    number: int
    kind: RoundKind
    begun: bool
    seeds: list[int]
    """In a knockout's first round, its entrants from the top seed down."""
    bracket_size: int
    pairings: list[Pairing] = field(default_factory=list)
    version: int = 0
    """The tournament's version when this round last changed."""

    @property
    def is_bracket(self) -> bool:
        """Whether each pairing sends its winner on, and so ends once one side has most games."""
        return self.bracket_size > 0

    @property
    def is_qualifying(self) -> bool:
        return self.kind in (RoundKind.MAIN, RoundKind.MAKE_UP)

    @property
    def fixed_pairs(self) -> list[tuple[int, int]]:
        return [(p.entrants[0], p.entrants[1]) for p in self.pairings if p.is_fixed]

    @property
    def is_complete(self) -> bool:
        return all(pairing.is_decided for pairing in self.pairings)

    @property
    def has_scores(self) -> bool:
        games = [game for pairing in self.pairings for game in pairing.games]
        return any(game.reports or (game.result and game.result.was_played) for game in games)
