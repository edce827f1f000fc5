"""How many games the arena's luck adjustment is worth, from the widths of its intervals."""

import tempfile
from pathlib import Path

from benchmarks.timing import report_ratio
from pegboard.arena import run_arena

TWIN = """
from pegboard.bots import HOUSE_BOTS

class Twin(HOUSE_BOTS["steady"]):
    play = HOUSE_BOTS["greedy"].play
"""


def gain(one: str, other: str, games: int, *, duplicate: bool = True) -> float:
    (pairing,) = run_arena(one, other, games=games, seed="luck", duplicate=duplicate).pairings
    plain, adjusted = (high - low for low, high in (pairing.interval, pairing.adjusted_interval))
    deals = "duplicate" if duplicate else "independent"
    rates = f"{pairing.win_rate:.1%} plain, {pairing.adjusted_win_rate:.1%} adjusted"
    print(
        f"{' against '.join(pairing.names)}, {deals} deals: {rates}, {(plain / adjusted) ** 2:.2f}x"
    )
    return (plain / adjusted) ** 2


def run() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        (twin := Path(folder, "twin.py")).write_text(TWIN)
        for duplicate in (False, True):
            gain("expert", "steady", 2000, duplicate=duplicate)
            gain("steady", str(twin), 4000, duplicate=duplicate)
            gain("steady", "random", 2000, duplicate=duplicate)
            found = gain("steady", "greedy", 4000, duplicate=duplicate)
    return report_ratio("steady against greedy", found, at_least=2)
