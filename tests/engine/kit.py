"""A card table for tests: chosen cards, moves as people type them, and all that happened."""

import json
from pathlib import Path

import pytest

from pegboard.engine import (
    DECK,
    CallMuggins,
    Card,
    Claim,
    Counting,
    Discard,
    Game,
    IllegalMove,
    Match,
    MatchOptions,
    PlayCard,
    Ready,
    Rules,
    Seat,
    Secrets,
    Stacked,
    parse_cards,
    stack,
)
from pegboard.engine import events as ev

FIRST, SECOND = Seat
PONE, DEALER = FIRST, SECOND
"""In the first deal at a `Table`."""

cards = parse_cards


class Story:
    """The events so far, and ways to ask about them."""

    events: list

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def last(self, kind):
        return self.all(kind)[-1]

    def since(self, kind):
        """The events after the last of this kind."""
        place = max(n for n, event in enumerate(self.events) if isinstance(event, kind))
        return self.events[place + 1 :]


class Table(Story):
    """A game whose first deal is chosen: the four cards each will keep, the crib and the starter.

    Pone is dealt the crib's first two cards. Any cards not named are the lowest ones left.
    """

    def __init__(
        self, pone, dealer, *, crib="", starter="", scores=(0, 0), target=121, counting=None
    ):
        named = cards(f"{pone} {dealer} {crib} {starter}")
        spare = [card for card in DECK if card not in named]
        self.crib = cards(crib) or tuple(spare[:4])
        deck = stack(
            pone=cards(pone) + self.crib[:2],
            dealer=cards(dealer) + self.crib[2:],
            starter=Card(starter) if starter else spare[4],
        )
        rules = Rules(target, counting or Counting.AUTOMATIC)
        self.game, self.events = Game.start(rules, Stacked([deck]), dealer=DEALER, scores=scores)

    def move(self, seat, move):
        self.game, events = self.game.move(seat, move)
        self.events += events
        return self

    def lay_away(self):
        return self.move(PONE, Discard(self.crib[:2])).move(DEALER, Discard(self.crib[2:]))

    def play(self, order):
        """Each card is played by whoever holds it, so one out of turn is refused."""
        for card in cards(order):
            self.move(PONE if card in self.game.deal.dealt[PONE] else DEALER, PlayCard(card))
        return self

    def claim(self, seat, points):
        return self.move(seat, Claim(points))

    def muggins(self, seat, points):
        return self.move(seat, CallMuggins(points))

    @property
    def pegged(self):
        """Each score in the play, as in "pone 5H: fifteen 2, pair 2"."""
        lines = []
        for event in self.events:
            if isinstance(event, ev.CardPlayed):
                card = event.card
            elif isinstance(event, ev.Scored) and event.reason is ev.ScoreReason.PLAY:
                why = ", ".join(f"{c.kind.name.lower()} {c.points}" for c in event.combinations)
                lines.append(f"{'pone' if event.seat is PONE else 'dealer'} {card}: {why}")
        return lines

    @property
    def counted(self):
        """Each score outside the play, as (seat, reason, points)."""
        return [
            (event.seat, event.reason.name.lower(), event.points)
            for event in self.all(ev.Scored)
            if event.reason is not ev.ScoreReason.PLAY
        ]

    def points_in_play(self, seat):
        scores = [e for e in self.all(ev.Scored) if e.reason is ev.ScoreReason.PLAY]
        return sum(event.points for event in scores if event.seat is seat)


def peg(pone, dealer, order, **table):
    return Table(pone, dealer, **table).lay_away().play(order)


def up_to_the_show(**table):
    """Pone has pegged 2 and the dealer 1. Pone holds 6, the dealer 10, and the crib 4."""
    order = "KC QD 9D QC 9H 5H 6S 3S"
    return peg("KC 9D 9H 6S", "QD QC 5H 3S", order, crib="4D 4H 8C 8D", starter="2S", **table)


class Room(Story):
    """A match, from its invitation on."""

    def __init__(self, *, secrets=None, expires_at=None, **options):
        options = MatchOptions(**options)
        secrets = secrets or Secrets.ending_in(b"kit", options.games)
        self.match = Match.invite(options, secrets, expires_at)
        self.events = []

    @property
    def game(self):
        return self.match.game

    def act(self, seat, action, now=0):
        self.match, events = self.match.act(seat, action, now)
        self.events += events
        return self

    def time_out(self):
        """Let the next deadline pass."""
        now, seat = self.match.next_deadline()
        self.match, events = self.match.time_out(seat, now)
        self.events += events
        return self

    def start(self, now=0):
        return self.act(FIRST, Ready(b"first"), now).act(SECOND, Ready(b"second"), now)

    def move(self, seat=None, now=0):
        """Make the first legal move."""
        seat = self.match.to_move[0] if seat is None else seat
        return self.act(seat, self.game.legal_moves(seat)[0], now)

    def move_until(self, condition, now=0):
        while not condition():
            self.move(now=now)
        return self

    def finish_game(self):
        played = len(self.match.results)
        return self.move_until(lambda: len(self.match.results) > played)


def refusal(attempt, *arguments):
    with pytest.raises(IllegalMove) as refused:
        attempt(*arguments)
    return refused.value


def outside_data(name):
    """A JSON file that is kept beside the repository. Without it, the test is skipped."""
    path = Path(__file__).parents[3] / "shared" / "peers" / name
    if not path.is_file():
        pytest.skip(f"{name} is outside data, and is not here")
    return json.loads(path.read_text(encoding="utf-8"))
