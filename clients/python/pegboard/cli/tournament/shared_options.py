"""The options that all tournament and club commands have, and running one with them."""

from typing import Annotated, Any

import typer

from pegboard.cli.connecting import connect
from pegboard.cli.errors import Mistake
from pegboard.cli.options import Json, Name
from pegboard.cli.shared_options import Work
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


def run_in_tournament(
    work: Work,
    typed: dict[str, Any],
    *,
    tournament: Which = None,
    yes: Yes = False,
    server: Where = None,
    name: Name = None,
    as_json: Json = False,
) -> None:
    async def run(address: str) -> None:
        async with connect(address, patience=None if typed.get("follow") else 20) as client:
            about = await client.get_server()
            context = TournamentContext(client, address, name, tournament, as_json, about, yes)
            await work(context, **typed)

    if not (address := server or last_used().server):
        raise Mistake(_NO_SERVER)
    run_until_stopped(run(address))
