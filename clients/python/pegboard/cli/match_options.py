"""The options of a match, as a command takes them."""

import re
from typing import Annotated, Literal

import typer

from pegboard.cli.errors import Mistake
from pegboard.engine import (
    Clock,
    Counting,
    Length,
    MatchOptions,
    NextDealer,
    OnTimeout,
    Rules,
    Seat,
)

_DURATION = re.compile(r"(\d+(?:\.\d+)?) ?([smhd]?)")
_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 24 * 3600}
_PANEL = "The match"


def _seconds(text: str) -> float:
    if not (found := _DURATION.fullmatch(text.strip().lower())):
        raise typer.BadParameter(f"{text!r} is not a time. Write one as 30, 30s, 5m, 2h or 1d.")
    return float(found[1]) * _UNITS[found[2]]


To = Annotated[
    int,
    typer.Option(
        "--to", metavar="61|121", help="The score that wins a game.", rich_help_panel=_PANEL
    ),
]
WhoCounts = Annotated[
    Literal["automatic", "manual", "muggins"],
    typer.Option(
        "--counting",
        help="Who counts the hands: the server, or the players with or without muggins.",
        rich_help_panel=_PANEL,
    ),
]
SkunkPoints = Annotated[
    int,
    typer.Option(
        "--skunk-points",
        metavar="2|3|4",
        help="The game points for a skunk, where a win is 2. `expert` and the coach play for them.",
        rich_help_panel=_PANEL,
    ),
]
BestOf = Annotated[
    int | None,
    typer.Option(
        "--best-of",
        metavar="N",
        help="Play the best of N games. N must be odd.",
        rich_help_panel=_PANEL,
    ),
]
Games = Annotated[
    int | None,
    typer.Option("--games", metavar="N", help="Play exactly N games.", rich_help_panel=_PANEL),
]
FirstDealer = Annotated[
    Literal["cut", "me", "opponent"],
    typer.Option(
        "--first-dealer", help="Who deals first in the first game.", rich_help_panel=_PANEL
    ),
]
WhoDealsNext = Annotated[
    Literal["loser", "alternate"],
    typer.Option(
        "--next-dealer", help="Who deals first in each later game.", rich_help_panel=_PANEL
    ),
]
PerMove = Annotated[
    float | None,
    typer.Option(
        "--clock",
        parser=_seconds,
        metavar="TIME",
        help="The time allowed for each move, such as 30s, 5m or 1d.",
        rich_help_panel=_PANEL,
    ),
]
Reserve = Annotated[
    float | None,
    typer.Option(
        "--reserve",
        parser=_seconds,
        metavar="TIME",
        help="Extra time for the whole match, used when a move takes longer than --clock.",
        rich_help_panel=_PANEL,
    ),
]
Timeout = Annotated[
    Literal["forfeit", "move"] | None,
    typer.Option(
        "--on-timeout",
        help="When your time runs out, you forfeit (the default) or a move is made for you.",
        rich_help_panel=_PANEL,
    ),
]
Seed = Annotated[
    str | None,
    typer.Option(
        "--seed",
        metavar="TEXT",
        help="Any text. The same text always deals the same cards, and your opponent is warned.",
        rich_help_panel=_PANEL,
    ),
]
Rated = Annotated[
    bool,
    typer.Option(
        "--rated", help="Count the match towards both players' ratings.", rich_help_panel=_PANEL
    ),
]


def match_options(
    *,
    to: int = 121,
    counting: str = "automatic",
    skunk_points: int = 2,
    best_of: int | None = None,
    games: int | None = None,
    dealer: str = "cut",
    next_dealer: str = "loser",
    clock: float | None = None,
    reserve: float | None = None,
    timeout: str | None = None,
) -> MatchOptions:
    """Whoever makes a match has its first seat, so that seat is "me"."""
    if best_of is not None and games is not None:
        raise Mistake("A match is the best of N or a fixed number. Give --best-of or --games.")
    if clock is None and (reserve is not None or timeout):
        raise Mistake("--reserve and --on-timeout need a clock. Add one, as in --clock 30s.")
    on_timeout = OnTimeout[(timeout or "forfeit").upper()]
    return MatchOptions(
        rules=Rules(to, Counting[counting.upper()], skunk_points),
        games=next(number for number in (best_of, games, 1) if number is not None),
        length=Length.BEST_OF if games is None else Length.FIXED,
        first_dealer={"cut": None, "me": Seat.FIRST, "opponent": Seat.SECOND}[dealer],
        next_dealer=NextDealer[next_dealer.upper()],
        clock=None if clock is None else Clock(clock, reserve or 0, on_timeout),
    )
