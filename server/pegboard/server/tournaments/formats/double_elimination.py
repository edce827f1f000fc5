"""A seeded bracket, in which it takes two lost pairings to go out.

Whoever loses in the winners' bracket drops into the losers' bracket. The last player of each meet
in the final, which is played again if the unbeaten one loses it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pegboard.server.common.language import tr
from pegboard.server.tournaments.formats.format import Plan
from pegboard.server.tournaments.formats.knockout import Knockout, Places, first_places
from pegboard.server.tournaments.rounds import Pairing, Round, RoundKind


class Brackets(NamedTuple):
    winners: Places
    losers: Places
    dropping: Places
    """Those who have just lost for the first time, and have not yet joined the losers."""

    def to_play(self) -> dict[str, Places]:
        winners, losers, dropping = self
        if not losers:
            losers, dropping = dropping, []
        if len(winners) == len(losers) == 1 and not dropping:
            return {"FINAL": winners + losers}
        if len(losers) == len(dropping):
            # Turned over, so that two who have just met do not meet again at once.
            pairs = zip(losers, reversed(dropping), strict=True)
            losers, dropping = [number for pair in pairs for number in pair], []
        return {"WINNERS": winners if len(winners) > 1 and not dropping else [], "LOSERS": losers}

    def after(self, played: Round) -> "Brackets":
        sizes = {bracket: len(places) // 2 for bracket, places in self.to_play().items()}
        at = {(pairing.bracket, pairing.position): pairing for pairing in played.pairings}

        def results(bracket: str) -> Iterator[tuple[int | None, int | None]]:
            for position in range(sizes[bracket]):
                pairing = at.get((bracket, position))
                winner = pairing.winner if pairing else None
                # If both lost, neither came, and both are out.
                yield winner, next(iter(pairing.losers), None) if pairing and winner else None

        losers = [winner for winner, _ in results("LOSERS")]
        if not sizes["WINNERS"]:
            waiting = self.dropping if len(self.losers) > len(self.dropping) else []
            return Brackets(self.winners, losers, waiting)
        won, lost = zip(*results("WINNERS"), strict=True)
        return Brackets(list(won), losers, list(lost))


class DoubleElimination(Knockout):
    kind = RoundKind.DOUBLE_ELIMINATION

    def is_decided(self) -> bool:
        if not self.rounds:
            return super().is_decided()
        return not self._to_play()

    def next_round(self) -> Plan:
        if not self.rounds:
            return super().next_round()
        return self._plan(self._to_play())

    def first_round(self, seeded: Sequence[int]) -> Plan:
        return self._plan({"WINNERS": first_places(seeded)}, seeded)

    def reached(self) -> dict[int, int]:
        reached, still_in = {}, len(self.tournament.rounds) + 1
        for pairing in self.counted_pairings():
            for number in pairing.entrants:
                is_out = number in pairing.losers and (
                    pairing.bracket != "WINNERS" or not pairing.winner
                )
                has_left = self.tournament.entrants[number].withdrawn and number != pairing.winner
                reached[number] = pairing.round.number if is_out or has_left else still_in
        champions = self.winners()
        return reached | dict.fromkeys(champions, still_in + 1)

    def winners(self) -> list[int]:
        finals = self._finals()
        is_over = finals and finals[-1].winner and self.is_decided()
        return [finals[-1].winner or 0] if is_over else []

    def effect_of_correcting(self, pairing: Pairing) -> tuple[int, str] | None:
        number = pairing.round.number + 1
        return number, tr("Round {number} was paired by the old result.", number=number)

    def _finals(self) -> list[Pairing]:
        return [pairing for pairing in self.counted_pairings() if pairing.bracket == "FINAL"]

    def _to_play(self) -> dict[str, Places]:
        """The places of the next round, by bracket. It is empty if there is no next round."""
        brackets, finals = Brackets(first_places(self.rounds[0].seeds), [], []), self._finals()
        for each in self.rounds:
            if "FINAL" not in brackets.to_play():
                brackets = brackets.after(each)
        to_play, active = brackets.to_play(), set(self.tournament.active)
        if finals:
            unbeaten, beaten_once = to_play["FINAL"]
            is_level = len(finals) == 1 and finals[0].winner == beaten_once and unbeaten in active
            to_play = to_play if is_level else {}
        if active.isdisjoint(number for places in brackets for number in places):
            return {}
        return {name: [n if n in active else None for n in each] for name, each in to_play.items()}
