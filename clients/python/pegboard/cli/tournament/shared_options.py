"""Making a command from a function, by adding the options that all tournament commands have."""

import inspect
import re
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, get_args

import typer
from typer.models import ArgumentInfo

from pegboard.cli.connecting import connect
from pegboard.cli.errors import Mistake
from pegboard.cli.options import Json, Name
from pegboard.cli.stopping import run_until_stopped
from pegboard.cli.tournament.context import TournamentContext
from pegboard.cli.tournament.current import last_used

Which = Annotated[
    str | None,
    typer.Option(
        "--tournament",
        "-t",
        metavar="ID",
        help="The tournament's id or entry code. By default, the one that you used last.",
    ),
]
Where = Annotated[
    str | None,
    typer.Option(
        "--server",
        envvar="PEGBOARD_SERVER",
        metavar="HOST:PORT",
        help="The server's address. By default, that of the current tournament.",
    ),
]
Yes = Annotated[
    bool,
    typer.Option(
        "--yes", help="Do not ask before discarding a reported score or a game under way."
    ),
]

_NO_SERVER = (
    "A tournament needs a server. Start one in another window with "
    "`pegboard-server --host 0.0.0.0`, and add `--server localhost` to this command. "
    "To try a format with no server, run `pegboard tournament rehearse`."
)


def with_shared_options(
    work: Callable[..., Awaitable[None]], *, takes_tournament: bool = True, may_ask: bool = False
) -> Callable[..., None]:
    def command(
        *,
        tournament: Which = None,
        yes: Yes = False,
        server: Where = None,
        name: Name = None,
        as_json: Json = False,
        **typed: Any,
    ) -> None:
        async def run(address: str) -> None:
            async with connect(address, patience=None if typed.get("follow") else 20) as client:
                about = await client.get_server()
                await work(
                    TournamentContext(client, address, name, tournament, as_json, about, yes),
                    **typed,
                )

        for key in phrases:
            if unknown := [word for word in typed[key] or () if re.match("--?[a-z]", word)]:
                raise typer.BadParameter(f"There is no option {unknown[0]}.")
            typed[key] = " ".join(typed[key] or ())
        if not (address := server or last_used().server):
            raise Mistake(_NO_SERVER)
        run_until_stopped(run(address))

    _, *own = inspect.signature(work).parameters.values()
    phrases = [each.name for each in own if _is_phrase(each)]
    own = [_as_words(each) if each.name in phrases else each for each in own]
    which, agreeing, *shared, _ = inspect.signature(command).parameters.values()
    parameters = [*own, *[which] * takes_tournament, *[agreeing] * may_ask, *shared]
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    command.__doc__ = work.__doc__
    return command


def _is_phrase(parameter: inspect.Parameter) -> bool:
    kind, about = get_args(parameter.annotation)
    return kind is str and isinstance(about, ArgumentInfo)


def _as_words(phrase: inspect.Parameter) -> inspect.Parameter:
    """An argument that is text takes all the words, so that `add Ana Horvat` needs no quotes."""
    _, about = get_args(phrase.annotation)
    default = phrase.empty if phrase.default is phrase.empty else None
    return phrase.replace(annotation=Annotated[list[str], about], default=default)
