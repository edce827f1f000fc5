"""What a scorecard adds to the standings."""

from collections.abc import Iterable, Iterator

from pegboard.engine.results import SKUNK_SPREAD
from pegboard.server.tournaments.log_pb2 import Card, CardLine
from pegboard.server.tournaments.scoring import Scoring, Tally
from pegboard.server.tournaments.standings import Meeting


def card_of(entrant: int, lines: list[CardLine]) -> Card:
    return Card(
        entrant=entrant,
        games=len(lines),
        game_points=sum(line.game_points for line in lines),
        wins=sum(line.game_points > 0 for line in lines),
        spread=sum(line.spread for line in lines),
        plus_spread=sum(max(line.spread, 0) for line in lines),
        lines=lines,
    )


def tally_of(card: Card, scoring: Scoring) -> Tally:
    skunks = sum(line.game_points > 0 and line.spread >= SKUNK_SPREAD for line in card.lines)
    if scoring.skunk_points > 2:
        skunks = (card.game_points - 2 * card.wins) // (scoring.skunk_points - 2)
    losses = card.games - card.wins
    return Tally(card.game_points, card.wins, card.spread, card.plus_spread, losses, skunks)


def card_meetings(cards: Iterable[Card]) -> Iterator[Meeting[int]]:
    for card in cards:
        for line in card.lines:
            if line.opponent:
                yield card.entrant, line.opponent, 1 if line.game_points else -1
