"""Commands that anyone may use to follow a tournament."""

import asyncio
from contextlib import aclosing
from datetime import UTC
from typing import Annotated

import typer

from pegboard.cli.errors import Mistake
from pegboard.cli.output import console, plain, print_json, say, table
from pegboard.cli.tournament import reports
from pegboard.cli.tournament.advice import outcome
from pegboard.cli.tournament.context import TournamentContext
from pegboard.cli.tournament.finding import RoundNumber, find_entrant, find_round
from pegboard.cli.tournament.showing import (
    counted,
    is_on_paper,
    round_title,
    say_lines,
    say_places,
    say_round,
    say_scorecard,
    say_standings,
)
from pegboard.client import ServerError
from pegboard.v1 import tournament_pb2 as pb

_MOST_TABLES_LOOKED_AT = 100


async def standings(
    context: TournamentContext,
    follow: Annotated[
        bool,
        typer.Option(
            "--follow", help="Keep the standings up to date until the tournament finishes."
        ),
    ] = False,
) -> None:
    """Show the standings: by game points, and then by the tie-breaks."""
    state = await context.look()
    if not follow:
        _show_standings(state, as_json=context.as_json)
        return
    shown = None
    async with aclosing(context.client.tournaments.watch(context.id)) as states:
        async for state in states:
            if shown != (shown := (state.tournament, list(state.standings))):
                if not context.as_json:
                    console().clear() if console().is_terminal else say()
                _show_standings(state, as_json=context.as_json)
            if state.tournament.stage == pb.TOURNAMENT_STAGE_FINISHED:
                return


async def pairings(context: TournamentContext, round_number: RoundNumber = None) -> None:
    """Show who plays whom at which table, with the results so far."""
    shown = find_round(await context.look(), round_number)
    if context.as_json:
        print_json(reports.round_json(context.state, shown))
    else:
        say_round(context.state, shown, await _online_games(context, shown))
        context.advise()


async def bracket(context: TournamentContext) -> None:
    """Show the knockout or playoff, round by round."""
    state = await context.look()
    rounds = [each for each in state.rounds if each.bracket_size]
    settings = state.tournament.settings
    if context.as_json:
        print_json({"rounds": [reports.round_json(state, each) for each in rounds]})
    elif rounds:
        for each in rounds:
            say_round(state, each)
            say()
        say(_progress(state))
    elif settings.playoff or settings.format in (pb.FORMAT_KNOCKOUT, pb.FORMAT_DOUBLE_ELIMINATION):
        when = "after the qualifying rounds" if settings.playoff else "at the start"
        say(f"The bracket is drawn {when}.")
    else:
        say(f"{context.title} has no knockout. The setting playoff=true would give it one.")


async def scorecard(
    context: TournamentContext,
    who: Annotated[
        str, typer.Argument(metavar="NAME", help="Whose games to show. By default, yours.")
    ] = "",
) -> None:
    """Show one player's games."""
    state = await context.look()
    if not (who or state.your_entrant):
        raise Mistake(f"You are not in {context.title}. Name one of its players.")
    entrant = find_entrant(state, who) if who else state.entrants[state.your_entrant - 1]
    lines = [line for line in state.standings if line.entrant == entrant.number]
    if context.as_json:
        card = [
            {"round": each.number, **reports.pairing_json(state, pairing)}
            for each in state.rounds
            for pairing in each.pairings
            if entrant.number in pairing.entrants
        ]
        standing = reports.line_json(lines[0]) if lines else None
        print_json({**reports.entrant_json(entrant), "standing": standing, "pairings": card})
    else:
        say_scorecard(state, entrant)
        say()
        say_lines(lines)


async def places(context: TournamentContext) -> None:
    """Show the final places, which follow any playoff: 1, 2, 3-4 and so on."""
    if not (state := await context.look()).final_places:
        raise Mistake(f"{context.title} has not finished, so it has no final places yet.")
    if context.as_json:
        print_json({"final_places": reports.places_json(state)})
    else:
        say_places(state)


async def log(context: TournamentContext) -> None:
    """Show who did what, oldest first."""
    await context.look()
    acts = [
        (act.time.ToDatetime(UTC), act.actor.name, act.description)
        async for act in context.client.tournaments.acts(context.id)
    ]
    if context.as_json:
        listed = [
            {"time": time.isoformat(timespec="seconds"), "actor": who or None, "description": what}
            for time, who, what in acts
        ]
        print_json({"acts": listed})
        return
    listing = table("When", "Who", "What")
    listing.columns[0].no_wrap = True
    for time, who, what in acts:
        listing.add_row(f"{time.astimezone():%d %b %H:%M}", plain(who or "-"), plain(what))
    say(listing)


async def _online_games(context: TournamentContext, shown: pb.Round) -> dict[int, str]:
    """By table: who has not sat down, and so may soon forfeit, or else that it is under way."""

    async def look(pairing: pb.Pairing, match_id: str) -> tuple[int, str]:
        try:
            seats = (await context.client.get_match(match_id)).message.match.seats
        except ServerError as error:
            if error.reason != "MATCH_NOT_FOUND":  # none is made during a pause
                raise
            return pairing.table, ""
        away = {seat.player.id for seat in seats if not seat.ready}
        entrants = [context.state.entrants[number - 1] for number in pairing.entrants]
        names = [each.name for each in entrants if each.player.id in away]
        if len(names) == 2:
            return pairing.table, "waiting for both"
        return pairing.table, f"waiting for {names[0]}" if names else "playing"

    live = {
        pairing.table: (pairing, game.match_id)
        for pairing in shown.pairings[:_MOST_TABLES_LOOKED_AT]
        for game in pairing.games
        if game.match_id and not game.HasField("result")
    }
    return dict(await asyncio.gather(*[look(*each) for each in live.values()]))


def _show_standings(state: pb.TournamentState, *, as_json: bool) -> None:
    if as_json:
        print_json(reports.standings_json(state))
    else:
        say_standings(state)
        if state.final_places and state.tournament.playoff_places:
            say()
            say_places(state)
        say(f"\n{_progress(state)}")


def _progress(state: pb.TournamentState) -> str:
    if state.tournament.stage == pb.TOURNAMENT_STAGE_FINISHED:
        return outcome(state)
    if not state.rounds:
        return "It has not started."
    if is_on_paper(state):
        return f"{len(state.cards)} of {counted(state.tournament.entrant_count, 'card')} in."
    tables = [pairing for pairing in state.rounds[-1].pairings if pairing.table]
    done = f"{sum(pairing.decided for pairing in tables)} of {counted(len(tables), 'table')}"
    return f"{round_title(state, state.rounds[-1])}: {done} in."
