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
    PlayCard,
    Ready,
    ResignGame,
    ResignMatch,
)
from pegboard.engine.clock import TIMEOUTS_TO_FORFEIT, SeatClock
from pegboard.engine.errors import IllegalMove, Rule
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
        clock = SeatClock(options.clock.reserve if options.clock else 0)
        return Match(options, secrets, expires_at, (clock, clock))

    @property
    def stage(self) -> Stage:
        if self.result:
            return Stage.FINISHED
        return Stage.PLAYING if self.game else Stage.INVITATION

    @property
    def to_move(self) -> tuple[Seat, ...]:
        """The seats that have a prompt."""
        if self.result:
            return ()
        if self.game:
            return self.game.to_move
        return tuple([seat for seat in SEATS if self.randomness[seat] is None])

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
        events: list[Event] = []
        if self.game is None:
            match = self._answer_invitation(seat, action, events)
        elif isinstance(action, Move):
            match = self._after(self.game.move(seat, action), events)
            if clock := self.options.clock:
                match = match._with_clock(seat, self.clocks[seat].stop(clock, now))
        elif isinstance(action, ResignMatch):
            match = self._forfeit(self.game, seat, Ending.RESIGNED, events)
        elif isinstance(action, ResignGame):
            if action.game_number != self.game.number:
                raise IllegalMove(
                    Rule.GAME_OVER,
                    f"Game {action.game_number} is not being played. "
                    f"This is game {self.game.number}.",
                    {"game_number": str(self.game.number)},
                )
            match = self._after(self.game.concede(seat), events)
        else:
            raise IllegalMove(Rule.WRONG_ACTION, "The match has started. You can only resign it.")
        return match._prompted(self, seat, events, now), events

    def time_out(self, seat: Seat, now: float) -> tuple[Match, list[Event]]:
        """That seat's prompt has run out. The caller decides when: see `next_deadline`."""
        self._check_not_over()
        ask = self.ask(seat)
        if ask is None:
            raise IllegalMove(Rule.NOT_YOUR_TURN, "That seat has no prompt to run out.")
        events: list[Event] = []
        if self.game is None:
            match = self._end(None, Ending.NO_SHOW, events)
        else:
            events.append(ev.TimedOut(seat))
            match = self._with_clock(seat, self.clocks[seat].run_out())
            lenient = self.options.clock and self.options.clock.on_timeout is OnTimeout.MOVE
            if lenient and match.clocks[seat].timeouts < TIMEOUTS_TO_FORFEIT:
                match = match._after(self.game.move(seat, _move_for_absent(ask)), events)
            else:
                match = match._forfeit(self.game, seat, Ending.OUT_OF_TIME, events)
        return match._prompted(self, seat, events, now), events

    def restart_clocks(self, now: float) -> Match:
        """Give each open prompt its time afresh, because the players could not reach the table."""
        match = self
        for seat in self.to_move:
            match = match._with_clock(seat, self.clocks[seat].start(now))
        return match

    def _check_not_over(self) -> None:
        if self.result:
            raise IllegalMove(Rule.MATCH_OVER, "The match is over.")

    def _answer_invitation(self, seat: Seat, action: Action, events: list[Event]) -> Match:
        if isinstance(action, Decline):
            return self._end(None, Ending.DECLINED, events)
        if not isinstance(action, Ready):
            raise IllegalMove(
                Rule.WRONG_ACTION, "The match has not started. Say that you are ready, or decline."
            )
        if self.randomness[seat] is not None:
            raise IllegalMove(Rule.NOT_YOUR_TURN, "You are ready already.")
        if len(action.randomness) > MOST_RANDOMNESS:
            raise IllegalMove(
                Rule.RANDOMNESS_TOO_LONG,
                f"Randomness is at most {MOST_RANDOMNESS} bytes, not {len(action.randomness)}.",
                {"most": str(MOST_RANDOMNESS)},
            )
        randomness = b"" if self.secrets.seeded else action.randomness
        events.append(ev.Readied(seat, randomness))
        match = self._replace(randomness=with_seat(self.randomness, seat, randomness))
        return match if None in match.randomness else match._start_game(events)

    def _start_game(self, events: list[Event]) -> Match:
        options, number = self.options, len(self.results) + 1
        dealer = options.first_dealer
        if self.results:
            dealer = next_first_dealer(self.results[-1], options.next_dealer)
        decks = self.secrets.decks(number, (self.randomness[0] or b"", self.randomness[1] or b""))
        game, happened = Game.start(options.rules, decks, dealer=dealer, number=number)
        events += happened
        return self._replace(game=game, prompts=(None, None))

    def _after(self, step: tuple[Game, list[Event]], events: list[Event]) -> Match:
        """Take in a game's step. If that ended it, start the next game or end the match."""
        match = self._take_in(step, events)
        result = step[0].result
        if result is None:
            return match
        first, second = tally(match.results)
        decided = self.options.length is Length.BEST_OF and (
            max(first, second) > self.options.games // 2
        )
        if not decided and len(match.results) < self.options.games:
            return match._start_game(events)
        return match._end(None if first == second else SEATS[second > first], result.ending, events)

    def _take_in(self, step: tuple[Game, list[Event]], events: list[Event]) -> Match:
        game, happened = step
        events += happened
        results = (*self.results, game.result) if game.result else self.results
        return self._replace(game=game, results=results)

    def _forfeit(self, game: Game, seat: Seat, ending: Ending, events: list[Event]) -> Match:
        return self._take_in(game.concede(seat, ending), events)._end(seat.other, ending, events)

    def _end(self, winner: Seat | None, ending: Ending, events: list[Event]) -> Match:
        result = MatchResult(winner, ending, tally(self.results))
        events.append(ev.MatchEnded(result))
        return self._replace(result=result)

    def _with_clock(self, seat: Seat, clock: SeatClock) -> Match:
        return self._replace(clocks=with_seat(self.clocks, seat, clock))

    def _prompted(self, before: Match, actor: Seat, events: list[Event], now: float) -> Match:
        """Number the events and open prompts. The other seat's unanswered one stays as it is."""
        last_event = before.last_event + len(events)
        prompts: list[int | None] = [None, None]
        match = self
        for seat in self.to_move:
            if seat is not actor and self.prompts[seat] is not None:
                prompts[seat] = self.prompts[seat]
                continue
            prompts[seat] = last_event
            if self.options.clock:
                match = match._with_clock(seat, match.clocks[seat].start(now))
        return match._replace(prompts=(prompts[0], prompts[1]), last_event=last_event)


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
