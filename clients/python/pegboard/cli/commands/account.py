"""`pegboard account`"""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from datetime import UTC
from typing import Annotated, TypeVar

import typer

from pegboard.cli.connecting import connect, identities_on, recall
from pegboard.cli.errors import Mistake
from pegboard.cli.home import writable
from pegboard.cli.options import Json, Name, Server
from pegboard.cli.output import fitted, print_json, say, say_unbroken, table
from pegboard.client import Client
from pegboard.v1.player_pb2 import Player

T = TypeVar("T")

account = typer.Typer(
    no_args_is_help=True,
    help="Sign up, change your name, add or remove a device, or delete your account.",
)


@account.command("sign-up")
def sign_up(
    name: Annotated[str, typer.Argument(help="The name to play under.")],
    sign_up_code: Annotated[
        str, typer.Option(help="The code that a private server asks new players for.")
    ] = "",
    is_bot: Annotated[
        bool, typer.Option("--bot", help="Sign up as a bot, to run with `pegboard bot --name`.")
    ] = False,
    server: Server = None,
) -> None:
    """Become a player. Where sign-up is open, `pegboard play` does this by itself."""

    async def become() -> Player:
        async with connect(server) as client:
            identities = await identities_on(client, server)
            writable(identities.token_file(name).parent)  # or the name would be lost for good
            player = await client.sign_up(name, is_bot=is_bot, sign_up_code=sign_up_code)
            assert client.token
            identities.remember(player.name, client.token)
            if not is_bot:
                identities.last_name = player.name
            return player

    say(f"You are {asyncio.run(become()).name} there.")


@account.command()
def rename(
    new_name: Annotated[str, typer.Argument(metavar="NEW", help="The name to play under.")],
    server: Server = None,
    name: Name = None,
) -> None:
    """Change your name, and keep your games and rating."""

    async def change(client: Client, me: Player) -> Player:
        player = await client.account.rename(new_name)
        assert client.token
        identities = await identities_on(client, server)
        identities.follow_rename(me.name, player.name, client.token)
        return player

    say(f"You are {as_yourself(server, name, change).name} there.")


@account.command("add-device")
def add_device(server: Server = None, name: Name = None, as_json: Json = False) -> None:
    """Get a code that signs one other device in as you. It works once."""
    code = as_yourself(server, name, lambda client, _: client.account.device_code())
    if as_json:
        print_json({"code": code})
        return
    say(f"Within ten minutes, enter {code} on the page of your other device, or type there:")
    say_unbroken(f"  pegboard sign-in {code} --server {server or 'HOST:PORT'}", "bold")


@account.command()
def devices(server: Server = None, name: Name = None, as_json: Json = False) -> None:
    """List the devices that are signed in as you."""
    tokens = as_yourself(server, name, lambda client, _: client.account.tokens())
    times = [token.create_time.ToDatetime(UTC) for token in tokens]
    if as_json:
        listed = [
            {"id": t.id, "created": at.isoformat(timespec="seconds"), "current": t.is_current}
            for t, at in zip(tokens, times, strict=True)
        ]
        print_json({"devices": listed})
        return
    listing = table("Id", "Signed in", "")
    for token, at in zip(tokens, times, strict=True):
        when = f"{at.astimezone():%Y-%m-%d %H:%M}"
        listing.add_row(fitted(token.id, 16), when, "this one" * token.is_current)
    say(listing)


@account.command()
def revoke(
    device: Annotated[str, typer.Argument(help="An id from `devices`, or `others`.")],
    server: Server = None,
    name: Name = None,
) -> None:
    """Sign a device out. Your director's or operator's code, if any, stops working too."""

    async def sign_out(client: Client, _: Player) -> None:
        tokens = {token.id: token for token in await client.account.tokens()}
        if device == "others":
            await client.account.revoke_others()
        elif device not in tokens:
            raise Mistake(f"You have no device {device[:40]!r}. See `pegboard account devices`.")
        elif len(tokens) == 1:
            raise Mistake("That is your only device, and nothing else could sign you in again.")
        else:
            await client.account.revoke(device)

    as_yourself(server, name, sign_out)
    say("Signed out.")


@account.command()
def delete(
    server: Server = None,
    name: Name = None,
    confirm: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Give your name here to delete without being asked."),
    ] = None,
) -> None:
    """Delete your account for good. Your name stays in the games that you played."""
    me = as_yourself(server, name, lambda client, _: client.get_player())
    if confirm is None:
        say(f"This gives up {me.name}'s matches and rating for good. To go on, type that name.")
        confirm = sys.stdin.readline().strip()
    as_yourself(server, name, lambda client, _: client.account.delete(confirm))
    say(f"{me.name} is deleted.")


def as_yourself(
    server: str | None, name: str | None, act: Callable[[Client, Player], Awaitable[T]]
) -> T:
    async def signed_in() -> T:
        async with connect(server) as client:
            if me := await recall(client, server, name):
                return await act(client, me)
        raise Mistake("You are not signed in there. Check --server, or use `pegboard sign-in`.")

    return asyncio.run(signed_in())
