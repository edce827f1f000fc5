"""The arena's kinds of entrant, for `pegboard bot`."""

import re
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, closing
from pathlib import Path

from pegboard.arena import ArenaError, Entrant
from pegboard.arena.children import Children
from pegboard.arena.entrants import as_entrant
from pegboard.arena.programs import Program
from pegboard.arena.saving import show_output
from pegboard.cli.errors import Mistake
from pegboard.client import MatchUpdate, Session, answer_prompts
from pegboard.engine import Action

_SECONDS_TO_ANSWER = 60
"""Only to tell a hang from thought. A match that wants a time limit has a clock."""

_OnError = Callable[[Exception], None]


def read_entrant(text: str) -> Entrant:
    try:
        return as_entrant(text)
    except ArenaError as error:
        raise Mistake(str(error)) from None


def program_name(entrant: Entrant) -> str:
    """From the last word that is a file, so `node mybot.js --fast` is mybot."""
    files = [word for word in entrant.command if re.search(r"\.[a-zA-Z]+$|[/\\]", word)]
    return entrant.name or Path(files[-1] if files else entrant.command[0]).stem[:28]


def program_player(
    entrant: Entrant,
) -> Callable[[Session, _OnError], AsyncGenerator[MatchUpdate, None]]:
    with closing(Children()) as trial:  # so that a program that cannot play takes no name
        Program(entrant, trial, _SECONDS_TO_ANSWER, show_output).start()

    async def play(session: Session, on_error: _OnError) -> AsyncGenerator[MatchUpdate, None]:
        with closing(Children()) as children:
            program = Program(entrant, children, _SECONDS_TO_ANSWER, show_output)

            def decide(update: MatchUpdate) -> Action | None:
                return program.relay(update.message, update.engine)[0]

            async with aclosing(answer_prompts(session, decide, on_error=on_error)) as finished:
                async for update in finished:
                    yield update

    return play
