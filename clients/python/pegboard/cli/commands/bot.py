"""`pegboard bot`"""

from collections.abc import Awaitable
from contextlib import aclosing
from typing import Annotated, Any, Literal

import typer

from pegboard.cli import match_options as match
from pegboard.cli.bot.log import BotLog
from pegboard.cli.bot.players import LoadedBot, loaded
from pegboard.cli.bot.seeker import Search, Seeker
from pegboard.cli.codes import Code, kind_of_code
from pegboard.cli.connecting import connect, sign_in, sign_in_with_code
from pegboard.cli.errors import Mistake
from pegboard.cli.options import Json, Server
from pegboard.cli.stopping import run_until_stopped
from pegboard.cli.words import word
from pegboard.client import Client, MatchUpdate, Terms, answer_prompts
from pegboard.v1.player_pb2 import PLAYER_KIND_PERSON


def _term(text: str, *name: str, **settings: Any) -> Any:
    return typer.Option(*name, help=text, rich_help_panel="Invitations that it accepts", **settings)


def bot(
    file_or_name: Annotated[
        str,
        typer.Argument(
            help="The bot: a Python file, a folder, `cmd:PROGRAM` or a house bot's name."
        ),
    ],
    server: Server = None,
    name: Annotated[
        str | None,
        typer.Option(
            help="Its name on the server. By default, that of its folder, class or script."
        ),
    ] = None,
    code: Annotated[
        str | None,
        typer.Option(
            "--sign-in-code",
            envvar="PEGBOARD_SIGN_IN_CODE",
            metavar="CODE",
            help="Sign in with a code from a tournament's director.",
        ),
    ] = None,
    tournament: Annotated[
        str | None,
        typer.Option(
            metavar="ENTRY_CODE", help="Enter this tournament, and stop when it has finished."
        ),
    ] = None,
    challenge: Annotated[
        str | None,
        typer.Option(
            metavar="PLAYER", envvar="PEGBOARD_OPPONENT", help="Keep inviting this player."
        ),
    ] = None,
    join: Annotated[
        str | None,
        typer.Option(
            metavar="CODE",
            envvar="PEGBOARD_JOIN_CODE",
            help="Start by joining the match that has this code.",
        ),
    ] = None,
    quick: Annotated[
        bool,
        typer.Option("--quick", help="Keep playing any other bot that is waiting for a match."),
    ] = False,
    matches: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after N matches.")
    ] = None,
    at_once: Annotated[
        int,
        typer.Option(
            min=1,
            max=500,
            metavar="N",
            help="With `--challenge` or `--quick`, how many matches to play at a time.",
        ),
    ] = 1,
    accept: Annotated[
        Literal["both", "rated", "unrated"], _term("Accept rated matches, unrated ones, or both.")
    ] = "both",
    least_clock: Annotated[
        float, _term("Decline a match that gives fewer seconds than this for a move.", min=0)
    ] = Terms.least_clock,
    counts: Annotated[
        bool,
        _term("Also accept rated matches in which the players count their own hands.", "--counts"),
    ] = False,
    most_at_once: Annotated[
        int | None,
        _term(
            "The most matches to accept at a time. "
            "By default, four timed matches and any number of untimed ones.",
            min=1,
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        _term(
            "Accept invitations only from this player. May be repeated.", "--from", metavar="PLAYER"
        ),
    ] = None,
    as_json: Json = False,
    to: match.To = 121,
    counting: match.WhoCounts = "automatic",
    skunk_points: match.SkunkPoints = 2,
    best_of: match.BestOf = None,
    games: match.Games = None,
    clock: match.PerMove = None,
    reserve: match.Reserve = None,
    timeout: match.Timeout = None,
    seed: match.Seed = None,
    rated: match.Rated = False,
) -> None:
    """Keep a bot online. It accepts invitations within its terms, and prints each result."""
    options = match.match_options(
        to=to,
        counting=counting,
        skunk_points=skunk_points,
        best_of=best_of,
        games=games,
        clock=clock,
        reserve=reserve,
        timeout=timeout,
    )
    if challenge and quick:
        raise Mistake("Choose one of --challenge and --quick.")
    if seed is not None and not challenge:
        raise Mistake("--seed is for the matches of --challenge. Name a player, or leave it out.")
    if not (challenge or quick) and (options != match.match_options() or at_once > 1 or rated):
        raise Mistake(
            "Those options are for matches that the bot makes. Add --challenge or --quick."
        )
    if code and name:
        raise Mistake("The code says who the bot is. Leave --name out.")
    if code and kind_of_code(code) is Code.ENTRY:
        raise Mistake("That is an entry code. Give it as --tournament.")

    def find(client: Client, number: int) -> Awaitable[MatchUpdate]:
        if not challenge:
            return client.quick_pair(options, rated=rated)
        return client.challenge(challenge, options, rated=rated, seed=seed and f"{seed}/{number}")

    search = Search(find, matches, at_once if challenge or quick else 0, tournament, join)
    terms = Terms(
        rated=None if accept == "both" else accept == "rated",
        least_clock=least_clock,
        counts=counts,
        most_at_once=most_at_once,
        players=only or (),
    )
    with loaded(file_or_name, name) as player:
        if not (server or challenge):
            raise Mistake(word("seat.needs_server"))
        run_until_stopped(_stay_online(server, player, code, search, terms, as_json=as_json))


async def _stay_online(
    server: str | None,
    player: LoadedBot,
    code: str | None,
    search: Search,
    terms: Terms,
    *,
    as_json: bool,
) -> None:
    async with connect(server, patience=None) as client:
        if code:
            me = await sign_in_with_code(client, server, code)
        else:
            me = await sign_in(client, server, player.name, is_bot=True)
        if me.kind == PLAYER_KIND_PERSON:
            remedy = "a code from a tournament for bots" if code else "a --name of its own"
            raise Mistake(f"{me.name} is a person here. Give the bot {remedy}.")
        book = BotLog(as_json=as_json)
        async with (
            client.play(on_connection=book.connection) as session,
            aclosing(
                answer_prompts(session, player.decide, on_error=book.error, terms=terms)
            ) as finished,
        ):
            book.open(me.name, client.address)
            seeker = Seeker(client, search, book)
            try:
                await seeker.run(finished)
            finally:
                await seeker.withdraw(session)
                book.close()
