"""The commands of an entrant."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from pegboard.arena.submissions import read_submission
from pegboard.bots import HOUSE_BOTS, BotError
from pegboard.cli.decisions import Output, Player, export
from pegboard.cli.errors import Mistake
from pegboard.cli.ladder.context import LadderContext
from pegboard.cli.ladder.last_server import remember_server
from pegboard.cli.ladder.showing import STATES, as_json, show_standings, show_versions
from pegboard.cli.output import plain, print_json, say, table
from pegboard.engine.record import parse_records
from pegboard.v1 import ladder_service_pb2 as pb


async def join(
    context: LadderContext,
    code: Annotated[
        str, typer.Argument(help="The ladder's entry code, or its id if it is your club's.")
    ],
) -> None:
    """Enter a ladder."""
    await context.sign_in()
    ladder = await context.client.ladders.join(code)
    remember_server(context.server)
    if context.as_json:
        print_json(as_json(ladder))
    else:
        say(f"You are in {ladder.settings.name}. Next: pegboard ladder submit mybot.py")


async def submit(
    context: LadderContext,
    path: Annotated[Path, typer.Argument(exists=True, help="A file, a folder or a .zip.")],
    wait: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long to wait for a runner to try the bot.")
    ] = 60,
) -> None:
    """Send a new version of your bot, and see whether it works."""
    try:
        archive = read_submission(path)
    except BotError as error:
        raise Mistake(f"{path} cannot be submitted. {error}") from None
    except OSError as error:
        raise Mistake(f"{error.filename} cannot be read: {error.strerror}.") from None
    ladder, ladders = await context.ladder(), context.client.ladders
    sent = await ladders.submit(ladder.id, archive)
    tried, loop = pb.GetBotVersionResponse(version=sent), asyncio.get_running_loop()
    if not context.as_json:
        say(f"Version {sent.number} is submitted.")
    ends = loop.time() + wait
    while tried.version.state == pb.BOT_VERSION_STATE_WAITING and loop.time() < ends:
        await asyncio.sleep(1)
        tried = await ladders.version(ladder.id, sent.id)
    if context.as_json:
        print_json(as_json(tried))
    else:
        say(f"It {STATES[tried.version.state]}. {tried.failure}".strip())
    if tried.failure:
        raise typer.Exit(3)


async def standings(context: LadderContext) -> None:
    """Show the ratings, with their 95% intervals."""
    ladder = await context.ladder()
    if context.as_json:
        print_json(as_json(ladder))
    else:
        show_standings(ladder)


async def versions(
    context: LadderContext,
    entrant: Annotated[
        str, typer.Argument(help="Whose versions to list. By default, yours.", show_default=False)
    ] = "",
    number: Annotated[
        int, typer.Option("--version", help="Which version. By default, the latest.")
    ] = 0,
    save: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save that version's code and lost games.")
    ] = None,
) -> None:
    """List a bot's versions, and show what one of them printed."""
    ladder = await context.ladder()
    found = await context.entrant(ladder, entrant)
    if not found.versions or not 0 <= number <= len(found.versions):
        raise Mistake(f"{found.player.name} has submitted {len(found.versions)} versions.")
    chosen = found.versions[number - 1].id
    version = await context.client.ladders.version(ladder.id, chosen, with_code=bool(save))
    if save:
        _save(version, save)
    if context.as_json:
        version.ClearField("code")
        print_json(as_json(found) | as_json(version))
        return
    show_versions(found)
    say(f"\nVersion {version.version.number} printed:\n{version.log or '(nothing)'}")


async def decisions(context: LadderContext, output: Output, player: Player = None) -> None:
    """Save the decisions in the few games that the server keeps, to train a bot on.

    They are games that your versions lost. A director gets every entrant's.
    For all of a ladder's games, give its runners `--records`.
    """
    ladder = await context.ladder()
    entrants = ladder.standings if ladder.you_direct else [await context.entrant(ladder, "")]
    records = []
    for version in [version for entrant in entrants for version in entrant.versions]:
        if version.id not in HOUSE_BOTS:
            for text in (await context.client.ladders.version(ladder.id, version.id)).lost_games:
                records += parse_records(text)
    if not records:
        raise Mistake("The server has no games for you yet. It keeps a few that each version lost.")
    export(records, output, player, as_json=context.as_json)


async def list_(context: LadderContext) -> None:
    """List the ladders that you direct or have joined."""
    await context.sign_in()
    found = await context.client.ladders.all()
    if context.as_json:
        print_json({"ladders": list(map(as_json, found))})
        return
    rows = table("Ladder", "Id", "Games", right=("Games",))
    for each in found:
        rows.add_row(plain(each.settings.name), each.id, f"{each.games:,}")
    say(rows if found else "None yet. Make one with `pegboard ladder create NAME`.")


def _save(version: pb.GetBotVersionResponse, folder: Path) -> None:
    files = {"bot.zip": version.code, "lost.crib": "\n".join(version.lost_games).encode()}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            with (folder / name).open("xb") as file:
                file.write(data)
    except OSError as error:
        raise Mistake(f"{error.filename} cannot be written: {error.strerror}.") from None
