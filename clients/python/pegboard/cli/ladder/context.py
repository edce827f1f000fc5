"""What every ladder command has: a server, a player, and the ladder that is meant."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from pegboard.cli.connecting import SignedOut, connect, identities_on, recall, sign_in
from pegboard.cli.errors import Mistake
from pegboard.cli.ladder.last_server import last_server, remember_server
from pegboard.cli.names import Named, find_name
from pegboard.cli.options import Json, Name
from pegboard.cli.shared_options import Work
from pegboard.cli.stopping import run_until_stopped
from pegboard.cli.tournament.current import last_used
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
Where = Annotated[
    str | None,
    typer.Option(
        "--server",
        envvar="PEGBOARD_SERVER",
        metavar="HOST:PORT",
        help="The server's address or link. By default, that of the ladder that you used last.",
    ),
]

_NO_SERVER = (
    "A ladder needs a server. Add --server and the link that you were given. To hold a ladder of "
    "your own, start `pegboard host` in another window, and add `--server localhost`."
)


@dataclass
class LadderContext:
    client: Client
    server: str
    name: str | None
    named: str
    as_json: bool

    async def sign_in(self) -> None:
        await sign_in(self.client, self.server, self.name)

    async def ladder(self) -> pb.Ladder:
        return await self._choose(await self._ladders_of(self.name))

    async def directed_ladder(self) -> pb.Ladder:
        """The director's computer may have been used since under another name, to try a bot."""
        saved = [] if self.name else (await identities_on(self.client, self.server)).names()
        for name in (self.name, *sorted(saved)):
            with suppress(SignedOut):
                own = [each for each in await self._ladders_of(name) if each.you_direct]
                if any(map(self._is_meant, own)):
                    return await self._choose(own)
        return await self.ladder()

    async def _ladders_of(self, name: str | None) -> list[pb.Ladder]:
        """The client is left signed in as that player, or as nobody if they are not known here."""
        self.client.token = None
        is_known = await recall(self.client, self.server, name)
        return await self.client.ladders.all() if is_known else []

    def _is_meant(self, ladder: pb.Ladder) -> bool:
        names = "", ladder.settings.name.casefold(), ladder.id
        codes = ladder.entry_code, ladder.entry_code.replace("-", "")
        return self.named.casefold() in names or self.named.upper() in codes

    async def _choose(self, ladders: list[pb.Ladder]) -> pb.Ladder:
        if not (own := list(filter(self._is_meant, ladders))):
            if self.named:
                return await self.client.ladders.get(self.named)
            raise Mistake(
                f"You are in no ladder at {self.server}. Check --server and --name, or join one "
                "with `pegboard ladder join CODE`."
            )
        remember_server(self.server)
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
    server: Where = None,
    name: Name = None,
    as_json: Json = False,
) -> None:
    async def run(address: str) -> None:
        async with connect(address, patience=patience) as client:
            await work(LadderContext(client, address, name, ladder, as_json), **typed)

    if not (address := server or last_server() or last_used().server):
        raise Mistake(_NO_SERVER)
    run_until_stopped(run(address))
