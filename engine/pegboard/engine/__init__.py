"""The rules of two-player, six-card cribbage.

Standard library only, with no I/O, clock or global randomness. Values are immutable: a move
returns the next state and what happened, or raises `IllegalMove`. docs/engine.md is the guide.
"""

from pegboard.engine import events
from pegboard.engine.actions import (
    Action,
    Ask,
    AskClaim,
    AskDiscard,
    AskMuggins,
    AskPlay,
    AskReady,
    CallMuggins,
    Claim,
    Decline,
    Discard,
    Move,
    Phase,
    PlayCard,
    Prompt,
    Ready,
    ResignGame,
    ResignMatch,
)
from pegboard.engine.audit import check_deals
from pegboard.engine.board import Pegs
from pegboard.engine.calls import call
from pegboard.engine.cards import DECK, Card, Cards, Rank, Suit, format_cards, parse_cards
from pegboard.engine.combinations import Combination, CombinationKind, Combinations, total
from pegboard.engine.deal import Deal, Shown
from pegboard.engine.errors import CardError, IllegalMove, OptionsError, Rule, UnfairDeal
from pegboard.engine.events import Event
from pegboard.engine.game import Game
from pegboard.engine.match import Match, Stage
from pegboard.engine.options import (
    Clock,
    Counting,
    Length,
    MatchOptions,
    NextDealer,
    OnTimeout,
    Rules,
)
from pegboard.engine.play import Play, Turn, score_pile
from pegboard.engine.positions import set_up
from pegboard.engine.results import Ending, GameResult, MatchResult, Skunk
from pegboard.engine.sampling import sample_game
from pegboard.engine.seats import Seat
from pegboard.engine.show import count_hand, score_hand
from pegboard.engine.shuffle import Decks, Secrets, Shuffle, Stacked, stack
from pegboard.engine.views import ClockView, MatchView, Update, View, update_for, view_for

__all__ = [
    "DECK",
    "Action",
    "Ask",
    "AskClaim",
    "AskDiscard",
    "AskMuggins",
    "AskPlay",
    "AskReady",
    "CallMuggins",
    "Card",
    "CardError",
    "Cards",
    "Claim",
    "Clock",
    "ClockView",
    "Combination",
    "CombinationKind",
    "Combinations",
    "Counting",
    "Deal",
    "Decks",
    "Decline",
    "Discard",
    "Ending",
    "Event",
    "Game",
    "GameResult",
    "IllegalMove",
    "Length",
    "Match",
    "MatchOptions",
    "MatchResult",
    "MatchView",
    "Move",
    "NextDealer",
    "OnTimeout",
    "OptionsError",
    "Pegs",
    "Phase",
    "Play",
    "PlayCard",
    "Prompt",
    "Rank",
    "Ready",
    "ResignGame",
    "ResignMatch",
    "Rule",
    "Rules",
    "Seat",
    "Secrets",
    "Shown",
    "Shuffle",
    "Skunk",
    "Stacked",
    "Stage",
    "Suit",
    "Turn",
    "UnfairDeal",
    "Update",
    "View",
    "call",
    "check_deals",
    "count_hand",
    "events",
    "format_cards",
    "parse_cards",
    "sample_game",
    "score_hand",
    "score_pile",
    "set_up",
    "stack",
    "total",
    "update_for",
    "view_for",
]
