"""Reaching a server, and signing in to it."""

import asyncio
import getpass
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from pegboard.cli.codes import Code, kind_of_code
from pegboard.cli.errors import Mistake
from pegboard.cli.home import home, private_store, writable
from pegboard.cli.identities import PRIVATE, Identities, folder_name, follow_into_tls
from pegboard.cli.output import warn
from pegboard.cli.words import word
from pegboard.client import Client, ServerError, private_server
from pegboard.v1.player_pb2 import PLAYER_KIND_PERSON, Player

_NUMBERED_NAMES = 50
_SAVING_SECONDS = 0.5


class SignedOut(Mistake):
    """A token's sign-in code has been replaced."""


@asynccontextmanager
async def connect(server: str | None, *, patience: float | None = 20) -> AsyncIterator[Client]:
    """A client with no token yet. With no server named, it has the private one."""
    async with AsyncExitStack() as stack:
        address = server or await stack.enter_async_context(private_server(private_store()))
        yield await stack.enter_async_context(Client(address, patience=patience))


@asynccontextmanager
async def connect_to_watch(
    server: str | None, *, patience: float | None = 20
) -> AsyncIterator[Client]:
    """A client that may read matches, ratings and tournaments."""
    async with connect(server, patience=patience) as client:
        await recall_if_private(client, server)
        yield client


async def recall_if_private(client: Client, server: str | None) -> None:
    """A private server shows results only to its players, so use any token that is saved for it."""
    if not server or not (await client.get_server()).is_private:
        return
    for name in (None, *(await identities_on(client, server)).names()):
        with suppress(SignedOut):
            if await recall(client, server, name):
                return
    raise Mistake(word("refusal.TOKEN_MISSING"))


async def identities_on(client: Client, server: str | None) -> Identities:
    if not server:
        return Identities(PRIVATE)
    server_id = (await client.get_server()).server_id
    follow_into_tls(client.address, server_id)
    return Identities(folder_name(client.address, server_id))


async def recall(client: Client, server: str | None, name: str | None = None) -> Player | None:
    """Give the client a token that the server knows, if there is one. Nobody is signed up."""
    if token := os.environ.get("PEGBOARD_TOKEN", "").strip():
        if player := await _holder_of(token, client):
            return player
        raise Mistake(word("sign_in.bad_token"))
    return await recall_saved(client, server, name)


async def recall_saved(client: Client, server: str | None, name: str | None) -> Player | None:
    """As `recall`, but PEGBOARD_TOKEN is ignored."""
    identities = await identities_on(client, server)
    name, replaced = name or identities.last_name or _user_name(), None
    for token in identities.tokens(name):
        try:
            if player := await _holder_of(token, client):
                identities.follow_rename(name, player.name, token)
                return player
        except SignedOut as error:
            replaced = error
    if replaced:  # signing up afresh would quietly make them somebody else
        raise replaced
    return None


async def sign_in(
    client: Client, server: str | None, name: str | None = None, *, is_bot: bool = False
) -> Player:
    """Come back as that player, or sign up and remember the token. It asks no questions."""
    identities = await identities_on(client, server)
    player = await recall(client, server, name)
    if os.environ.get("PEGBOARD_TOKEN", "").strip():
        assert player
        return player
    if player is None:
        wanted = name or identities.last_name or _user_name()
        player = await _sign_up(client, server, wanted, is_bot=is_bot, may_number=not name)
    if not is_bot:
        identities.last_name = player.name
    return player


async def sign_in_with_code(client: Client, server: str | None, code: str) -> Player:
    """Become that code's player, and remember the token."""
    if kind_of_code(code) is not Code.SIGN_IN:
        raise Mistake(word("sign_in.not_a_code"))
    identities = await identities_on(client, server)
    writable(home())  # a device code works once, so its token must not be lost
    player = await client.sign_in(code)
    assert client.token
    identities.remember(player.name, client.token)
    if player.kind == PLAYER_KIND_PERSON:
        identities.last_name = player.name
    return player


async def _sign_up(
    client: Client, server: str | None, wanted: str, *, is_bot: bool, may_number: bool
) -> Player:
    identities = await identities_on(client, server)
    if identities.tokens(wanted):
        warn(word("sign_in.forgotten", name=wanted))
    # A name whose token could not be saved would be lost for good, so find that out first.
    writable(identities.token_file(wanted).parent)
    numbered = [f"{wanted[:28]}{n}" for n in range(2, _NUMBERED_NAMES)] if may_number else []
    for name in [wanted, *numbered]:
        try:
            player = await client.sign_up(name, is_bot=is_bot)
        except ServerError as error:
            if error.reason == "SIGN_UP_CLOSED":
                raise Mistake(f"{error} {word('sign_in.closed')}") from None
            if error.reason != "NAME_TAKEN":
                raise
            if name == wanted:  # another process of ours may be saving it at this moment
                await asyncio.sleep(_SAVING_SECONDS)
            if ours := await recall(client, server, name):
                return ours
        else:
            assert client.token
            identities.remember(player.name, client.token)
            return player
    raise Mistake(word("refusal.NAME_TAKEN", name=wanted))


async def _holder_of(token: str, client: Client) -> Player | None:
    client.token = token
    try:
        return await client.get_player()
    except ServerError as error:
        if error.reason != "TOKEN_UNKNOWN":
            raise
        client.token = None
        if error.facts.get("replaced") == "operator":
            raise SignedOut(word("sign_in.operator_replaced")) from None
        if error.facts.get("replaced"):
            raise SignedOut(word("sign_in.replaced")) from None
    return None


def _user_name() -> str:
    with suppress(KeyError, OSError):  # a container's user may have no name
        return "".join(filter(str.isprintable, getpass.getuser())).strip()[:32] or "guest"
    return "guest"
