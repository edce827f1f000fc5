"""Adding up games, in the order of the schedule."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from pegboard.arena.players.seated import Conduct
from pegboard.arena.results.adjusted import SPREAD_OF_A_WIN, AdjustedMean
from pegboard.arena.results.estimates import Pairs, elo_of, ratings
from pegboard.arena.results.outcome import Counts, Outcome
from pegboard.arena.results.result import BotFault, Pairing, Points, Standing

_GROWTH = 1.02
"""How much further a run gets between two points of its history."""


@dataclass
class Totals:
    """One entrant's."""

    games: int = 0
    wins: int = 0
    pairs: Pairs = field(default_factory=Pairs)
    history: list[Pairs] = field(default_factory=list)
    finished: int = 0
    spread: int = 0
    skunks: int = 0
    skunked: int = 0
    forfeits: int = 0
    points: Counts = field(default_factory=Counter)
    timing: Conduct = field(default_factory=Conduct)
    stopped_in_a_row: int = 0

    def add_game(self, outcome: Outcome, side: int) -> None:
        won, conduct = outcome.winner == side, outcome.conduct[side]
        self.games += 1
        self.wins += won
        if outcome.is_forfeit:
            self.forfeits += not won
        else:
            self.finished += 1
            self.spread += outcome.spread if won else -outcome.spread
            self.skunks += outcome.is_skunk and won
            self.skunked += outcome.is_skunk and not won
        self.points.update(outcome.points[side])
        self.timing.decisions += conduct.decisions
        self.timing.seconds += conduct.seconds
        self.timing.longest = max(self.timing.longest, conduct.longest)
        if conduct.was_stopped:
            self.stopped_in_a_row += 1
        elif not (won and outcome.is_forfeit):  # then it may never have been asked to move
            self.stopped_in_a_row = 0

    def add_pair(self, wins: int) -> None:
        self.pairs = self.pairs.plus(wins)
        if not self.history or sum(self.pairs) >= sum(self.history[-1]) * _GROWTH:
            self.history.append(self.pairs)


class PairScores(NamedTuple):
    """The earlier entrant's, adjusted for luck, and as win rates."""

    by_wins: float
    by_spread: float
    was_forfeited_to_it: bool


class Tally:
    def __init__(self, names: Mapping[int, str]) -> None:
        self.names = names
        self.games = 0
        self.totals = {number: Totals() for number in names}
        self.faults: list[BotFault] = []
        self.digest = sha256()
        self._wins: Counter[tuple[int, int]] = Counter()
        self._pairs: defaultdict[tuple[int, int], Pairs] = defaultdict(Pairs)
        self._adjusted: defaultdict[tuple[int, int], AdjustedMean] = defaultdict(AdjustedMean)
        self._spreads: defaultdict[tuple[int, int], AdjustedMean] = defaultdict(AdjustedMean)
        self._first_games: dict[int, Outcome] = {}

    def add(self, outcome: Outcome) -> PairScores | None:
        """Returns the pair's scores, if this game completes one."""
        fixture = outcome.fixture
        winner, loser = fixture.sides[outcome.winner], fixture.sides[1 - outcome.winner]
        one, other = sorted(fixture.sides)
        self.games += 1
        self.digest.update(f"{outcome.moves} {outcome.winner}\n".encode())
        self._wins[winner, loser] += 1
        for side, number in enumerate(fixture.sides):
            self.totals[number].add_game(outcome, side)
            if reason := outcome.conduct[side].fault:
                pairing = self.names[one], self.names[other]
                forfeited = outcome.is_forfeit and number == loser
                self.faults.append(
                    BotFault(self.names[number], reason, pairing, fixture.seed, forfeited)
                )
        pair = fixture.number // 2
        if pair not in self._first_games:
            self._first_games[pair] = outcome
            return None
        return self._add_pair(one, other, (self._first_games.pop(pair), outcome))

    def _add_pair(self, one: int, other: int, games: Sequence[Outcome]) -> PairScores:
        won = [game for game in games if game.fixture.sides[game.winner] == one]
        self._pairs[one, other] = self._pairs[one, other].plus(len(won))
        self.totals[one].add_pair(len(won))
        self.totals[other].add_pair(2 - len(won))
        luck = sum(game.luck if game.fixture.sides[0] == one else -game.luck for game in games) / 2
        by_wins = by_spread = self._adjusted[one, other].add(len(won) / 2, luck)
        if not any(game.is_forfeit for game in games):
            lead = sum(game.spread if game in won else -game.spread for game in games) / 2
            by_spread = self._spreads[one, other].add(0.5 + lead / SPREAD_OF_A_WIN, luck)
        return PairScores(by_wins, by_spread, any(game.is_forfeit for game in won))

    def standings(self) -> tuple[Standing, ...]:
        # Rounded, so that entrants with the same results share a rank.
        rated = {n: round(r, 1) + 0.0 for n, r in ratings(list(self.names), self._wins).items()}
        return tuple([self._standing(n, rated[n], list(rated.values())) for n in self.names])

    def pairings(self) -> tuple[Pairing, ...]:
        met = sorted({(min(sides), max(sides)) for sides in self._wins})
        return tuple([self._pairing(one, other) for one, other in met])

    def _standing(self, number: int, rating: float, field: Sequence[float]) -> Standing:
        totals = self.totals[number]
        timing = totals.timing
        return Standing(
            self.names[number],
            1 + sum(theirs > rating for theirs in field),
            totals.games,
            totals.wins,
            *estimate(totals.wins, totals.games, totals.pairs),
            rating,
            totals.spread / max(totals.finished, 1),
            totals.skunks,
            totals.skunked,
            totals.forfeits,
            _points(totals.points, is_dealer=True),
            _points(totals.points, is_dealer=False),
            1000 * timing.seconds / timing.decisions if timing.decisions else None,
            1000 * timing.longest if timing.decisions else None,
        )

    def _pairing(self, one: int, other: int) -> Pairing:
        wins, pairs = (self._wins[one, other], self._wins[other, one]), self._pairs[one, other]
        win_rate, (low, high) = estimate(wins[0], sum(wins), pairs)
        names, elo = (self.names[one], self.names[other]), elo_of(win_rate)
        adjusted, spread = self._adjusted[one, other], self._spreads[one, other]
        return Pairing(
            *(names, wins, pairs, win_rate, (low, high), elo, (elo_of(low), elo_of(high))),
            _rate(adjusted.mean),
            (_rate(adjusted.interval[0]), _rate(adjusted.interval[1])),
            _spread(spread.mean),
            (_spread(spread.interval[0]), _spread(spread.interval[1])),
        )


def _rate(score: float) -> float:
    return min(max(score, 0), 1)


def _spread(score: float) -> float:
    return (score - 0.5) * SPREAD_OF_A_WIN


def estimate(wins: int, games: int, pairs: Pairs) -> tuple[float, tuple[float, float]]:
    """A game without its partner counts in the win rate, but does not narrow the interval."""
    win_rate = wins / games if games else 0.5
    low, high = pairs.interval()
    return win_rate, (min(low, win_rate), max(high, win_rate))


def _points(counts: Counts, *, is_dealer: bool) -> Points:
    deals = counts[is_dealer, "deals"]
    hand, crib, play = [counts[is_dealer, p] / max(deals, 1) for p in ("hand", "crib", "play")]
    return Points(deals, hand, crib, play)
