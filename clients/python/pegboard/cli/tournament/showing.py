"""Standings, pairings and scorecards, for people."""

from collections.abc import Iterable, Mapping, Sequence

from pegboard.cli.output import plain, say, table
from pegboard.v1 import tournament_pb2 as pb

_ENDINGS = {
    pb.RESULT_KIND_RESIGNED: " by resignation",
    pb.RESULT_KIND_OUT_OF_TIME: " on time",
    pb.RESULT_KIND_NO_SHOW: " by a no-show",
    pb.RESULT_KIND_FORFEIT: " by forfeit",
}
QUALIFYING = pb.ROUND_KIND_MAIN, pb.ROUND_KIND_MAKE_UP
_BRACKETS = {pb.BRACKET_WINNERS: "winners", pb.BRACKET_LOSERS: "losers", pb.BRACKET_FINAL: "final"}
_STAGES = {2: "final", 4: "semi-finals", 8: "quarter-finals"}


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def names_of(state: pb.TournamentState, numbers: Iterable[int]) -> list[str]:
    return [state.entrants[number - 1].name for number in numbers]


def is_on_paper(state: pb.TournamentState) -> bool:
    is_rotation = state.tournament.settings.format == pb.FORMAT_ROTATION
    return is_rotation and all(each.kind in QUALIFYING for each in state.rounds[-1:])


def span(place: pb.FinalPlace) -> str:
    return str(place.first) if place.first == place.last else f"{place.first}-{place.last}"


def round_title(state: pb.TournamentState, shown: pb.Round) -> str:
    settings, title = state.tournament.settings, f"Round {shown.number}"
    if shown.kind == pb.ROUND_KIND_KNOCKOUT:
        return f"{title} ({_STAGES.get(shown.bracket_size, f'last {shown.bracket_size}')})"
    if shown.kind == pb.ROUND_KIND_MAKE_UP:
        return f"{title} (for those who sat out)"
    if shown.kind == pb.ROUND_KIND_TIE_BREAK:
        return f"{title} (for the last place in the playoff)"
    if shown.kind == pb.ROUND_KIND_DOUBLE_ELIMINATION:
        return f"{title} (double elimination)"
    has_set_rounds = settings.format != pb.FORMAT_ROUND_ROBIN and shown.number <= settings.rounds
    return f"{title} of {settings.rounds}" if has_set_rounds else title


def word_result(state: pb.TournamentState, pairing: pb.Pairing, result: pb.PairingResult) -> str:
    """For example "Ana beat Bo 121-97"."""
    names, ending = names_of(state, pairing.entrants), _ENDINGS.get(result.kind, "")
    if not result.winner:
        return f"{names[0]} and {names[1]} both lost{ending}"
    won = list(pairing.entrants).index(result.winner)
    score = f" {result.scores[won]}-{result.scores[1 - won]}" if result.scores else ""
    return f"{names[won]} beat {names[1 - won]}{score}{ending}"


def say_standings(state: pb.TournamentState) -> None:
    settings = state.tournament.settings
    left = {each.number for each in state.entrants if each.withdrawn}
    say(settings.name, "bold underline")
    say_lines(state.standings, left, with_intervals=settings.for_bots)


def say_lines(
    lines: Sequence[pb.Standing], left: Iterable[int] = (), *, with_intervals: bool = False
) -> None:
    left = set(left)
    numbers: tuple[str, ...] = ("Points", "Won", "Lost", "Spread", "Plus")
    numbers += ("By forfeit", "Wins, 95%") * with_intervals
    listing = table("Place", "Name", *numbers, right=("Place", *numbers))
    for line in lines:
        tally = line.tally
        listing.add_row(
            str(line.place),
            plain(line.name + " (left)" * (line.entrant in left)),
            *map(str, (tally.game_points, tally.wins, tally.losses)),
            f"{tally.spread:+}",
            "" if tally.wins and not tally.plus_spread else str(tally.plus_spread),
            *[str(tally.forfeit_wins), f"{line.win_rate_low:.0%}-{line.win_rate_high:.0%}"]
            * with_intervals,
        )
    say(listing)


def say_places(state: pb.TournamentState) -> None:
    say("Final places", "bold underline")
    listing = table("Place", "Name", right=("Place",))
    for place in state.final_places:
        listing.add_row(span(place), plain(state.entrants[place.entrant - 1].name))
    say(listing)


def say_round(
    state: pb.TournamentState, shown: pb.Round, remarks: Mapping[int, str] | None = None
) -> None:
    """`remarks` are by table."""
    say(round_title(state, shown), "bold underline")
    listing = table("Table", "Deals first", "Opponent", "Result", right=("Table",))
    for pairing in shown.pairings:
        entrants = [state.entrants[number - 1] for number in pairing.entrants]
        is_seeded = shown.bracket_size > 0
        first, second, *_ = [f"({e.seed}) " * is_seeded + e.name for e in entrants] + [""]
        how = [_standing(state, pairing, is_begun=shown.begun), (remarks or {}).get(pairing.table)]
        how.insert(0, _BRACKETS.get(pairing.bracket))
        how += [
            f"extra game for {name}" for name in names_of(state, filter(None, [pairing.extra_for]))
        ]
        standing = plain(", ".join(filter(None, how)))
        listing.add_row(str(pairing.table or ""), plain(first), plain(second), standing)
    say(listing)


def say_scorecard(state: pb.TournamentState, entrant: pb.Entrant) -> None:
    say(entrant.name, "bold underline")
    numbers = ("Round", "Table", "Points", "Spread")
    listing = table("Round", "Table", "Opponent", "Result", "Points", "Spread", right=numbers)
    for each in state.rounds:
        for pairing in (p for p in each.pairings if entrant.number in p.entrants):
            side = list(pairing.entrants).index(entrant.number)
            tally = pairing.tallies[side]
            opponent = "".join(names_of(state, set(pairing.entrants) - {entrant.number}))
            totals = (str(tally.game_points), f"{tally.spread:+}")
            is_counted = (
                each.kind in QUALIFYING
                and pairing.extra_for != entrant.number
                and tally.wins + tally.losses
            )
            listing.add_row(
                str(each.number),
                str(pairing.table or ""),
                plain(opponent),
                plain(_standing(state, pairing, side, is_begun=each.begun)),
                *(totals if is_counted else ()),
            )
    say(listing)


def _standing(
    state: pb.TournamentState, pairing: pb.Pairing, side: int = 0, *, is_begun: bool
) -> str:
    """How a pairing stands, with that side's score first."""
    if not pairing.table:
        return "bye" if pairing.winner else "sits out"

    def score(scores: Sequence[int]) -> str:
        return f"{scores[side]}-{scores[1 - side]}"

    reports = [(names_of(state, [r.entrant])[0], r) for g in pairing.games for r in g.reports]
    said = "; ".join(f"{name} says {score(report.scores)}" for name, report in reports)
    said = f"DISPUTED: {said}" if len(reports) > 1 else said
    if pairing.game_count > 1 and any(tally.wins + tally.losses for tally in pairing.tallies):
        games = f"{score([tally.wins for tally in pairing.tallies])} in games"
        return "; ".join(filter(None, [games + " so far" * (not pairing.decided), said]))
    if not pairing.decided:
        return said or ("online" if is_begun and not pairing.over_the_board else "")
    result = pairing.games[0].result
    if result.kind == pb.RESULT_KIND_PLAYED:
        return score(result.scores)
    if result.kind == pb.RESULT_KIND_UNSCORED:
        return f"{names_of(state, [result.winner])[0]} won"
    who = f"{names_of(state, [result.winner])[0]} won" if result.winner else "both lost"
    return f"{who}{_ENDINGS[result.kind]}" + (f", {score(result.scores)}" if result.scores else "")
