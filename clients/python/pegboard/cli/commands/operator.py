"""`pegboard operator`"""

import os
import tempfile
from collections.abc import Awaitable, Callable
from datetime import UTC
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from pegboard.cli.commands.account import as_yourself
from pegboard.cli.errors import Mistake
from pegboard.cli.options import Json
from pegboard.cli.output import fitted, print_json, say, say_unbroken, table
from pegboard.cli.paging import first
from pegboard.cli.tournament.current import last_used
from pegboard.client import Client
from pegboard.v1.game_pb2 import ENDING_CALLED_OFF
from pegboard.v1.operator_service_pb2 import Account
from pegboard.v1.player_pb2 import PLAYER_KIND_BOT

T = TypeVar("T")

operator = typer.Typer(
    no_args_is_help=True,
    help="Manage a server's players, matches and backups, once signed in as its operator.",
)

Server = Annotated[
    str | None,
    typer.Option(
        envvar="PEGBOARD_SERVER",
        metavar="HOST:PORT",
        help="The server to manage. By default, the one where you last signed in.",
    ),
]
Who = Annotated[str, typer.Argument(metavar="PLAYER", help="The player's name.")]


@operator.command()
def players(
    name: Annotated[str, typer.Argument(help="Show only the player with this name.")] = "",
    server: Server = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="The most players to list.")] = 50,
    as_json: Json = False,
) -> None:
    """List the players, the newest first."""
    accounts = _as_operator(server, lambda client: first(limit, client.operator.players(name)))
    if as_json:
        print_json({"players": [*map(_json, accounts)]})
        return
    listing = table("Name", "Since", "")
    for each in accounts:
        facts = _json(each)
        remarks = [
            key.removeprefix("is_").replace("_", " ")
            for key in ("is_bot", "from_roster", "banned")
            if facts[key]
        ]
        since = f"{each.create_time.ToDatetime(UTC).astimezone():%Y-%m-%d %H:%M}"
        listing.add_row(fitted(each.player.name, 32), since, ", ".join(remarks))
    say(listing if accounts else "Nobody has that name.")


@operator.command()
def ban(player: Who, server: Server = None) -> None:
    """Ban a player. They cannot sign in, and they lose their live matches."""
    say(f"{_set_ban(server, player, banned=True)} is banned.")


@operator.command()
def unban(player: Who, server: Server = None) -> None:
    """Let a banned player sign in and play again."""
    say(f"{_set_ban(server, player, banned=False)} may play again.")


@operator.command()
def rename(
    player: Who,
    new_name: Annotated[str, typer.Argument(help="The name to give them.")],
    server: Server = None,
) -> None:
    """Give a player another name. They stay signed in, but cannot change it themselves."""

    async def change(client: Client) -> Account:
        return await client.operator.rename((await client.get_player(player)).id, new_name)

    say(f"{player} is now {_as_operator(server, change).player.name}.")


@operator.command()
def call_off(
    match_id: Annotated[
        str, typer.Argument(metavar="MATCH", help="The match's id, as `pegboard lobby` shows it.")
    ],
    server: Server = None,
) -> None:
    """End a match with no winner. A tournament's game is dealt again."""
    match = _as_operator(server, lambda client: client.operator.call_off(match_id))
    is_off = match.result.ending == ENDING_CALLED_OFF
    say("It is called off." if is_off else "It had ended already, and its result stands.")


@operator.command()
def backups(server: Server = None, as_json: Json = False) -> None:
    """List the server's daily backups, the newest first."""
    listed = _as_operator(server, lambda client: client.operator.backups())
    if as_json:
        found = [{"day": each.day, "bytes": each.size_bytes} for each in listed.backups]
        print_json({"backups": found, "most_kept": listed.most_kept})
    elif listed.backups:
        listing = table("Day", "Bytes")
        for each in listed.backups:
            listing.add_row(each.day, f"{each.size_bytes:,}")
        say(listing)
    else:
        say("There is none yet." if listed.most_kept else "This server makes no daily backups.")
        say("`pegboard operator backup FILE` downloads a fresh one.")


@operator.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to save it.", readable=False)],
    day: Annotated[
        str,
        typer.Option(metavar="YYYY-MM-DD", help="Get that day's backup instead of a new one."),
    ] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite the file if it exists.")
    ] = False,
    server: Server = None,
) -> None:
    """Download a backup of the whole server, for `pegboard-server restore`."""
    if file.exists() and not replace:
        raise Mistake(f"{file} exists already. Add --replace, or give another name.")

    async def download(client: Client, draft: Path) -> None:
        with draft.open("wb") as saved:
            async for piece in client.operator.download_backup(day):
                saved.write(piece)
            saved.flush()
            os.fsync(saved.fileno())

    try:
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".pegboard-") as folder:
            draft = Path(folder, "backup")
            draft.touch(mode=0o600)
            _as_operator(server, lambda client: download(client, draft))
            draft.replace(file)
    except OSError as error:
        raise Mistake(f"Cannot write {file}: {error.strerror or error}.") from None
    say_unbroken(f"Saved {file}", "bold")


def _set_ban(server: str | None, name: str, *, banned: bool) -> str:
    async def change(client: Client) -> Account:
        return await client.operator.ban((await client.get_player(name)).id, banned=banned)

    return _as_operator(server, change).player.name


def _as_operator(server: str | None, act: Callable[[Client], Awaitable[T]]) -> T:
    if not (address := server or last_used().server):
        raise Mistake("Sign in first: `pegboard sign-in CODE --server HOST`.")
    return as_yourself(address, "Operator", lambda client, _: act(client))


def _json(account: Account) -> dict[str, object]:
    return {
        "id": account.player.id,
        "name": account.player.name,
        "created": account.create_time.ToDatetime(UTC).isoformat(timespec="seconds"),
        "is_bot": account.player.kind == PLAYER_KIND_BOT,
        "from_roster": account.from_roster,
        "banned": account.banned,
    }
