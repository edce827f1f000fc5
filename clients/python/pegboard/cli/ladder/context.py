"""What every ladder command has: a server, a player, and the ladder that is meant."""

from dataclasses import dataclass
from typing import Annotated, Any

import typer

from pegboard.cli.connecting import connect, recall, sign_in
from pegboard.cli.errors import Mistake
from pegboard.cli.names import Named, find_name
from pegboard.cli.options import Json, Name, Server
from pegboard.cli.shared_options import Work
from pegboard.cli.stopping import run_until_stopped
from pegboard.client import Client
from pegboard.v1 import ladder_service_pb2 as pb

Which = Annotated[
    str,
    typer.Option(
        "--ladder",
        "-l",
        metavar="LADDER",
        help="The ladder's name, id or code. You need it only if you are in several.",
        show_default=False,
    ),
]


@dataclass
class LadderContext:
    client: Client
    server: str | None
    name: str | None
    named: str
    as_json: bool

    async def sign_in(self) -> None:
        await sign_in(self.client, self.server, self.name)

    async def ladder(self) -> pb.Ladder:
        is_known = await recall(self.client, self.server, self.name)
        own = await self.client.ladders.all() if is_known else []
        if self.named:
            own = [each for each in own if each.settings.name.casefold() == self.named.casefold()]
            if not own:
                return await self.client.ladders.get(self.named)
        if not own:
            raise Mistake(
                "You are in no ladder here. Check --server and --name, or join one with "
                "`pegboard ladder join CODE`."
            )
        whole = [await self.client.ladders.get(each.id) for each in own]
        found = [each for each in whole if each.stage != pb.LADDER_STAGE_FINISHED] or whole
        if len(found) > 1:
            names = ", ".join(f"{each.settings.name} ({each.id})" for each in found)
            raise Mistake(f"Say which ladder, with --ladder: {names}.")
        return found[0]

    async def entrant(self, ladder: pb.Ladder, typed: str) -> pb.LadderStanding:
        """By default, the user."""
        entrants = [each for each in ladder.standings if not each.player.id.startswith("house-")]
        names = [Named(each.player.name, each.player.id) for each in entrants]
        typed = typed or (await self.client.get_player()).name
        return entrants[find_name(names, typed, "entrant", "pegboard ladder standings")]


def run_in_ladder(
    patience: float | None,
    work: Work,
    typed: dict[str, Any],
    *,
    ladder: Which = "",
    server: Server = None,
    name: Name = None,
    as_json: Json = False,
) -> None:
    async def run() -> None:
        async with connect(server, patience=patience) as client:
            await work(LadderContext(client, server, name, ladder, as_json), **typed)

    run_until_stopped(run())
