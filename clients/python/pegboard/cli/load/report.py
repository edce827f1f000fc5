"""A period's figures, and what they mean for a host."""

from enum import StrEnum, auto

from pegboard.cli.load.measuring import Figures, ServerFigures
from pegboard.cli.output import plain, say, table

PROMPT_SECONDS = 0.25
"""A longer wait for the opponent's card is one that a person notices."""
WORKING_LOAD = 0.7
"""The share of a core to plan on. Beyond it, waits grow quickly."""

_FLAT_OUT = 0.9
_FEWEST_MOVES = 100
_FURTHEST_GUESS = 10
_MB = 1e6


class Verdict(StrEnum):
    KEPT_UP = auto()
    SLOW = auto()
    FAULTS = auto()
    GENERATOR_TOO_SLOW = auto()
    TOO_FEW_MOVES = auto()


def verdict(figures: Figures) -> Verdict:
    if figures.refusals or figures.connections_lost:
        return Verdict.FAULTS
    p99 = figures.p99 or 0
    if p99 > PROMPT_SECONDS:
        is_ours = figures.own_cores > _FLAT_OUT or figures.own_lateness > p99 / 2
        is_theirs = figures.server and _is_saturated(figures.server)
        return Verdict.GENERATOR_TOO_SLOW if is_ours and not is_theirs else Verdict.SLOW
    return Verdict.KEPT_UP if figures.moves >= _FEWEST_MOVES else Verdict.TOO_FEW_MOVES


def room_for(figures: Figures) -> int | None:
    """The games that the server's CPU should hold. A small trial says little of a large one."""
    server = figures.server
    if not server or verdict(figures) is not Verdict.KEPT_UP:
        return None
    times = min(WORKING_LOAD * server.workers / max(server.cores, 1e-9), _FURTHEST_GUESS)
    return max(int(float(f"{figures.games * times:.2g}")), 1)


def meaning(figures: Figures) -> str:
    games, server = _games(figures.games), figures.server
    match verdict(figures):
        case Verdict.TOO_FEW_MOVES:
            return "Too few moves were made to judge by. Give it more --games or --seconds."
        case Verdict.FAULTS:
            return (
                f"The server did not hold {games}: it refused moves or lost connections. Its log "
                "should say why. If nothing else was wrong, try fewer --games."
            )
        case Verdict.GENERATOR_TOO_SLOW:
            return (
                "This program could not keep up, so the waits are its own as much as the "
                "server's. Close other programs, or run it from another machine with --server."
            )
        case Verdict.SLOW if server and _is_saturated(server):
            return (
                f"The server is out of CPU at {games}, and players would notice the waits. "
                "Each process uses one core: add --workers, on Redis, or another machine."
            )
        case Verdict.SLOW:
            suspects = (
                "It had CPU to spare, so look at its store, the network, and other programs there."
                if server
                else "Add --metrics to see whether it is out of CPU."
            )
            return f"At {games}, players would notice the waits. {suspects}"
    held = f"The server holds {games} ({2 * figures.games:,} players) with no wait to speak of."
    if (room := room_for(figures)) is None:
        return f"{held} Add --metrics to see how much room is left, or try more --games."
    if room <= figures.games:
        return f"{held} It has little CPU to spare, so plan on {_games(room)}."
    return f"{held} Its CPU should do for about {room:,}. To be sure, try --games {room}."


def show(figures: Figures) -> None:
    refusals = ", ".join(f"{count:,} {reason}" for reason, count in figures.refusals.items())
    rows = {
        "Moves a second": f"{figures.moves_a_second:,.1f}",
        "Until the opponent sees one": (
            f"median {_ms(figures.median)} ms, 99th percentile {_ms(figures.p99)} ms"
            if figures.p99 is not None
            else "no move was made"
        ),
        "Games ended and replaced": f"{figures.games_ended:,}",
        "Refusals": refusals or "0",
        "Connections lost": f"{figures.connections_lost:,}",
        "Sent by the server": f"{figures.bits_a_second / 1e6:,.2f} Mbit/s",
        "The server": _usage(figures.server) if figures.server else "CPU and memory not known",
        "This program": f"{figures.own_cores:.0%} of a core",
    }
    say(
        f"{_games(figures.games)} on {2 * figures.games:,} connections, at {figures.pace:g} s a "
        f"move, for {figures.seconds:.0f} s\n",
        "bold",
    )
    listing = table("", "")
    listing.show_header = False
    for row in rows.items():
        listing.add_row(*map(plain, row))
    say(listing)
    say(f"\n{meaning(figures)}")


def as_json(figures: Figures) -> dict[str, object]:
    server = figures.server
    return {
        "games": figures.games,
        "pace_seconds": figures.pace,
        "seconds": round(figures.seconds, 2),
        "moves": figures.moves,
        "moves_a_second": round(figures.moves_a_second, 1),
        "median_ms": _ms(figures.median),
        "p99_ms": _ms(figures.p99),
        "games_ended": figures.games_ended,
        "refusals": figures.refusals,
        "connections_lost": figures.connections_lost,
        "mbit_a_second": round(figures.bits_a_second / 1e6, 3),
        "server": server
        and {
            "cores": round(server.cores, 3),
            "memory_mb": round(server.memory_bytes / _MB, 1),
            "workers": server.workers,
        },
        "generator": {
            "cores": round(figures.own_cores, 3),
            "p99_late_ms": _ms(figures.own_lateness),
        },
        "verdict": verdict(figures),
        "room_for_games": room_for(figures),
    }


def _is_saturated(server: ServerFigures) -> bool:
    return server.cores > _FLAT_OUT * server.workers


def _usage(server: ServerFigures) -> str:
    workers = f", over {server.workers} workers" if server.workers > 1 else ""
    return f"{server.cores:.0%} of a core and {server.memory_bytes / _MB:,.0f} MB{workers}"


def _games(count: int) -> str:
    return "1 game" if count == 1 else f"{count:,} games"


def _ms(seconds: float | None) -> float | None:
    return None if seconds is None else round(1000 * seconds, 1)
