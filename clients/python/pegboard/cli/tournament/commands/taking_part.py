"""A player's own commands: entering, and agreeing on the score of a game over the board."""

from collections.abc import Sequence
from typing import Annotated

import typer

from pegboard.cli.connecting import sign_in
from pegboard.cli.errors import Mistake
from pegboard.cli.tournament.context import TournamentContext
from pegboard.cli.tournament.finding import (
    Place,
    find_round,
    first_open_round,
    place_of,
    read_score,
)
from pegboard.cli.tournament.showing import is_on_paper, names_of, word_result
from pegboard.v1.tournament_pb2 import PairingGame


async def register(
    context: TournamentContext,
    code: Annotated[
        str, typer.Argument(metavar="CODE", help="The entry code, or an open tournament's id.")
    ] = "",
) -> None:
    """Enter yourself."""
    if not (code or context.named or context.memory.tournament):
        raise Mistake("Give the tournament's entry code, which its director has.")
    await sign_in(context.client, context.server, context.name)
    context.named = code or context.named
    state = await context.look()
    context.state = await context.client.tournaments.register(
        context.named or state.entry_code or context.id
    )
    context.make_current()
    me = context.state.entrants[context.state.your_entrant - 1].name
    if context.state.tournament.settings.over_the_board:
        how = f"After each game, give your score first: {context.typed('tournament report SCORE')}"
    else:
        how = f"To be called to your games: pegboard play --server {context.server}"
    context.tell(f"You are in {context.title}, as {me}.", [how], entrant=me)


async def report(
    context: TournamentContext,
    score: Annotated[
        str, typer.Argument(help="The scores with yours first (121-97), or your spread (+24).")
    ],
) -> None:
    """Report your game with real cards. It counts once your opponent confirms it."""
    place, game = await _own_game(context)
    await _send(context, place, game, place.by_side(read_score(context.state, score)))


async def confirm(context: TournamentContext) -> None:
    """Agree with the score that your opponent reported. `pairings` shows it."""
    place, game = await _own_game(context)
    theirs = [each for each in game.reports if each.entrant != context.state.your_entrant]
    if not theirs:
        raise Mistake(
            f"Your opponent has not reported {place.title(game.number).lower()}. "
            f"Report it yourself: {context.typed('tournament report SCORE')}"
        )
    await _send(context, place, game, theirs[0].scores)


async def _own_game(context: TournamentContext) -> tuple[Place, PairingGame]:
    state = await context.look_as_entrant()
    me = state.entrants[state.your_entrant - 1]
    place = place_of(
        me, find_round(state, first_open_round(state, me.name) if is_on_paper(state) else None)
    )
    pairing = await context.client.tournaments.pairing(context.id, place.pairing.id)
    if pairing.decided:
        raise Mistake(f"{place.title()} is settled. If its result is wrong, tell the director.")
    return place, next(game for game in pairing.games if not game.HasField("result"))


async def _send(
    context: TournamentContext, place: Place, game: PairingGame, scores: Sequence[int]
) -> None:
    tournaments, side = context.client.tournaments, place.side
    pairing = await tournaments.report(context.id, place.pairing.id, scores, game=game.number)
    context.state, game = await tournaments.get(context.id), pairing.games[game.number - 1]
    names, title = names_of(context.state, pairing.entrants), place.title(game.number)
    if game.HasField("result"):
        sentence = f"{title}: {word_result(context.state, pairing, game.result)}. You both agree."
        context.tell(sentence, confirmed=True)
        return

    def said(scores: Sequence[int]) -> str:
        return f"{names[side]} {scores[side]}, {names[1 - side]} {scores[1 - side]}"

    note = f"It counts once {names[1 - side]} confirms it, with `pegboard tournament confirm`."
    for theirs in (each for each in game.reports if each.entrant != context.state.your_entrant):
        note = (
            f"But {names[1 - side]} reported {said(theirs.scores)}. "
            "One of you must report again, or else ask the director."
        )
    context.tell(f"{title}: you reported {said(scores)}.", [note], confirmed=False)
