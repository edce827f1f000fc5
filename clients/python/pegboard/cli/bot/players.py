"""The arena's kinds of entrant, loaded to play online."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from pegboard.arena import ArenaError, Entrant
from pegboard.arena.entrants import as_entrant
from pegboard.arena.players.children import Children
from pegboard.arena.players.programs import Program
from pegboard.arena.players.python import InProcessPlayer
from pegboard.arena.results.saving import show_output
from pegboard.bots import HOUSE_BOTS
from pegboard.cli.errors import Mistake
from pegboard.client import MatchUpdate
from pegboard.engine import Action

_LONGEST_NAME = 28
_SECONDS_TO_ANSWER = 60
"""Only to tell a hang from thought. A match that wants a time limit has a clock."""


@dataclass(frozen=True)
class LoadedBot:
    name: str
    decide: Callable[[MatchUpdate], Action | None]


@contextmanager
def loaded(text: str, name: str | None) -> Iterator[LoadedBot]:
    """Load it before signing up, so that a bot that cannot play takes no name."""
    try:
        entrant = as_entrant(text)
    except ArenaError as error:
        raise Mistake(str(error)) from None
    if not entrant.is_program:
        player = InProcessPlayer(entrant)
        name = name or _name_for(entrant, player.bot_class.__name__)
        yield LoadedBot(name, lambda update: player.respond(update.match_id, update.engine)[0])
        return
    with closing(Children()) as children:
        program = Program(entrant, children, _SECONDS_TO_ANSWER, show_output)
        program.start()
        name = name or _name_for(entrant, _script_of(entrant))
        yield LoadedBot(name, lambda update: program.relay(update.message, update.engine)[0])


def _name_for(entrant: Entrant, otherwise: str) -> str:
    name = entrant.name or (entrant.folder.name if entrant.folder else otherwise)[:_LONGEST_NAME]
    if entrant.is_house_bot and not entrant.name:
        name = entrant.source
    return f"{name.lower()}-bot" if name.lower() in HOUSE_BOTS else name  # the house has that one


def _script_of(entrant: Entrant) -> str:
    """From the last word that is a file, so `node mybot.js --fast` is mybot."""
    files = [word for word in entrant.command if re.search(r"\.[a-zA-Z]+$|[/\\]", word)]
    return Path(files[-1] if files else entrant.command[0]).stem
