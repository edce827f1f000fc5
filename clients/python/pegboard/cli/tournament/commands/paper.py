"""Commands for a night on paper: the schedule, and the scorecards."""

import re
from pathlib import Path
from typing import Annotated

import typer

from pegboard.cli.errors import Mistake
from pegboard.cli.output import plain, print_json, say, table, warn
from pegboard.cli.tournament import reports
from pegboard.cli.tournament.advice import Advice
from pegboard.cli.tournament.commands.roster import Encoding, Sheet
from pegboard.cli.tournament.context import TournamentContext
from pegboard.cli.tournament.finding import Who, find_entrant, find_round
from pegboard.cli.tournament.settings import read_file
from pegboard.cli.tournament.showing import counted, names_of
from pegboard.client import ServerError
from pegboard.engine.results import SKUNK_SPREAD
from pegboard.v1 import tournament_pb2 as pb
from pegboard.v1.tournament_service_pb2 import EnterCards, PairAgain, SetAnchor, SettleCards

_TOTALS = re.compile(r"(.+?) (\d{1,3})[/ ](\d{1,3}) ?([-+]\d{1,4}|(?<= )0)")
_LINE = re.compile(r"(\d(?=[-+?]))?([-+]\d{1,3}|\?)(?:@(.+))?")
_HOW = 'Give a name and the totals, as in "Ana 13/6 +74", or each game\'s spread: "Ana +12 -7 +33".'


async def anchor(
    context: TournamentContext,
    who: Who,
    remove: Annotated[
        bool, typer.Option("--remove", help="Let them move with the others again.")
    ] = False,
) -> None:
    """Keep somebody at one table all night."""
    entrant = find_entrant(await context.look_as_director(), who)
    await context.direct(SetAnchor(entrant=entrant.number, is_anchor=not remove))
    context.tell(f"{entrant.name} {'moves with the others' if remove else 'stays at one table'}.")


async def reseat(
    context: TournamentContext,
    game: Annotated[
        int, typer.Argument(min=1, max=1000, help="The first game that nobody has begun.")
    ],
) -> None:
    """Make a new schedule from that game on, after somebody has come late or left."""
    await context.look_as_director()
    await context.direct(PairAgain(from_round=game))
    context.tell(f"The schedule is new from game {game}.")


async def schedule(context: TournamentContext) -> None:
    """Show each player's table in every round. A * marks who deals first."""
    find_round(state := await context.look(), None)
    if context.as_json:
        print_json({"rounds": [reports.round_json(state, each) for each in state.rounds]})
        return
    numbers = tuple(str(each.number) for each in state.rounds)
    seats = [{n: _seat(p, n) for p in each.pairings for n in p.entrants} for each in state.rounds]
    listing = table("Game", *numbers)
    for entrant in sorted(state.entrants, key=lambda each: each.name.casefold()):
        listing.add_row(plain(entrant.name), *[each.get(entrant.number, "") for each in seats])
    say(listing)


async def card(
    context: TournamentContext,
    typed: Annotated[
        str,
        typer.Argument(
            metavar="NAME CARD",
            help="A name with game points, wins and spread (Ana 13/6 +74), or with each game's "
            "spread (Ana +12 -7 +33). `Ana none` removes the card.",
        ),
    ],
    games: Annotated[
        int,
        typer.Option(
            min=0, max=1000, metavar="N", help="How many games they played, if they left early."
        ),
    ] = 0,
) -> None:
    """Enter or replace one scorecard.

    If a game is written wrongly on the card, type it as it stands: 2-7 is a win with 7 in the minus
    column, 2? is a win with no spread, and +12@tom was against Tom, whatever the schedule says.
    """
    await context.look_as_director()
    context.tell(await _enter(context, typed, games))


async def cards(context: TournamentContext) -> None:
    """Enter scorecards one after another, in any order."""
    await context.look_as_director()
    show = warn if context.as_json else say  # standard output is then for JSON alone
    show(f"{_HOW} Enter alone stops.")
    count = 0
    while True:
        await context.keyboard.next_line()
        if not (typed := context.keyboard.take()):
            break
        try:
            show(await _enter(context, typed))
            count += 1
        except (Mistake, ServerError) as slip:
            warn(str(slip))
    context.tell(f"Entered {counted(count, 'card')}.")


async def import_cards(
    context: TournamentContext,
    file: Annotated[
        Path,
        typer.Argument(help="A spreadsheet with the headings Name, Game points, Wins and Spread."),
    ],
    encoding: Encoding = "",
    sheet: Sheet = "",
) -> None:
    """Enter the scorecards in a spreadsheet."""
    data = read_file(file)
    await context.look_as_director()
    response = await context.client.tournaments.import_cards(
        context.id, data, file_name=plain(file.name).plain, encoding=encoding, sheet=sheet
    )
    context.state = response.state
    problems = [each.description for each in response.state.card_problems]
    sentence = f"Entered {counted(response.cards, 'card')}."
    context.tell(sentence, [*response.notes, *problems], cards=response.cards, problems=problems)


async def cross_check(
    context: TournamentContext,
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME NAME", help="Settle only the game between these two players."),
    ] = None,
    settle: Annotated[
        bool, typer.Option("--settle", help="Change the cards as the rules say.")
    ] = False,
) -> None:
    """Show cards that disagree and totals that do not balance, or settle them."""
    state = await context.look_as_director()
    if settle:
        await context.direct(
            SettleCards(entrants=[find_entrant(state, n).number for n in names or ()])
        )
    problems = context.state.card_problems
    if context.as_json:
        found = [
            {
                "description": e.description,
                "players": names_of(state, e.entrants),
                "settlement": e.settlement or None,
            }
            for e in problems
        ]
        print_json({"problems": found})
        return
    for each in problems:
        say(each.description + f" By the rules: {each.settlement}." * bool(each.settlement))
    if any(each.settlement for each in problems):
        context.advise(Advice("To change the cards so:", ("tournament cross-check --settle",)))
    elif problems:
        context.advise(
            Advice("Compare the paper cards, and enter any again:", ("tournament cards",))
        )
    else:
        say(
            f"{counted(len(context.state.cards), 'card')} entered, and none disagrees with another."
        )


def _seat(pairing: pb.Pairing, number: int) -> str:
    if not pairing.table:
        return "bye" if pairing.winner else "-"
    seat = f"{pairing.table}{'*' * (pairing.entrants[0] == number)}"
    return f"({seat})" if pairing.extra_for == number else seat


async def _enter(context: TournamentContext, typed: str, games: int = 0) -> str:
    given = _read_card(
        context.state, " ".join(typed.translate(str.maketrans("−–,", "-- ")).split())
    )
    given.games = games
    await context.direct(EnterCards(cards=[given]))
    (name,) = names_of(context.state, [given.entrant])
    for stored in (each for each in context.state.cards if each.entrant == given.entrant):
        return f"{name}: {stored.game_points}/{stored.wins} {stored.spread:+}."
    return f"{name} has no card."


def _read_card(state: pb.TournamentState, typed: str) -> pb.Scorecard:
    if found := _TOTALS.fullmatch(typed):
        points, wins, spread = map(int, found.groups()[1:])
        number = find_entrant(state, found[1]).number
        return pb.Scorecard(entrant=number, game_points=points, wins=wins, spread=spread)
    words, lines = typed.split(), list[pb.ScorecardLine]()
    while words and (found := _LINE.fullmatch(words[-1])):
        lines.insert(0, _read_line(state, *found.groups("")))
        words.pop()
    if not lines and words[-1:] == ["none"]:
        words.pop()
    elif not (words and lines):
        raise Mistake(_HOW)
    return pb.Scorecard(entrant=find_entrant(state, " ".join(words)).number, lines=lines)


def _read_line(
    state: pb.TournamentState, points: str, spread: str, opponent: str
) -> pb.ScorecardLine:
    line = pb.ScorecardLine(spread=0 if spread == "?" else int(spread))
    worth = state.tournament.settings.skunk_points if line.spread >= SKUNK_SPREAD else 2
    line.game_points = int(points) if points else worth * (line.spread > 0)
    if opponent:
        line.opponent = 0 if opponent == "nobody" else find_entrant(state, opponent).number
    return line
