"""What a tournament's format has to answer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats.pairing import Field, Pair
from pegboard.server.tournaments.rounds import Pairing, Round
from pegboard.server.tournaments.scoring import Tally
from pegboard.server.tournaments.settings import Settings
from pegboard.server.tournaments.standings import Meeting, Standing, meetings_of, rank, totals_of
from pegboard.server.tournaments.tournament import Tournament


class Plan(NamedTuple):
    """The next round, in two steps, because pairing a large field runs in another process."""

    to_pair: Field
    """Empty if the format already knows who meets whom."""
    make_round: Callable[[list[Pair]], pb.Paired]
    """Takes the pairs that were found for the field."""


class Format(ABC):
    """The rules of one format, applied to one tournament. A format must define two methods."""

    most_entrants = 2000
    allows_playoff = True
    has_set_rounds = False

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament

    @abstractmethod
    def is_decided(self) -> bool:
        """Whether no round would follow the latest one."""

    @abstractmethod
    def next_round(self) -> Plan:
        """Called only when `can_pair`, and the tournament is not decided."""

    def places(self) -> list[Standing[int]]:
        """The standings of everyone but those who withdrew before they were paired."""
        totals = dict.fromkeys(self.tournament.active, Tally()) | self.totals()
        tie_breaks = self.tournament.settings.tie_breaks.replace(",", " ").split()
        return rank(dict(sorted(totals.items())), self.meetings(), tie_breaks)

    def final_places(self) -> list[Standing[int]]:
        """Called only when the tournament has finished."""
        return self.places()

    def totals(self) -> dict[int, Tally]:
        """Of each entrant who has been paired."""
        return totals_of(self.counted_pairings())

    def meetings(self) -> Iterable[Meeting[int]]:
        return meetings_of(self.counted_pairings())

    def has_its_results(self) -> bool:
        """Whether all that has been paired so far has been played."""
        return not self.tournament.latest or self.tournament.latest.is_complete

    def can_pair(self) -> bool:
        return self.has_its_results()

    def playoff_places(self) -> int:
        return 0

    def counted_pairings(self) -> list[Pairing]:
        """The pairings that count in the standings, and in the season's. A playoff's do not."""
        return [p for each in self.tournament.rounds if each.is_qualifying for p in each.pairings]

    def winners(self) -> list[int]:
        """Called only when the tournament has finished."""
        return [line.who for line in self.places() if line.place == 1 and line.tally.wins]

    # The rest says what a director may do, and what follows from it.

    @staticmethod
    def most_games_in_a_pairing(settings: Settings) -> int:
        return settings.games_per_pairing

    def check_entry(self, *, by_director: bool) -> None:  # noqa: B027  # by default, all may enter
        """Refuse a latecomer, if the format can no longer take one."""

    def has_round_for_latecomer(self) -> bool:
        return not self.is_decided()

    def check_fixed_pairs(self, pairs: Sequence[Pair]) -> None:  # noqa: B027  # any two may meet
        """Refuse pairs that cannot meet in the latest round."""

    def fixed_settings(self) -> tuple[str, ...]:
        """The settings that can no longer change, besides those fixed at the start."""
        return ()

    def is_surplus(self, latest: Round) -> bool:  # for subclasses
        """Whether the settings, as they are now, would not have led to this round."""
        return False

    def effect_of_correcting(self, pairing: Pairing) -> tuple[int, str] | None:
        """A later round that was paired by this pairing's old result, and a sentence about it."""
        return None


def placed(
    lines: Iterable[Standing[int]], level: Callable[[Standing[int]], int]
) -> list[Standing[int]]:
    """The lowest level is first, and those on one level share a place."""
    found: list[Standing[int]] = []
    for _, group in groupby(sorted(lines, key=level), level):
        place = len(found) + 1
        found += [line._replace(place=place) for line in group]
    return found


def ready(paired: pb.Paired) -> Plan:
    """The plan of a round whose pairs are known."""
    return Plan(Field([], set()), lambda _: paired)


def add_pairing(
    tournament: Tournament, paired: pb.Paired, entrants: Sequence[int], games: int
) -> pb.Pair:
    players = [tournament.entrants[number] for number in entrants]
    real_cards = tournament.settings.over_the_board or any(p.over_the_board for p in players)
    has_bot = any(each.player.is_bot for each in players)
    return paired.pairs.add(
        entrants=entrants, games=games, over_the_board=real_cards and not has_bot
    )
