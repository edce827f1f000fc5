"""The one function that drives every bot: in the arena, in the SDK and in the house."""

import inspect
import operator
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, SupportsIndex

from pegboard.bots.blame import blame
from pegboard.bots.bot import Bot
from pegboard.engine import (
    DECK,
    Action,
    AskClaim,
    AskDiscard,
    AskMuggins,
    AskPlay,
    AskReady,
    CallMuggins,
    Card,
    Claim,
    Discard,
    IllegalMove,
    Move,
    Phase,
    PlayCard,
    Ready,
    Update,
    View,
    format_cards,
)
from pegboard.engine.events import DealEnded, GameEnded
from pegboard.engine.legality import check_card, check_discard, check_points


class BotError(Exception):
    """A bot could not be loaded, raised an exception, or chose an illegal move."""


def new_bot(make: Callable[[], Bot]) -> Bot:
    try:
        return make()
    except (Exception, SystemExit) as error:
        raise BotError(blame(error, "Making the bot")) from error


def respond(bot: Bot, update: Update, *, seed: str = "", randomness: bytes = b"") -> Action | None:
    """Tell the bot what happened, and return its answer if the update has a prompt.

    `seed` is behind `bot.random`, and `randomness` is what the bot adds to the shuffle.
    Raises `BotError`, which names the bot's file, the position and the rule.
    """
    seat, view = update.viewer, update.view
    assert seat is not None, "a bot needs a seat"
    bot._seed, bot._view, bot._random = seed, view, None
    for event in update.events:
        if isinstance(event, DealEnded):
            _call(bot, bot.deal_ended, view, event, seat)
        elif isinstance(event, GameEnded):
            _call(bot, bot.game_ended, view, event.result, seat)
    if update.prompt is None:
        return None
    ask = update.prompt.ask
    if isinstance(ask, AskReady):
        return Ready(randomness)

    assert view
    # A hook may have drawn on it, and whether it shares an update with the prompt is chance.
    bot._random = None
    method, to_move = _DECISIONS[type(ask)]
    decide = getattr(bot, method)
    choice = _call(bot, decide, view, view)
    try:
        return to_move(choice, view)
    except (IllegalMove, TypeError) as error:
        raise BotError(
            f"{_defined_at(decide)}: {_name(bot, decide)} returned {_quote(choice)}. {error}\n"
            f"{describe_position(view)}"
        ) from None


def describe_position(view: View) -> str:
    facts = [
        "dealer" if view.is_dealer else "pone",
        f"score {view.my_score}-{view.opponent_score}",
        f"holding {format_cards(view.hand) or 'nothing'}",
    ]
    if view.starter:
        facts.append(f"starter {view.starter}")
    if view.phase is Phase.PLAY:
        facts.append(f"count {view.count} ({format_cards(view.pile) or 'to lead'})")
    if view.shown:
        facts.append(f"counting {format_cards(view.shown[-1].cards)}")
    return f"Position: game {view.game_number}, deal {view.deal_number}, {', '.join(facts)}."


def _to_discard(choice: object, view: View) -> Move:
    cards = tuple(choice) if isinstance(choice, Iterable) else ()
    if not cards or not all(isinstance(card, Card) for card in cards):
        raise TypeError("It must return two Cards from view.hand.")
    check_discard(cards, view.hand)
    return Discard(cards)


def _to_play(choice: object, view: View) -> Move:
    if not isinstance(choice, Card):
        raise TypeError("It must return one Card from view.playable.")
    check_card(choice, view.hand, view.count)
    return PlayCard(choice)


def _points(choice: object) -> int:
    if isinstance(choice, bool) or not isinstance(choice, SupportsIndex):
        raise TypeError("It must return a whole number of points.")
    return check_points(operator.index(choice))


_DECISIONS: dict[type, tuple[str, Callable[[object, View], Move]]] = {
    AskDiscard: ("discard", _to_discard),
    AskPlay: ("play", _to_play),
    AskClaim: ("claim", lambda choice, _: Claim(_points(choice))),
    AskMuggins: ("muggins", lambda choice, _: CallMuggins(_points(choice))),
}


def _call(bot: Bot, method: Callable[..., object], view: View | None, *arguments: object) -> object:
    try:
        if type(result := method(*arguments)) is Card:  # the commonest, and much quicker to test
            return result
        # A generator or a `map` runs only when it is read: it may raise then, or never end.
        return tuple(islice(result, len(DECK))) if isinstance(result, Iterator) else result
    except (Exception, SystemExit) as error:
        fault = blame(
            error, _name(bot, method), file=_file_of(method), otherwise=_defined_at(method)
        )
        position = f"\n{describe_position(view)}" if view else ""
        raise BotError(fault + position) from error


def _code_of(method: Callable[..., object]) -> Any:
    return getattr(inspect.unwrap(method), "__code__", None)


def _file_of(method: Callable[..., object]) -> str:
    return getattr(_code_of(method), "co_filename", "")


def _defined_at(method: Callable[..., object]) -> str:
    code = _code_of(method)
    return f"{Path(code.co_filename).name}, line {code.co_firstlineno}" if code else "unknown file"


def _name(bot: Bot, method: Callable[..., object]) -> str:
    return f"{type(bot).__name__}.{getattr(method, '__name__', 'method')}"


def _quote(choice: object) -> str:
    if isinstance(choice, Card):
        return choice.name
    if isinstance(choice, list | tuple) and choice and all(isinstance(c, Card) for c in choice):
        return format_cards(choice)
    return repr(choice)[:80]
