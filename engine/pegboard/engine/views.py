"""The one projection: all that a seat or a spectator may know of a match.

It lists what is allowed and never blanks a copy, so a new field is secret until it is named here.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pegboard.engine import events as ev
from pegboard.engine import legality
from pegboard.engine.actions import PLAY, Phase, Prompt
from pegboard.engine.board import Pegs
from pegboard.engine.cards import DECK, Card, Cards
from pegboard.engine.deal import Shown
from pegboard.engine.events import Event
from pegboard.engine.game import Game
from pegboard.engine.match import Match, Stage
from pegboard.engine.options import MatchOptions, Rules
from pegboard.engine.play import Turn
from pegboard.engine.results import GameResult, MatchResult, tally
from pegboard.engine.seats import SEATS, Seat, by_seat


@dataclass(frozen=True, slots=True)
class View:
    """A game as one viewer sees it, with all they have seen in this deal. Pairs go by seat."""

    rules: Rules
    game_number: int
    deal_number: int
    dealer: Seat
    phase: Phase
    to_move: tuple[Seat, ...]
    pegs: tuple[Pegs, Pegs]
    cards_held: tuple[int, int]
    starter: Card | None
    turns: tuple[Turn, ...]
    """Every card played and every go, in order."""
    pile: Cards
    """The cards since the count restarted."""
    count: int
    shown: tuple[Shown, ...]
    """The hands turned up in the show so far. The last is the one being counted."""
    viewer: Seat | None = None
    """None for a spectator, who has none of the cards below."""
    hand: Cards = ()
    """The cards that the viewer still holds, sorted."""
    discards: Cards = ()
    playable: Cards = ()
    """The cards that the viewer may play now."""

    @property
    def seat(self) -> Seat:
        if self.viewer is None:
            raise ValueError("A spectator has no seat.")
        return self.viewer

    @property
    def is_dealer(self) -> bool:
        return self.viewer is self.dealer

    @property
    def scores(self) -> tuple[int, int]:
        return self.pegs[0].front, self.pegs[1].front

    @property
    def my_score(self) -> int:
        return self.pegs[self.seat].front

    @property
    def opponent_score(self) -> int:
        return self.pegs[self.seat.other].front

    def played_by(self, seat: Seat) -> Cards:
        return tuple([turn.card for turn in self.turns if turn.card and turn.seat is seat])

    @property
    def unseen(self) -> Cards:
        """The cards that the viewer has not seen in this deal, sorted."""
        seen = [*self.hand, *self.discards, self.starter, *[turn.card for turn in self.turns]]
        seen += [card for hand in self.shown for card in hand.cards]
        return tuple([card for card in DECK if card not in seen])


class MatchView(NamedTuple):
    """What everyone may know of a match, apart from the game on the table."""

    options: MatchOptions
    commitment: bytes
    seeded: bool
    stage: Stage
    randomness: tuple[bytes | None, bytes | None]
    """None until that seat is ready."""
    results: tuple[GameResult, ...]
    result: MatchResult | None

    @property
    def wins(self) -> tuple[int, int]:
        return tally(self.results)


class ClockView(NamedTuple):
    reserve_seconds: float
    """As it stood before the open prompt, if there is one."""
    seconds_left: float | None
    """For the open prompt, reserve included."""


@dataclass(frozen=True, slots=True)
class Update:
    """What one viewer is told after a change: enough to act on, with no memory."""

    viewer: Seat | None
    events: tuple[Event, ...]
    last_event: int
    """The number of the last event so far, whether or not it is in `events`."""
    match: MatchView
    view: View | None
    """None until the first game starts."""
    clocks: tuple[ClockView, ...]
    """One for each seat, or none in an untimed match."""
    prompt: Prompt | None


def update_for(
    match: Match, viewer: Seat | None, events: Iterable[Event] = (), now: float = 0
) -> Update:
    """`events` are those since the viewer was last told, and must end at the match's last."""
    return Update(
        viewer,
        tuple([each if type(each) in _PUBLIC else event_for(each, viewer) for each in events]),
        match.last_event,
        match_view(match),
        view_for(match.game, viewer) if match.game else None,
        clock_views(match, now),
        prompt_for(match, viewer, now),
    )


def view_for(game: Game, viewer: Seat | None) -> View:
    rules, _, number, _, pegs, deal, phase, _ = game
    hands, turn, pile, count, _, turns = deal.play
    hand = discards = playable = _NO_CARDS
    if viewer is not None:
        hand, discards = own_cards(game, viewer)
        if phase is PLAY and turn is viewer:
            playable = legality.playable(hand, count)
    return View(
        rules,
        number,
        deal.number,
        deal.dealer,
        phase,
        game.to_move,
        pegs,
        (len(hands[0]), len(hands[1])),
        deal.turned_starter,
        turns,
        pile,
        count,
        deal.shown,
        viewer,
        hand,
        discards,
        playable,
    )


def own_cards(game: Game, seat: Seat) -> tuple[Cards, Cards]:
    """What a seat sees and a spectator does not: the cards that it holds, and its discards."""
    return game.deal.play.hands[seat], game.deal.discards[seat]


def match_view(match: Match) -> MatchView:
    return MatchView(
        match.options,
        match.secrets.commitment,
        match.secrets.seeded,
        match.stage,
        match.randomness,
        match.results,
        match.result,
    )


def clock_views(match: Match, now: float) -> tuple[ClockView, ...]:
    if not match.options.clock:
        return ()
    return tuple(
        [ClockView(match.clocks[s].reserve_seconds, seconds_left(match, s, now)) for s in SEATS]
    )


def prompt_for(match: Match, viewer: Seat | None, now: float) -> Prompt | None:
    if viewer is None or (ask := match.ask(viewer)) is None:
        return None
    return Prompt(str(match.prompts[viewer]), ask, seconds_left(match, viewer, now))


def event_for(event: Event, viewer: Seat | None) -> Event:
    """Every viewer gets every event, so that the numbers agree, but not every card in it."""
    if type(event) in _PUBLIC:
        return event
    if isinstance(event, ev.Dealt):
        if viewer is None:
            return ev.Dealt(event.number, event.dealer, ((), ()))
        return ev.Dealt(event.number, event.dealer, by_seat(viewer, event.hands[viewer], _NO_CARDS))
    if isinstance(event, ev.Discarded):
        return ev.Discarded(event.seat, event.cards if event.seat is viewer else ())
    raise TypeError(f"The projection does not say who may see {type(event).__name__}.")


def finished_games(events: Iterable[Event]) -> list[list[Event]]:
    """The events of each game that has ended, with every card: nothing in it is secret now."""
    games: list[list[Event]] = []
    game: list[Event] = []
    for event in events:
        if isinstance(event, ev.GameStarted):
            game = []
        game.append(event)
        if isinstance(event, ev.GameEnded):
            games.append(game)
            game = []
    return games


def seconds_left(match: Match, seat: Seat, now: float) -> float | None:
    deadline = match.deadline(seat)
    return None if deadline is None else max(deadline - now, 0)


_NO_CARDS: Cards = ()
_PUBLIC = frozenset(
    {
        ev.Readied,
        ev.GameStarted,
        ev.CutForDeal,
        ev.StarterTurned,
        ev.CardPlayed,
        ev.SaidGo,
        ev.CountEnded,
        ev.HandShown,
        ev.Claimed,
        ev.MugginsCalled,
        ev.HandCounted,
        ev.Scored,
        ev.DealEnded,
        ev.TimedOut,
        ev.GameEnded,
        ev.MatchEnded,
    }
)
