"""Keeping a bot online."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress

from pegboard.bots import Bot, BotError, respond
from pegboard.bots.driver import new_bot
from pegboard.client.errors import ServerError
from pegboard.client.session import Session
from pegboard.client.terms import Terms
from pegboard.client.update import MatchUpdate
from pegboard.engine import Action, Decline, ResignGame, UnfairDeal

OnError = Callable[[Exception], object]

_LONGEST_SILENCE = 0.01


def run_bot(
    session: Session,
    make_bot: Callable[[], Bot],
    *,
    seed: str = "",
    on_error: OnError | None = None,
    terms: Terms | None = None,
) -> AsyncGenerator[MatchUpdate, None]:
    """Accept every invitation within `terms` and play it with a new bot. See `answer_prompts`."""
    bots: dict[str, Bot] = {}

    def decide(update: MatchUpdate) -> Action | None:
        bot = bots.pop(update.match_id, None) or new_bot(make_bot)
        if not update.result:
            bots[update.match_id] = bot
        # The commitment differs from match to match, except where they have the same seed.
        return respond(bot, update.engine, seed=f"{seed}|{update.engine.match.commitment.hex()}")

    return answer_prompts(session, decide, on_error=on_error, terms=terms)


async def answer_prompts(
    session: Session,
    decide: Callable[[MatchUpdate], Action | None],
    *,
    on_error: OnError | None = None,
    terms: Terms | None = None,
) -> AsyncGenerator[MatchUpdate, None]:
    """Give `decide` each update and send what it returns. Yields each match's last update.

    A `BotError` gives up that game. It is then raised, as are `UnfairDeal` and a `ServerError`
    about one match, unless there is an `on_error` to hear them: then play goes on.
    """
    last_pause = time.monotonic()
    playing: dict[str, MatchUpdate] = {}
    while True:
        try:
            update = await anext(session, None)
        except (UnfairDeal, ServerError) as error:
            if on_error is None or error is session._failure:
                raise
            on_error(error)
            continue
        if update is None:
            return
        if terms and update.match_id not in playing and update.prompt:
            if not update.view and (objection := terms.objection(update, playing.values())):
                session.act(update, Decline(objection))
                continue
            playing[update.match_id] = update
        try:
            if action := decide(update):
                session.act(update, action)
        except BotError as error:
            await _give_up(session, update)
            if on_error is None:
                raise
            on_error(error)
        if update.result:
            playing.pop(update.match_id, None)
            yield update
        if time.monotonic() - last_pause > _LONGEST_SILENCE:
            # Quick answers go in one message. Slow ones must not wait for the other matches.
            await asyncio.sleep(0)
            last_pause = time.monotonic()


async def _give_up(session: Session, update: MatchUpdate) -> None:
    if update.prompt:
        with suppress(ServerError):  # it has ended already
            await session.act(
                update, ResignGame(update.view.game_number) if update.view else Decline()
            )
