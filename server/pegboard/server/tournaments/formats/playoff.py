"""Any other format, followed by a playoff among its leaders."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from pegboard.server.common.errors import bad_request
from pegboard.server.common.language import tr
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats import draw
from pegboard.server.tournaments.formats.format import Format, Plan, add_pairing, placed, ready
from pegboard.server.tournaments.formats.knockout import Knockout
from pegboard.server.tournaments.formats.pairing import Pair
from pegboard.server.tournaments.rounds import Pairing, Round, RoundKind
from pegboard.server.tournaments.scoring import Tally
from pegboard.server.tournaments.standings import Meeting, Standing


class WithPlayoff(Format):
    def __init__(self, main: Format, playoff: Knockout) -> None:
        super().__init__(main.tournament)
        self._main = main
        self._playoff = playoff

    @property
    def _current(self) -> Format:
        return self._playoff if self._playoff.rounds else self._main

    def is_decided(self) -> bool:
        if self._playoff.rounds or not self._main.is_decided():
            return self._playoff.is_decided()
        return self.playoff_places() < 2

    def has_its_results(self) -> bool:
        return (
            self._main.has_its_results()
            if self.tournament.is_on_paper
            else super().has_its_results()
        )

    def can_pair(self) -> bool:
        is_scheduling = self.tournament.is_on_paper and not self._main.is_decided()
        return is_scheduling or self.has_its_results()

    def next_round(self) -> Plan:
        if not self._current.is_decided():
            return self._current.next_round()
        contenders, size = self._contenders(), self.playoff_places()
        if len(contenders) > size and contenders[size - 1].place == contenders[size].place:
            return self._tie_break(contenders, size)
        return self._playoff.first_round([line.who for line in contenders[:size]])

    def playoff_places(self) -> int:
        """Somebody who came too late to be paired neither qualifies nor enlarges the playoff."""
        if rounds := self._playoff.rounds:
            return len(rounds[0].seeds)
        field = set(self.totals())
        if not field or self._main.has_round_for_latecomer():
            field.update(self.tournament.active)
        size = self.tournament.settings.playoff_size or max(math.ceil(len(field) / 4), 2)
        return min(size, len(field.intersection(self.tournament.active)))

    def _contenders(self, also: Iterable[int] = ()) -> list[Standing[int]]:
        """Those who can still qualify, in order. Any who lost a tie-break come last."""
        eligible = {*self.tournament.active, *also}.intersection(self.totals())
        lost = self._lost_tie_breaks()
        lines = [line for line in self.places() if line.who in eligible]
        return [line for line in lines if line.who not in lost] + [
            line._replace(place=-line.who) for line in lines if line.who in lost
        ]

    def _tie_breaks(self) -> list[Pairing]:
        return [p for each in self.tournament.rounds_of(RoundKind.TIE_BREAK) for p in each.pairings]

    def _lost_tie_breaks(self) -> set[int]:
        return {number for pairing in self._tie_breaks() for number in pairing.losers}

    def _tie_break(self, contenders: list[Standing[int]], size: int) -> Plan:
        """One game for each who must go out, as far as one round allows. They are drawn by lot."""
        tournament, place = self.tournament, contenders[size].place
        level = {line.who for line in contenders if line.place == place}
        too_many = sum(line.place == place for line in contenders[size:])
        played = Counter(number for pairing in self._tie_breaks() for number in pairing.entrants)
        drawn = sorted((n for n in draw.by_lot(tournament) if n in level), key=played.__getitem__)
        begun = not tournament.settings.director_starts_rounds
        paired = pb.Paired(kind=RoundKind.TIE_BREAK.name, begun=begun)
        for game in range(min(too_many, len(drawn) // 2)):
            add_pairing(tournament, paired, drawn[2 * game : 2 * game + 2], 1)
        return ready(paired)

    def places(self) -> list[Standing[int]]:
        return self._main.places()

    def final_places(self) -> list[Standing[int]]:
        """The playoff's players by how far they got, and then the rest by the standings."""
        reached = self._playoff.reached()
        return placed(self.places(), lambda line: -reached.get(line.who, -line.place))

    def totals(self) -> dict[int, Tally]:
        return self._main.totals()

    def meetings(self) -> Iterable[Meeting[int]]:
        return self._main.meetings()

    def counted_pairings(self) -> list[Pairing]:
        return self._main.counted_pairings()

    def winners(self) -> list[int]:
        return self._current.winners()

    def check_entry(self, *, by_director: bool) -> None:
        self._current.check_entry(by_director=by_director)

    def has_round_for_latecomer(self) -> bool:
        return not self._tie_breaks() and self._current.has_round_for_latecomer()

    def check_fixed_pairs(self, pairs: Sequence[Pair]) -> None:
        if pairs and self.tournament.rounds[-1].kind is RoundKind.TIE_BREAK:
            raise bad_request("pairs", tr("A tie-break is drawn by lot."))
        self._current.check_fixed_pairs(pairs)

    def fixed_settings(self) -> tuple[str, ...]:
        return self._current.fixed_settings()

    def is_surplus(self, latest: Round) -> bool:
        return self._current.is_surplus(latest)

    def effect_of_correcting(self, pairing: Pairing) -> tuple[int, str] | None:
        if pairing.round.is_bracket or not self._playoff.rounds:
            return self._current.effect_of_correcting(pairing)
        first = self._playoff.rounds[0]
        order = [line.who for line in self._contenders(also=first.seeds)]
        if order[: len(first.seeds)] != first.seeds:
            return first.number, tr(
                "Round {number} was seeded by the old standings.", number=first.number
            )
        return None
