"""Which games are played, in what order, and from which seeds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import combinations
from typing import NamedTuple


class Fixture(NamedTuple):
    """One game to play."""

    number: int
    """From 0. Games 0 and 1 are a pair, then 2 and 3, and so on."""
    sides: tuple[int, int]
    """The entrants: first the one who deals first."""
    deals: str
    """The seed that the cards come from."""
    seed: str
    """The seed of a run that begins with this game."""


@dataclass(frozen=True)
class Schedule:
    seed: str
    """`S:N` is the run `S` from its game N on."""
    games: int
    """For each pairing."""
    duplicate: bool
    gauntlet: bool = False

    def pairings(self, entrants: Sequence[int]) -> list[tuple[int, int]]:
        if self.gauntlet:
            return [(entrants[0], other) for other in entrants[1:]]
        # Pairings with the same sum share no entrant, so neighbours can be played at once.
        return sorted(combinations(entrants, 2), key=lambda pair: sum(pair) % len(entrants))

    def fixtures(self, entrants: Sequence[int]) -> Iterator[Fixture]:
        """Every pairing plays a game before any plays another, so a run can stop anywhere."""
        found = re.fullmatch(r"(.+):([1-9][0-9]{0,17})", self.seed)
        run, skipped = (found[1], int(found[2]) - 1) if found else (self.seed, 0)
        pairings = self.pairings(entrants)
        for game in range(skipped, skipped + self.games):
            for place, (one, other) in enumerate(pairings):
                number = 2 * (game // 2 * len(pairings) + place) + game % 2
                # Hashed, because a game's own seed can be told to a server.
                label = f"deals|{run}|{number - number % 2 if self.duplicate else number}"
                deals = sha256(label.encode(errors="replace")).hexdigest()[:32]
                sides = (other, one) if number % 2 else (one, other)
                yield Fixture(number, sides, deals, f"{run}:{number + 1}")
