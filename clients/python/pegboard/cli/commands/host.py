"""`pegboard host`"""

import asyncio
import json
import threading
import webbrowser
from asyncio.subprocess import PIPE
from contextlib import suppress
from typing import Annotated

import segno
import typer
from rich.text import Text

from pegboard.cli.connecting import SignedOut, identities_on, recall_saved
from pegboard.cli.errors import Mistake
from pegboard.cli.home import home, writable
from pegboard.cli.output import console, has_unicode, print_json, say, say_unbroken
from pegboard.cli.stopping import run_until_stopped
from pegboard.cli.tournament.current import remember
from pegboard.client import Client
from pegboard.client.private_server import SERVER_PROGRAM, child_server

_OPERATOR = "Operator"


def host(
    port: Annotated[
        int,
        typer.Option(
            min=0, max=65534, help="The port for commands. The page uses this port plus one."
        ),
    ] = 50051,
    public_url: Annotated[
        str,
        typer.Option(
            metavar="URL", help="The address to put in players' links, such as a tunnel's."
        ),
    ] = "",
    store: Annotated[
        str,
        typer.Option(
            help="An SQLite file or redis://… for the games. By default, in your data folder."
        ),
    ] = "",
    accept_data_loss: Annotated[
        bool, typer.Option("--accept-data-loss", help="Use a Redis even if it can lose its data.")
    ] = False,
    listen_on: Annotated[
        str,
        typer.Option(
            "--host",
            metavar="ADDRESS",
            help="The network address to listen on. By default, all of this machine's.",
        ),
    ] = "0.0.0.0",
    browser: Annotated[bool, typer.Option(help="Open the page, signed in as the operator.")] = True,
    as_json: Annotated[bool, typer.Option("--json", help="Report in JSON.")] = False,
) -> None:
    """Start a server for your local network, and open its page in your browser."""
    store_flags = ["--store", store] if store else []
    flags = ["--host", listen_on, "--port", str(port), "--http", *store_flags]
    flags += ["--public-url", public_url] if public_url else []
    flags += ["--accept-data-loss"] if accept_data_loss else []
    run_until_stopped(_host(flags, store_flags, opens_browser=browser, as_json=as_json))


async def _host(
    flags: list[str], store_flags: list[str], *, opens_browser: bool, as_json: bool
) -> None:
    log_file = writable(home()) / "host.log"
    with log_file.open("a+b") as log:
        async with child_server(flags, log) as (server, address):
            assert server.stdout
            page = (await server.stdout.readline()).decode().split()[-1]
            if address.startswith(("0.0.0.0:", "[::]:")):
                # The laptop's own address can change with the wifi, and would sign its browser out.
                address, page = (f"localhost:{each.rpartition(':')[2]}" for each in (address, page))
                page = f"http://{page}"
            async with Client(address) as client:
                about = await client.get_server()
                await _sign_in_as_operator(client, address, store_flags)
                await _be_operator_by_default(client, address, about.server_id)
                own_link = f"{page}/#/sign-in/{await client.account.device_code()}"
            link = about.public_url or about.local_url
            if as_json:
                print_json({"link": link or None, "operator_link": own_link, "server": address})
            else:
                _welcome(link, own_link)
            if opens_browser:  # a browser in the terminal would not return
                threading.Thread(target=webbrowser.open, args=(own_link,), daemon=True).start()
            await server.wait()
    raise Mistake(f"The server has stopped, and its games are kept. {log_file} may say why.")


async def _sign_in_as_operator(client: Client, address: str, store_flags: list[str]) -> None:
    """Saving the token gives this user no new power: they can already write to the store."""
    with suppress(SignedOut):
        if await recall_saved(client, address, _OPERATOR):
            return
    await client.sign_in(await _operator_code(store_flags))
    assert client.token
    (await identities_on(client, address)).remember(_OPERATOR, client.token)


async def _be_operator_by_default(client: Client, address: str, server_id: str) -> None:
    """Make the terminal the same player as the browser, so that they share clubs and ladders.

    Somebody who has already used this server under another name keeps that name and its club.
    """
    identities = await identities_on(client, address)
    if not identities.last_name:
        identities.last_name = _OPERATOR
        remember(address, server_id, organiser=_OPERATOR)


async def _operator_code(store_flags: list[str]) -> str:
    program = await asyncio.create_subprocess_exec(
        *SERVER_PROGRAM, "operator", "--current", "--json", *store_flags, stdout=PIPE, stderr=PIPE
    )
    output, errors = await program.communicate()
    if program.returncode:
        raise Mistake(errors.decode(errors="replace").strip())
    return str(json.loads(output)["code"])


def _welcome(link: str, own_link: str) -> None:
    say("If no browser opens, use this link within ten minutes. It works once.", "dim")
    say_unbroken(own_link, "dim")
    if link:
        _draw_qr_code(link)
        say_unbroken(f"Players scan this, or go to {link}", "bold")
    else:
        say("Only this machine can join. Connect it to the wifi and start again.", "bold yellow")
    say("Leave this window open. Ctrl-C stops the server, and loses nothing.")


def _draw_qr_code(link: str) -> None:
    rows = [list(row) for row in segno.make(link, micro=False).matrix_iter(border=2)]
    if has_unicode():
        pairs = zip(rows[::2], [*rows[1::2], rows[0]], strict=False)
        lines = ["".join("█▄▀ "[a + 2 * b] for a, b in zip(*pair, strict=True)) for pair in pairs]
    else:
        lines = ["".join("  " if is_dark else "##" for is_dark in row) for row in rows]
    # Light marks on a dark ground, which is also how most terminals show it without colour.
    console().print(Text("\n".join(lines), "bright_white on black"), soft_wrap=True)
