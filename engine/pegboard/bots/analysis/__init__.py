"""The coach: what the expert makes of a score, a hand, a turn or a whole game.

Chances run from 0 to 1. Importing this loads NumPy, and the first call loads the expert's tables.
"""

from pegboard.bots.analysis.decisions import Decision
from pegboard.bots.analysis.hints import rank_discards, rank_plays, winning_chance
from pegboard.bots.analysis.reviewing import Moment, Review, Split, review
from pegboard.bots.expert.discards import DiscardValue
from pegboard.bots.expert.search import PlayValue

__all__ = [
    "Decision",
    "DiscardValue",
    "Moment",
    "PlayValue",
    "Review",
    "Split",
    "rank_discards",
    "rank_plays",
    "review",
    "winning_chance",
]
