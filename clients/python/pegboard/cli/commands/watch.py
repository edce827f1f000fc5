"""`pegboard watch`"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Annotated

import typer

from pegboard.cli.connecting import connect_to_watch
from pegboard.cli.drawing.screen import Screen
from pegboard.cli.drawing.table import draw_table
from pegboard.cli.options import Json, Language, Server
from pegboard.cli.output import print_json, say
from pegboard.cli.reports.matches import match_json
from pegboard.cli.reports.narrator import Narrator
from pegboard.cli.reports.values import event_json
from pegboard.cli.words import word
from pegboard.cli.words.results import word_match_result, word_terms
from pegboard.client import MatchUpdate
from pegboard.engine import Ending, Phase


def watch(
    match: Annotated[str, typer.Argument(help="A match's id, from `pegboard lobby`.")],
    from_start: Annotated[
        bool, typer.Option("--from-start", help="Show the earlier deals too.")
    ] = False,
    server: Server = None,
    language: Language = None,
    as_json: Json = False,
) -> None:
    """Watch a match. With --json, each event is printed on its own line."""
    asyncio.run(_watch(server, match.strip(), from_start=from_start, as_json=as_json))


async def _watch(server: str | None, match_id: str, *, from_start: bool, as_json: bool) -> None:
    async with (
        connect_to_watch(server, patience=None) as client,
        aclosing(client.spectate(match_id, from_start=True)) as updates,
    ):
        await (_report(updates) if as_json else _narrate(updates, from_start=from_start))


async def _report(updates: AsyncIterator[MatchUpdate]) -> None:
    stage = None
    async for update in updates:
        for event in update.events:
            print_json(event_json(event))
        if update.stage is not stage:
            stage = update.stage
            print_json({"event": "match", **match_json(update.message.match)})


async def _narrate(updates: AsyncIterator[MatchUpdate], *, from_start: bool) -> None:
    screen, narrator = Screen(), None
    async for update in updates:
        screen.clear()
        options, events = update.engine.match.options, update.events
        if update.view and narrator is None:
            first, second = update.names
            say(word("seat.match", first=first, second=second, terms=word_terms(options)), "bold")
            narrator = Narrator(update.names, options.rules, games=options.games)
            narrator.tell(events if from_start else narrator.skip_to_last_deal(events))
        elif narrator:
            narrator.tell(events)
        elif not update.result:
            screen.draw(word("lists.not_started"))
        if narrator and update.view and update.view.phase is Phase.PLAY and screen.is_live:
            screen.draw(narrator.board())
            screen.draw(draw_table(update.view, update.names))
    # Only now has the last game been checked: an unfair one would have raised.
    is_called_off = update.result and update.result.ending is Ending.CALLED_OFF
    if update.result and (options.games > 1 or not narrator or is_called_off):
        say(word_match_result(update.result, update.names), "bold")
    if narrator and not is_called_off:
        say(word("result.checked"), "dim")
