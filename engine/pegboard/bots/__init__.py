"""Write a bot by extending `Bot`. It runs unchanged in the arena and against a server."""

from pegboard.bots.baselines import Greedy, RandomBot, Steady
from pegboard.bots.bot import Bot
from pegboard.bots.driver import BotError, respond
from pegboard.bots.expert import Expert
from pegboard.bots.house import HOUSE_BOTS
from pegboard.bots.loading import load_bot
from pegboard.engine import Card, View

__all__ = [
    "HOUSE_BOTS",
    "Bot",
    "BotError",
    "Card",
    "Expert",
    "Greedy",
    "RandomBot",
    "Steady",
    "View",
    "load_bot",
    "respond",
]
