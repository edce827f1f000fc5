"""A player's own commands: entering, and agreeing on the score of a game over the board."""

from collections.abc import Sequence
from typing import Annotated

import typer

from pegboard.cli.connecting import sign_in
from pegboard.cli.errors import Mistake
from pegboard.cli.tournament.finding import Place, find_round, place_of, read_score
from pegboard.cli.tournament.hall import Hall
from pegboard.cli.tournament.showing import names_of, word_result
from pegboard.v1.tournament_pb2 import PairingGame


async def register(
    hall: Hall,
    code: Annotated[
        str, typer.Argument(metavar="CODE", help="The entry code, or an open tournament's id.")
    ] = "",
) -> None:
    """Enter yourself."""
    if not (code or hall.named or hall.memory.tournament):
        raise Mistake("Give the tournament's entry code, which its director has.")
    await sign_in(hall.client, hall.server, hall.name)
    hall.named = code or hall.named
    state = await hall.look()
    hall.state = await hall.client.tournaments.register(hall.named or state.entry_code or hall.id)
    hall.make_current()
    me = hall.state.entrants[hall.state.your_entrant - 1].name
    if hall.state.tournament.settings.over_the_board:
        how = f"After each game, give your score first: {hall.typed('tournament report SCORE')}"
    else:
        how = f"To be called to your games: pegboard play --server {hall.server}"
    hall.tell(f"You are in {hall.title}, as {me}.", [how], entrant=me)


async def report(
    hall: Hall, score: Annotated[str, typer.Argument(help="Your own first, as in 121-97.")]
) -> None:
    """Report your game over the board. It counts once your opponent confirms it."""
    place, game = await _own_game(hall)
    await _send(hall, place, game, place.by_side(read_score(score)))


async def confirm(hall: Hall) -> None:
    """Agree with the score that your opponent reported. `pairings` shows it."""
    place, game = await _own_game(hall)
    theirs = [each for each in game.reports if each.entrant != hall.state.your_entrant]
    if not theirs:
        raise Mistake(
            f"Your opponent has not reported {place.title(game.number).lower()}. "
            f"Report it yourself: {hall.typed('tournament report SCORE')}"
        )
    await _send(hall, place, game, theirs[0].scores)


async def _own_game(hall: Hall) -> tuple[Place, PairingGame]:
    state = await hall.look_as_entrant()
    place = place_of(state.entrants[state.your_entrant - 1], find_round(state, None))
    pairing = await hall.client.tournaments.pairing(hall.id, place.pairing.id)
    if pairing.decided:
        raise Mistake(f"{place.title()} is settled. If its result is wrong, tell the director.")
    return place, next(game for game in pairing.games if not game.HasField("result"))


async def _send(hall: Hall, place: Place, game: PairingGame, scores: Sequence[int]) -> None:
    tournaments, side = hall.client.tournaments, place.side
    pairing = await tournaments.report(hall.id, place.pairing.id, scores, game=game.number)
    hall.state, game = await tournaments.get(hall.id), pairing.games[game.number - 1]
    names, title = names_of(hall.state, pairing.entrants), place.title(game.number)
    if game.HasField("result"):
        sentence = f"{title}: {word_result(hall.state, pairing, game.result)}. You both agree."
        hall.tell(sentence, confirmed=True)
        return

    def said(scores: Sequence[int]) -> str:
        return f"{names[side]} {scores[side]}, {names[1 - side]} {scores[1 - side]}"

    note = f"It counts once {names[1 - side]} confirms it, with `pegboard tournament confirm`."
    for theirs in (each for each in game.reports if each.entrant != hall.state.your_entrant):
        note = (
            f"But {names[1 - side]} reported {said(theirs.scores)}. "
            "One of you must report again, or else ask the director."
        )
    hall.tell(f"{title}: you reported {said(scores)}.", [note], confirmed=False)
