"""`pegboard play`"""

from typing import Annotated

import typer

from pegboard.cli import match_options as match
from pegboard.cli.errors import Mistake
from pegboard.cli.options import Language, Name, Server
from pegboard.cli.output import say, say_unbroken
from pegboard.cli.play import play_session
from pegboard.cli.play.seating import Following, How, Seating, challenge, pick_up
from pegboard.cli.stopping import run_until_stopped
from pegboard.cli.tournament.current import tonights_server
from pegboard.cli.words import word
from pegboard.client import Client
from pegboard.engine import MatchOptions
from pegboard.v1.player_pb2 import Player

USUAL_OPPONENT = "steady"


def play(
    opponent: Annotated[
        str | None,
        typer.Argument(help="A house bot (random, greedy, steady, expert), a player or a code."),
    ] = None,
    invite: Annotated[
        bool, typer.Option("--invite", help="Get a code that a friend can join with.")
    ] = False,
    in_lobby: Annotated[
        bool, typer.Option("--open", help="Wait in the lobby, where anyone can join you.")
    ] = False,
    quick: Annotated[
        bool, typer.Option("--quick", help="Play the next person who asks for the same options.")
    ] = False,
    server: Server = None,
    name: Name = None,
    language: Language = None,
    to: match.To = 121,
    counting: match.WhoCounts = "automatic",
    skunk_points: match.SkunkPoints = 2,
    best_of: match.BestOf = None,
    games: match.Games = None,
    dealer: match.FirstDealer = "cut",
    next_dealer: match.WhoDealsNext = "loser",
    clock: match.PerMove = None,
    reserve: match.Reserve = None,
    timeout: match.Timeout = None,
    seed: match.Seed = None,
    rated: match.Rated = False,
) -> None:
    """Play a match. If you name no opponent, resume your match or play the bot `steady`."""
    options = match.match_options(
        to=to,
        counting=counting,
        skunk_points=skunk_points,
        best_of=best_of,
        games=games,
        dealer=dealer,
        next_dealer=next_dealer,
        clock=clock,
        reserve=reserve,
        timeout=timeout,
    )
    wants_anyone = invite or in_lobby or quick
    if sum([opponent is not None, invite, in_lobby, quick]) > 1:
        raise Mistake("Choose one of an opponent, --invite, --open and --quick.")
    if wants_anyone and not server:
        raise Mistake(word("seat.needs_server"))
    if wants_anyone and seed is not None:
        raise Mistake("--seed is for a house bot or a named player. Name one, or leave it out.")
    if quick and dealer != "cut":
        raise Mistake("In quick pairing the players cut for deal. Leave --first-dealer out.")

    if not (server or opponent) and (elsewhere := tonights_server()):
        say(word("seat.not_the_tournament"), "yellow")
        say_unbroken(f"    pegboard play --server {elsewhere}\n", "bold")

    async def find_seat(client: Client, me: Player) -> Seating | Following:
        if invite:
            return Seating(await client.invite_with_code(options, rated=rated), How.OFFERED)
        if in_lobby:
            return Seating(await client.invite_anyone(options, rated=rated), How.OFFERED)
        if quick:
            return Seating(await client.quick_pair(options, rated=rated), How.OFFERED)
        if opponent is None and (waiting := await pick_up(client, me)):
            if options != MatchOptions() or seed is not None or rated:
                say(word("seat.options_unused", bot=USUAL_OPPONENT), "yellow")
            return waiting
        return await challenge(client, me, opponent or USUAL_OPPONENT, options, seed, rated=rated)

    run_until_stopped(play_session(server, name, find_seat))
