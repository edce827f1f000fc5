"""Any other format, followed by a knockout among its leaders."""

import math
from collections.abc import Sequence

from pegboard.server.tournaments.formats.format import Format, Plan
from pegboard.server.tournaments.formats.knockout import Knockout
from pegboard.server.tournaments.formats.pairing import Pair
from pegboard.server.tournaments.rounds import Pairing, Round
from pegboard.server.tournaments.standings import Standing


class WithPlayoff(Format):
    def __init__(self, main: Format) -> None:
        super().__init__(main.tournament)
        self._main = main
        self._playoff = Knockout(main.tournament)

    @property
    def _current(self) -> Format:
        return self._playoff if self._playoff.rounds else self._main

    def is_decided(self) -> bool:
        return self._playoff.is_decided()

    def next_round(self) -> Plan:
        if not self._current.is_decided():
            return self._current.next_round()
        standings, active = self.places(), set(self.tournament.active)
        size = self.tournament.settings.playoff_size or max(math.ceil(len(standings) / 4), 2)
        seeded = [line.who for line in standings if line.who in active]
        return self._playoff.first_round(seeded[:size])

    def places(self) -> list[Standing[int]]:
        return self._main.places()

    def counted_pairings(self) -> list[Pairing]:
        return self._main.counted_pairings()

    def winners(self) -> list[int]:
        return self._current.winners()

    def check_entry(self, *, by_director: bool) -> None:
        self._current.check_entry(by_director=by_director)

    def has_round_for_latecomer(self) -> bool:
        return self._current.has_round_for_latecomer()

    def check_fixed_pairs(self, pairs: Sequence[Pair]) -> None:
        self._current.check_fixed_pairs(pairs)

    def fixed_settings(self) -> tuple[str, ...]:
        return self._current.fixed_settings()

    def is_surplus(self, latest: Round) -> bool:
        return self._current.is_surplus(latest)

    def effect_of_correcting(self, pairing: Pairing) -> tuple[int, str] | None:
        if pairing.round.is_bracket or not self._playoff.rounds:
            return self._current.effect_of_correcting(pairing)
        first = self._playoff.rounds[0]
        eligible = set(self.tournament.active).union(first.seeds)
        order = [line.who for line in self.places() if line.who in eligible]
        if order[: len(first.seeds)] != first.seeds:
            return first.number, f"Round {first.number} was seeded by the old standings."
        return None
