"""A seeded bracket, in which the loser of each pairing is out."""

from collections.abc import Mapping, Sequence

from pegboard.server.common.errors import bad_request
from pegboard.server.common.language import tr
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats.format import Format, Plan, add_pairing, placed, ready
from pegboard.server.tournaments.formats.pairing import Pair
from pegboard.server.tournaments.lookups import where, wrong_stage
from pegboard.server.tournaments.rounds import Pairing, Round, RoundKind
from pegboard.server.tournaments.settings import Settings
from pegboard.server.tournaments.standings import Standing

Places = list[int | None]
"""Who is where, from the top. Places 2n and 2n + 1 meet."""


class Knockout(Format):
    allows_playoff = False
    kind = RoundKind.KNOCKOUT

    @property
    def rounds(self) -> list[Round]:
        return self.tournament.rounds_of(self.kind)

    def is_decided(self) -> bool:
        if rounds := self.rounds:
            return rounds[-1].bracket_size == 2 or not rounds[-1].pairings
        return len(self.tournament.active) < 2

    def next_round(self) -> Plan:
        entrants, active = self.tournament.entrants, self.tournament.active
        if not self.rounds:
            seeded = sorted(active, key=lambda n: (entrants[n].roster_seed or float("inf"), n))
            return self.first_round(seeded)
        latest, still_here = self.rounds[-1], set(active)
        through = {p.position: p.winner for p in latest.pairings if p.winner in still_here}
        places = [through.get(position) for position in range(latest.bracket_size // 2)]
        return self._plan({"": places})

    def first_round(self, seeded: Sequence[int]) -> Plan:
        return self._plan({"": first_places(seeded)}, seeded)

    def _plan(self, to_play: Mapping[str, Places], seeds: Sequence[int] = ()) -> Plan:
        """`to_play` is by the bracket's name, if it has one. `seeds` are for the first round."""
        tournament = self.tournament
        seed = {number: n for n, number in enumerate(seeds or self.rounds[0].seeds)}
        paired = pb.Paired(kind=self.kind.name, seeds=seeds)
        paired.bracket_size = max(sum(map(len, to_play.values())), 2)
        paired.begun = not tournament.settings.director_starts_rounds
        for bracket, places in to_play.items():
            for position in range(len(places) // 2):
                present = filter(None, places[2 * position : 2 * position + 2])
                if entrants := sorted(present, key=seed.__getitem__):  # the better seed deals first
                    games = tournament.settings.best_of if len(entrants) == 2 else 0
                    pair = add_pairing(tournament, paired, entrants, games)
                    pair.bracket, pair.position = bracket, position
        return ready(paired)

    def places(self) -> list[Standing[int]]:
        """Those who went out in the same round share a place."""
        reached = self.reached()
        return placed(super().places(), lambda line: -reached.get(line.who, 0))

    def reached(self) -> dict[int, int]:
        """For each entrant in the bracket, a number that grows with how far they have got."""
        return {
            number: pairing.round.number + (number == pairing.winner)
            for pairing in self.counted_pairings()
            for number in pairing.entrants
        }

    def counted_pairings(self) -> list[Pairing]:
        return [pairing for each in self.rounds for pairing in each.pairings]

    def winners(self) -> list[int]:
        """A knockout that was cut short has none."""
        finals = [each for each in self.rounds if each.bracket_size == 2]
        return [pairing.winner for final in finals for pairing in final.pairings if pairing.winner]

    @staticmethod
    def most_games_in_a_pairing(settings: Settings) -> int:
        return settings.best_of

    def check_entry(self, *, by_director: bool) -> None:
        if self.rounds and not by_director:
            raise wrong_stage(tr("The knockout has been drawn, so it is too late to register."))
        # A director can still draw the bracket again, if it is the tournament's first round.
        if self.rounds and (len(self.tournament.rounds) > 1 or self.rounds[0].has_scores):
            raise wrong_stage(tr("The knockout has begun, so nobody else can come in."))

    def has_round_for_latecomer(self) -> bool:
        return False

    def check_fixed_pairs(self, pairs: Sequence[Pair]) -> None:
        if pairs:
            raise bad_request("pairs", tr("In a knockout, the bracket says who meets."))

    def fixed_settings(self) -> tuple[str, ...]:
        return (
            ("rounds", "odd_field", "playoff", "playoff_size", "playoff_format")
            if self.rounds
            else ()
        )

    def effect_of_correcting(self, pairing: Pairing) -> tuple[int, str] | None:
        number, table = pairing.round.number + 1, where(pairing).lower()
        following = {n for p in self.tournament.rounds[number - 1].pairings for n in p.entrants}
        if went_on := following.intersection(pairing.entrants) - {pairing.winner}:
            name = self.tournament.entrants[went_on.pop()].name
            return number, tr(
                "Round {number} has {name}, who no longer won {table}.",
                number=number,
                name=name,
                table=table,
            )
        if pairing.winner and pairing.winner not in following:
            name = self.tournament.entrants[pairing.winner].name
            return number, tr(
                "Round {number} is without {name}, who won {table}.",
                number=number,
                name=name,
                table=table,
            )
        return None


def first_places(seeded: Sequence[int]) -> Places:
    """The bracket's empty places give the top seeds their byes."""
    size = max(1 << (len(seeded) - 1).bit_length(), 2)
    return [seeded[seed - 1] if seed <= len(seeded) else None for seed in seed_order(size)]


def seed_order(size: int) -> list[int]:
    """The seeds from the top of the bracket down: 1, 8, 4, 5, 3, 6, 2, 7.

    If the better seed always wins, each round has the best left against the worst left.
    """
    order = [1]
    while len(order) < size:
        both = 2 * len(order) + 1
        # Every other pair is turned over, which carries the second seed to the bottom.
        pairs = [(s, both - s) if n % 2 == 0 else (both - s, s) for n, s in enumerate(order)]
        order = [seed for pair in pairs for seed in pair]
    return [seed for pair in zip(order[::2], order[1::2], strict=True) for seed in sorted(pair)]
