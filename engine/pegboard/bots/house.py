"""The bots that come with Pegboard, by name."""

from collections.abc import Mapping

from pegboard.bots.baselines import Greedy, RandomBot, Steady
from pegboard.bots.bot import Bot
from pegboard.bots.expert import Expert

HOUSE_BOTS: Mapping[str, type[Bot]] = {
    "random": RandomBot,
    "greedy": Greedy,
    "steady": Steady,
    "expert": Expert,
}
"""From the weakest to the strongest."""
