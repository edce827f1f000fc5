"""The house bots' turns."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

from pegboard.bots import HOUSE_BOTS, respond
from pegboard.engine import Action, Seat, update_for
from pegboard.server.matches.state.history import History

# One thread: Python runs one at a time, and each more would take turns from the event loop.
_THINKER = ThreadPoolExecutor(1, thread_name_prefix="house")


async def think(history: History, seat: Seat) -> Action:
    """The bot's answer to its prompt, from its own view alone, made off the event loop."""
    player = history.summary.players[seat]
    assert player and player.is_house
    bot, update = HOUSE_BOTS[player.name](), update_for(history.match, seat)
    # Only a seeded match's creator can predict it, and thinking twice gives the same answer.
    seed = sha256(b"house:" + history.summary.invitation.secret).hexdigest()
    loop = asyncio.get_running_loop()
    action = await loop.run_in_executor(_THINKER, lambda: respond(bot, update, seed=seed))
    assert action, "it has a prompt"
    return action
