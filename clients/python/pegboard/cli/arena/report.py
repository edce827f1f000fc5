"""An arena's result, for a person to read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pegboard.arena import BotFault, Pairing, Points, Result, SprtVerdict, Standing
from pegboard.cli.output import command_line, plain, say, say_unbroken, table

_MOST_IN_DETAIL = 4
_FAULTS_SHOWN = 2
"""For each entrant."""


@dataclass(frozen=True)
class Report:
    bots: Sequence[str]
    """As they were typed. There are none in a competition."""
    options: Mapping[str, object]
    """Those that it takes to repeat a game."""
    out: Path | None
    offers_debug: bool
    by_spread: bool

    def show(self, result: Result) -> None:
        deals = "duplicate" if result.duplicate else "independent"
        games = _counted(result.games, "game")
        say(f"{games} with {deals} deals in {result.seconds:.1f} s, seed {result.seed}", "dim")
        say()
        if len(result.standings) == 2:
            _show_duel(result.pairings[0], result, self.by_spread)
        else:
            _show_ranking(result)
        if len(result.standings) <= _MOST_IN_DETAIL and not _were_all_forfeited(result):
            _show_details(result.standings)
        for standing in result.standings:
            self._show_faults(standing, result)
        for name, why in result.skipped.items():
            say(f"\n{name} was skipped. {why}", "yellow")
        if self.out:
            say_unbroken(f"\nSaved in {self.out}")

    def _show_faults(self, standing: Standing, result: Result) -> None:
        faults = [fault for fault in result.faults if fault.entrant == standing.name]
        if not faults:
            return
        what = f"forfeited {_counted(standing.forfeits, 'game')}"
        if late := sum(not fault.forfeited for fault in faults):
            what += f", and failed in {_counted(late, 'game')} that had been decided"
        if standing.name in result.withdrawn:
            what += ". It kept hanging or dying, and was withdrawn"
        say(f"\n{standing.name} {what}.", "bold yellow")
        kinds: dict[str, BotFault] = {}
        for fault in faults:
            kinds.setdefault(fault.reason.partition(":")[0], fault)
        for fault in list(kinds.values())[:_FAULTS_SHOWN]:
            say(fault.reason)
            if self.bots:
                say_unbroken(f"To repeat it: {self._repeat(fault, result)}", "dim")
        if self.bots and self.offers_debug:
            say_unbroken(f"To debug it, add: {command_line(['--debug', standing.name])}", "dim")

    def _repeat(self, fault: BotFault, result: Result) -> str:
        typed = dict(zip([standing.name for standing in result.standings], self.bots, strict=True))
        words = ["pegboard", "arena", *[typed[name] for name in fault.pairing]]
        words += ["--games", "1", "--seed", fault.seed]
        for option, value in self.options.items():
            words += [f"--{option.replace('_', '-')}", str(value)]
        return command_line(words if result.duplicate else [*words, "--no-duplicate"])


def _show_duel(pairing: Pairing, result: Result, by_spread: bool) -> None:
    (first, second), (low, high) = pairing.names, pairing.interval
    say(f"{first} {pairing.wins[0]:,} - {pairing.wins[1]:,} {second}", "bold")
    say(f"Win rate  {pairing.win_rate:6.1%}  (95% interval {_interval(pairing.interval)})")
    adjusted = (
        f"{pairing.adjusted_win_rate:6.1%}  (95% interval {_interval(pairing.adjusted_interval)})"
    )
    say(f"Less luck {adjusted}")
    if by_spread:
        least, most = pairing.spread_interval
        say(f"Spread    {pairing.spread:+6.1f}  (95% interval {least:+.1f} to {most:+.1f})")
    worst, best = pairing.elo_interval
    elo = _elo(pairing.elo, pairing.win_rate)
    say(f"Elo       {elo:>6}  (95% interval {_elo(worst, low)} to {_elo(best, high)})")
    if result.duplicate and any(pairs := pairing.pairs):
        say(f"Pairs     {pairs.won:,} won, {pairs.split:,} split, {pairs.lost:,} lost")
    say(_conclusion(pairing, result, by_spread), "bold")
    if by_spread or (result.sprt and result.sprt.by_spread):
        say("Spread is a proxy for winning: a bot can score more, and yet win less.", "dim")


def way_to_a_verdict(evidence: float) -> str:
    return f"{min(abs(evidence), 1):.0%} of the way to {'passing' if evidence >= 0 else 'failing'}"


def _conclusion(pairing: Pairing, result: Result, by_spread: bool) -> str:
    (first, second), (low, high) = pairing.names, pairing.adjusted_interval
    if test := result.sprt:
        sure = f"(error rate {100 * test.error_rate:g}%)"
        if result.verdict is SprtVerdict.PASSED:
            return f"Passed: {first} leads by more than {test.elo0:g} Elo {sure}."
        if result.verdict is SprtVerdict.FAILED:
            return f"Failed: {first} does not lead by {test.elo1:g} Elo {sure}."
        cause = "it was stopped" if result.was_stopped else "the games ran out"
        return f"Undecided: {cause}, {way_to_a_verdict(result.evidence or 0)}."
    if _were_all_forfeited(result):
        return "Every game was forfeited, so this says nothing of their strength."
    if by_spread and (pairing.spread_interval[0] > 0 or pairing.spread_interval[1] < 0):
        return f"{first if pairing.spread > 0 else second} scores more."
    if not by_spread and (low > 0.5 or high < 0.5):
        return f"{first if low > 0.5 else second} is stronger."
    return "Too close to call. More games would narrow the interval."


def _were_all_forfeited(result: Result) -> bool:
    return sum(standing.forfeits for standing in result.standings) == result.games


def _show_ranking(result: Result) -> None:
    numbers = "Games", "Won", "95% interval", "Elo", "Spread"
    ranking = table("#", "Bot", *numbers, right=("#", *numbers))
    for s in sorted(result.standings, key=lambda standing: standing.rank):
        won = f"{s.games:,}", f"{s.win_rate:.1%}", _interval(s.interval)
        ranking.add_row(str(s.rank), plain(s.name), *won, f"{s.rating:+.0f}", f"{s.spread:+.1f}")
    say(ranking)
    if len(result.pairings) < 2 * len(result.standings):
        _show_pairings(result)


def _show_pairings(result: Result) -> None:
    numbers = "Games", "Won", "95% interval", "Elo"
    pairings = table("Bot", "Against", *numbers, right=numbers)
    for p in result.pairings:
        won = f"{sum(p.wins):,}", f"{p.win_rate:.1%}", _interval(p.interval)
        pairings.add_row(*map(plain, p.names), *won, _elo(p.elo, p.win_rate))
    say()
    say(pairings)


def _show_details(standings: Sequence[Standing]) -> None:
    details = table("")
    for standing in standings:
        details.add_column(plain(standing.name), justify="right", overflow="fold")
    columns = [_details(standing) for standing in standings]
    for row in columns[0]:
        details.add_row(row, *[column[row] for column in columns])
    say()
    say(details)


def _details(standing: Standing) -> dict[str, str]:
    return {
        "Mean spread": f"{standing.spread:+.1f}",
        "Skunks won": f"{standing.skunks:,}",
        "As dealer: hand": _points(standing.as_dealer, standing.as_dealer.hand),
        "           crib": _points(standing.as_dealer, standing.as_dealer.crib),
        "           play": _points(standing.as_dealer, standing.as_dealer.play),
        "As pone:   hand": _points(standing.as_pone, standing.as_pone.hand),
        "           play ": _points(standing.as_pone, standing.as_pone.play),
        "Mean decision": _milliseconds(standing.mean_decision_ms),
        "Longest decision": _milliseconds(standing.longest_decision_ms),
    }


def _points(points: Points, mean: float) -> str:
    return f"{mean:.2f}" if points.deals else "-"


def _milliseconds(time: float | None) -> str:
    return "-" if time is None else f"{time:,.{2 if time < 10 else 0}f} ms"


def _interval(interval: tuple[float, float]) -> str:
    return f"{interval[0]:.1%} to {interval[1]:.1%}"


def _elo(elo: float | None, win_rate: float) -> str:
    if elo is None:
        return "+inf" if win_rate > 0.5 else "-inf"
    return f"{round(elo):+d}"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
