"""A night on paper: seats are drawn once, and everybody but the anchors moves one after each game.

Every round is paired at the start. An entrant's scorecard counts in place of their results.
"""

from collections.abc import Iterable, Sequence

from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.cards.totals import card_meetings, tally_of
from pegboard.server.tournaments.formats import draw
from pegboard.server.tournaments.formats.format import Plan
from pegboard.server.tournaments.formats.pairing import Field, Pair, circle_round
from pegboard.server.tournaments.formats.qualifying import Qualifying
from pegboard.server.tournaments.rounds import RoundKind
from pegboard.server.tournaments.scoring import Tally
from pegboard.server.tournaments.standings import Meeting


class Rotation(Qualifying):
    most_entrants = 500

    def can_pair(self) -> bool:
        return True

    def has_its_results(self) -> bool:
        return not self.awaited()

    def awaited(self) -> set[int]:
        """Those who have neither a card nor a result for each of their games."""
        tournament = self.tournament
        unplayed = [pairing for pairing in self.counted_pairings() if not pairing.is_decided]
        waiting = {n for pairing in unplayed for n in pairing.entrants if n != pairing.extra_for}
        return waiting.intersection(tournament.active).difference(tournament.cards)

    def totals(self) -> dict[int, Tally]:
        scoring, cards = self.tournament.settings.scoring, self.tournament.cards
        return super().totals() | {
            number: tally_of(card, scoring) for number, card in cards.items()
        }

    def meetings(self) -> Iterable[Meeting[int]]:
        cards = self.tournament.cards
        yield from (meeting for meeting in super().meetings() if meeting[0] not in cards)
        yield from card_meetings(cards.values())

    def next_round(self) -> Plan:
        tournament = self.tournament
        order = draw.by_lot(tournament)
        plan = super().next_round()
        is_as_drawn = len(order) == len(tournament.active) and not tournament.fixed_pairs
        if self._has_main_round() and is_as_drawn and self._has_kept_to_the_schedule():
            # Once everybody has met, the rotation simply goes round again.
            pairs = self._scheduled(len(tournament.rounds_of(RoundKind.MAIN)))
            return Plan(Field([], set()), lambda _: self._seated(plan.make_round(pairs)))
        return Plan(plan.to_pair, lambda found: self._seated(plan.make_round(found)))

    def arrange(self, field: Field) -> None:
        field.preferred = self._scheduled(len(self.tournament.rounds_of(RoundKind.MAIN)))

    def has_round_for_latecomer(self) -> bool:
        return not self.tournament.has_started

    def _anchors(self) -> list[int]:
        return [n for n in self.tournament.active if self.tournament.entrants[n].is_anchor]

    def _scheduled(self, number: int) -> list[Pair]:
        anchors = self._anchors()
        others = [each for each in draw.by_lot(self.tournament) if each not in anchors]
        return rotation_round(
            others + anchors, len(anchors), self.tournament.settings.rounds, number
        )

    def _has_kept_to_the_schedule(self) -> bool:
        return all(
            {frozenset(p.entrants) for p in each.pairings if p.table}
            == set(map(frozenset, self._scheduled(n)))
            for n, each in enumerate(self.tournament.rounds_of(RoundKind.MAIN))
        )

    def _seated(self, paired: pb.Paired) -> pb.Paired:
        """The first anchor is always at table 1, the second at table 2, and so on."""
        games = [pair for pair in paired.pairs if len(pair.entrants) == 2]
        tables: dict[int, pb.Pair] = {}
        for table, anchor in enumerate(self._anchors()[: len(games)]):
            if pair := next((pair for pair in games if anchor in pair.entrants), None):
                tables[table] = games.pop(games.index(pair))
        rest = iter(games)
        seated = [tables.get(table) or next(rest) for table in range(len(tables) + len(games))]
        alone = [pair for pair in paired.pairs if len(pair.entrants) == 1]
        return pb.Paired(kind=paired.kind, begun=True, pairs=seated + alone)


def rotation_round(order: Sequence[int], anchors: int, rounds: int, number: int) -> list[Pair]:
    """The anchors are last in `order`. An odd number of players must move, so one more may stay."""
    anchors += (len(order) - anchors) % 2 == 0
    moving, staying = order[: len(order) - anchors], list(order[len(order) - anchors :])
    if anchors < 2 or len(moving) < max(rounds + len(order) % 2 * 2, anchors + 1):
        return circle_round(order, number)  # anchors never meet, so too many would force repeats
    pairs = circle_round(moving, number)
    visitors = [moving[number % len(moving)]] if anchors % 2 else []
    for _ in range(anchors // 2):
        visitors += pairs.pop()
    hosted = list(zip(staying, visitors, strict=True))
    return pairs + [(a, b) if number % 2 else (b, a) for a, b in hosted]
