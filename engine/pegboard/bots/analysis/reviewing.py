"""Going through a game: its decisions, its ups and downs, and what decided it."""

from dataclasses import dataclass, replace
from math import fsum

from pegboard.bots.analysis.decisions import Decision, judge
from pegboard.bots.analysis.outlook import outlook
from pegboard.engine import Ending, Game, GameResult, Seat
from pegboard.engine.record import Record, Replay, replay


@dataclass(frozen=True, slots=True)
class Moment:
    """A point on the game's chart. Pairs go by seat."""

    deal_number: int
    """The deal of the move just made."""
    scores: tuple[int, int]
    winning_chances: tuple[float, float]
    """As an onlooker would put them, who sees both hands but not the deck."""


@dataclass(frozen=True, slots=True)
class Split:
    """How one player's winning chance got from `start` to `end`: `start + cards + play == end`."""

    start: float
    """From the score and the first deal, before any card was seen."""
    cards: float
    """Luck: the hands, the starters, and how sound risks turned out."""
    play: float
    """What the opponent gave up, less what the player did."""
    end: float
    """1 for a win and 0 for a loss, or the chance where an unfinished record stops."""


@dataclass(frozen=True, slots=True)
class Review:
    players: tuple[str, str]
    result: GameResult | None
    """None if the record stops before the end."""
    decisions: tuple[Decision, ...]
    """Every move but the playing of an only legal card."""
    moments: tuple[Moment, ...]
    """The start, one after each move, and one for a resignation or a loss on time."""
    forfeited: float
    """The chance that the loser still had, on resigning or running out of time."""
    skunk_points: int
    """What a skunk was worth, where a win is 2. The decisions are judged for that."""

    def cost(self, seat: Seat) -> float:
        """All the chances that a player gave up, by moves and by forfeit. It can pass 1."""
        lost = self.result is not None and self.result.winner != seat
        moves = fsum([decision.cost for decision in self.decisions if decision.seat == seat])
        return moves + (self.forfeited if lost else 0)

    def split(self, seat: Seat) -> Split:
        start, end = self.moments[0].winning_chances[seat], self.moments[-1].winning_chances[seat]
        play = self.cost(Seat(seat).other) - self.cost(seat)
        return Split(start, end - start - play, play, end)


def review(record: Record, *, skunk_points: int | None = None) -> Review:
    """Judge the moves for what the record's rules pay for a skunk, or else for `skunk_points`.

    Raises `IllegalRecord` if the game cannot have happened, and `OptionsError` for the points.
    """
    if skunk_points is not None:
        record = replace(record, rules=replace(record.rules, skunk_points=skunk_points))
    replayed = replay(record)
    steps, result = replayed.steps, replayed.game.result
    decisions = [
        judge(step, number)
        for number, step in enumerate(steps, 1)
        if len(step.before.legal_moves(step.seat)) > 1
    ]
    moments = [_moment(_start(record, replayed), deal_number=1)]
    for before, seat, move, _ in steps:
        moments.append(_moment(before.move(seat, move)[0], before.deal.number))
    forfeited = 0.0
    if result and result.ending is not Ending.PEGGED_OUT:
        forfeited = moments[-1].winning_chances[result.winner.other]
        moments.append(_moment(replayed.game, len(record.deals)))
    return Review(
        record.players,
        result,
        tuple(decisions),
        tuple(moments),
        forfeited,
        record.rules.skunk_points,
    )


def _start(record: Record, replayed: Replay) -> Game:
    """Dealt afresh, because a game that was resigned at once has no step to take it from."""
    decks, dealer = replayed.game.decks, replayed.game.first_dealer
    return Game.start(record.rules, decks, dealer=dealer, scores=record.start_scores)[0]


def _moment(game: Game, deal_number: int) -> Moment:
    first = outlook(game, Seat.FIRST)
    return Moment(deal_number, game.scores, (first, 1 - first))
