"""A match: the invitation, its games, their prompts and clocks, and the numbering of events."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from pegboard.engine import events as ev
from pegboard.engine.actions import (
    Action,
    Ask,
    AskClaim,
    AskDiscard,
    AskPlay,
    AskReady,
    CallMuggins,
    Claim,
    Decline,
    Discard,
    Move,
    Phase,
    PlayCard,
    Ready,
    ResignGame,
    ResignMatch,
)
from pegboard.engine.clock import TIMEOUTS_TO_FORFEIT, SeatClock
from pegboard.engine.errors import IllegalMove, OptionsError, Rule
from pegboard.engine.events import Event
from pegboard.engine.game import Game
from pegboard.engine.options import Length, MatchOptions, NextDealer, OnTimeout
from pegboard.engine.results import Ending, GameResult, MatchResult, tally
from pegboard.engine.seats import SEATS, Seat, with_seat
from pegboard.engine.shuffle import Secrets

MOST_RANDOMNESS = 64


class Stage(Enum):
    INVITATION = auto()
    PLAYING = auto()
    FINISHED = auto()


# On Python 3.11, `Stage.PLAYING` costs as much as a call, and every update has a stage.
_INVITATION, _PLAYING, _FINISHED = Stage


class Match(NamedTuple):
    """A whole match, secrets included. Each change returns the next match and what happened."""

    options: MatchOptions
    secrets: Secrets
    expires_at: float | None
    """When the invitation lapses, unless both seats are ready."""
    clocks: tuple[SeatClock, SeatClock]
    randomness: tuple[bytes | None, bytes | None] = (None, None)
    """None until that seat is ready."""
    game: Game | None = None
    results: tuple[GameResult, ...] = ()
    result: MatchResult | None = None
    prompts: tuple[int | None, int | None] = (0, 0)
    """Each seat's open prompt, as the number of the last event before it opened."""
    last_event: int = 0
    """Events are numbered from 1, without gaps."""

    @staticmethod
    def invite(options: MatchOptions, secrets: Secrets, expires_at: float | None = None) -> Match:
        """A match that waits for both seats to be `Ready`."""
        if (games := len(secrets.chain) - 1) < options.games:
            raise OptionsError(f"A match of {options.games} games has secrets for only {games}.")
        clock = SeatClock(options.clock.reserve_seconds if options.clock else 0)
        return Match(options, secrets, expires_at, (clock, clock))

    @property
    def stage(self) -> Stage:
        if self.result:
            return _FINISHED
        return _PLAYING if self.game else _INVITATION

    @property
    def to_move(self) -> tuple[Seat, ...]:
        """The seats that have a prompt."""
        return _to_move(self)

    def ask(self, seat: Seat) -> Ask | None:
        if self.prompts[seat] is None:
            return None
        return self.game.ask(seat) if self.game else AskReady()

    def deadline(self, seat: Seat) -> float | None:
        """When that seat's prompt runs out, if it has one that can."""
        if self.prompts[seat] is None:
            return None
        if not self.game:
            return self.expires_at
        return self.clocks[seat].deadline(self.options.clock) if self.options.clock else None

    def next_deadline(self) -> tuple[float, Seat] | None:
        """The first prompt to run out. Pone's goes first when both are due at once."""
        if self.game and not self.options.clock:
            return None
        running = [(at, seat) for seat in self.to_move if (at := self.deadline(seat)) is not None]
        return min(running, key=lambda deadline: deadline[0], default=None)

    def act(self, seat: Seat, action: Action, now: float = 0) -> tuple[Match, list[Event]]:
        """Take an action and all that follows from it, or raise `IllegalMove`."""
        self._check_not_over()
        change = _Change(self)
        if self.game is None:
            change.answer_invitation(seat, action)
            return change.done(seat, now)
        if clock := self.options.clock:
            change.set_clock(seat, self.clocks[seat].stop(clock, now))
        if isinstance(action, Move):
            change.follow(*self.game.move(seat, action))
        elif isinstance(action, ResignMatch):
            change.forfeit(self.game, seat, Ending.RESIGNED)
        elif isinstance(action, ResignGame):
            if action.game_number != self.game.number:
                raise IllegalMove(
                    Rule.GAME_OVER,
                    f"Game {action.game_number} is not being played. "
                    f"This is game {self.game.number}.",
                    {"game_number": str(self.game.number)},
                )
            change.follow(*self.game.concede(seat))
        else:
            raise IllegalMove(
                Rule.WRONG_ACTION,
                "The match has started. Make a move, or resign.",
                {"phase": self.game.phase.name},
            )
        return change.done(seat, now)

    def time_out(self, seat: Seat, now: float) -> tuple[Match, list[Event]]:
        """That seat's prompt has run out. The caller decides when: see `next_deadline`."""
        self._check_not_over()
        ask = self.ask(seat)
        if ask is None:
            raise IllegalMove(Rule.NOT_YOUR_TURN, "That seat has no prompt to run out.")
        change = _Change(self)
        if self.game is None:
            change.end(None, Ending.NO_SHOW)
            return change.done(seat, now)
        change.events.append(ev.TimedOut(seat))
        change.set_clock(seat, self.clocks[seat].run_out())
        lenient = self.options.clock and self.options.clock.on_timeout is OnTimeout.MOVE
        if lenient and change.clocks[seat].timeouts < TIMEOUTS_TO_FORFEIT:
            change.follow(*self.game.move(seat, _move_for_absent(ask)))
        else:
            change.forfeit(self.game, seat, Ending.OUT_OF_TIME)
        return change.done(seat, now)

    def call_off(self) -> tuple[Match, list[Event]]:
        """End the match with no winner, leaving any game over where it stands, with no result."""
        self._check_not_over()
        change = _Change(self)
        if self.game:
            change.game = self.game._replace(phase=Phase.OVER)
        change.end(None, Ending.CALLED_OFF)
        return change.done(Seat.FIRST, 0)

    def restart_clocks(self, now: float) -> Match:
        """Give each open prompt its time afresh, because the players could not reach the table."""
        clocks = self.clocks
        for seat in self.to_move:
            clocks = with_seat(clocks, seat, clocks[seat].start(now))
        return self._replace(clocks=clocks)

    def _check_not_over(self) -> None:
        if self.result:
            raise IllegalMove(Rule.MATCH_OVER, "The match is over.")


class _Change:
    """One action in progress: the parts of a match that change, and the events so far."""

    __slots__ = ("clocks", "events", "game", "match", "prompts", "randomness", "result", "results")

    def __init__(self, match: Match) -> None:
        self.match = match
        self.clocks = match.clocks
        self.randomness = match.randomness
        self.game = match.game
        self.results = match.results
        self.result: MatchResult | None = None
        self.prompts = match.prompts
        self.events: list[Event] = []

    def done(self, actor: Seat, now: float) -> tuple[Match, list[Event]]:
        """Number the events and open prompts. The other seat's unanswered one stays as it is."""
        options, secrets, expires_at = self.match[:3]
        last_event = self.match.last_event + len(self.events)
        prompts: list[int | None] = [None, None]
        for seat in _to_move(self):
            if seat is not actor and self.prompts[seat] is not None:
                prompts[seat] = self.prompts[seat]
                continue
            prompts[seat] = last_event
            if options.clock:
                self.set_clock(seat, self.clocks[seat].start(now))
        match = Match(
            options,
            secrets,
            expires_at,
            self.clocks,
            self.randomness,
            self.game,
            self.results,
            self.result,
            (prompts[0], prompts[1]),
            last_event,
        )
        return match, self.events

    def answer_invitation(self, seat: Seat, action: Action) -> None:
        if isinstance(action, Decline):
            self.end(None, Ending.DECLINED)
            return
        if not isinstance(action, Ready):
            raise IllegalMove(
                Rule.WRONG_ACTION,
                "The match has not started. Say that you are ready, or decline.",
                {"phase": Stage.INVITATION.name},
            )
        if self.randomness[seat] is not None:
            raise IllegalMove(Rule.NOT_YOUR_TURN, "You are ready already.")
        if len(action.randomness) > MOST_RANDOMNESS:
            raise IllegalMove(
                Rule.RANDOMNESS_TOO_LONG,
                f"Randomness is at most {MOST_RANDOMNESS} bytes, not {len(action.randomness)}.",
                {"most": str(MOST_RANDOMNESS)},
            )
        randomness = b"" if self.match.secrets.seeded else action.randomness
        self.events.append(ev.Readied(seat, randomness))
        self.randomness = with_seat(self.randomness, seat, randomness)
        if None not in self.randomness:
            self.start_game()

    def start_game(self) -> None:
        options, number = self.match.options, len(self.results) + 1
        dealer = options.first_dealer
        if self.results:
            dealer = next_first_dealer(self.results[-1], options.next_dealer)
        first, second = self.randomness
        decks = self.match.secrets.decks(number, (first or b"", second or b""))
        self.take_in(*Game.start(options.rules, decks, dealer=dealer, number=number))
        self.prompts = None, None

    def follow(self, game: Game, events: list[Event]) -> None:
        """Take in a game's step. If that ended it, start the next game or end the match."""
        self.take_in(game, events)
        if game.result is None:
            return
        options = self.match.options
        first, second = tally(self.results)
        decided = options.length is Length.BEST_OF and max(first, second) > options.games // 2
        if decided or len(self.results) == options.games:
            self.end(None if first == second else SEATS[second > first], game.result.ending)
        else:
            self.start_game()

    def take_in(self, game: Game, events: list[Event]) -> None:
        self.game = game
        self.events += events
        if game.result:
            self.results += (game.result,)

    def forfeit(self, game: Game, seat: Seat, ending: Ending) -> None:
        self.take_in(*game.concede(seat, ending))
        self.end(seat.other, ending)

    def end(self, winner: Seat | None, ending: Ending) -> None:
        self.result = MatchResult(winner, ending, tally(self.results))
        self.events.append(ev.MatchEnded(self.result))

    def set_clock(self, seat: Seat, clock: SeatClock) -> None:
        self.clocks = with_seat(self.clocks, seat, clock)


def _to_move(match: Match | _Change) -> tuple[Seat, ...]:
    if match.result:
        return ()
    if match.game:
        return match.game.to_move
    return tuple([seat for seat in SEATS if match.randomness[seat] is None])


def next_first_dealer(last_game: GameResult, rule: NextDealer) -> Seat:
    """Who deals first after that game, in its match or in a rematch."""
    return (last_game.winner if rule is NextDealer.LOSER else last_game.first_dealer).other


def _move_for_absent(ask: Ask) -> Move:
    # Stored matches replay through this choice, so it can never change.
    match ask:
        case AskDiscard(cards):
            return Discard(cards[-2:])
        case AskPlay(cards):
            return PlayCard(cards[0])
        case AskClaim():
            return Claim(0)
    return CallMuggins(0)
