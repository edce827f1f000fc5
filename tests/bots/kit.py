"""Bots at a table: chosen positions, and whole games."""

from pegboard.bots import respond
from pegboard.engine import (
    DECK,
    Counting,
    Game,
    Match,
    MatchOptions,
    Rules,
    Seat,
    Secrets,
    Shuffle,
    Stacked,
    format_cards,
    stack,
    update_for,
    view_for,
)
from pegboard.engine.record import record_game
from tests.engine.kit import cards


def holding(six, *, is_dealer=False, scores=(0, 0), target=121):
    """The view of a player who has just been dealt these. Their own score comes first."""
    mine = cards(six)
    rest = [card for card in DECK if card not in mine]
    pone, dealer = (rest[:6], mine) if is_dealer else (mine, rest[:6])
    decks = Stacked([stack(pone=pone, dealer=dealer, starter=rest[6])])
    seat = Seat.FIRST if is_dealer else Seat.SECOND
    return view_for(Game.start(Rules(target), decks, dealer=seat, scores=scores)[0], Seat.FIRST)


def to_move(table):
    return view_for(table.game, table.game.to_move[0])


def thrown(bot, view):
    return format_cards(sorted(bot.discard(view)))


def prompt(game, seat=None, events=()):
    """The update that a seat would get in this game, by default the seat that is to move."""
    match = Match.invite(MatchOptions(game.rules), Secrets.from_seed(""))._replace(game=game)
    return update_for(match, game.to_move[0] if seat is None else seat, events)


class Played:
    """A whole game between two kinds of bot. The first deals first."""

    def __init__(self, first, second, seed, *, target=61, scores=(0, 0), counting=None):
        rules, bots = Rules(target, counting or Counting.AUTOMATIC), (first(), second())
        decks = Shuffle(str(seed).encode())
        self.game, self.events = Game.start(rules, decks, dealer=Seat.FIRST, scores=scores)
        self.turns = []
        while not self.game.result:
            update = prompt(self.game)
            move = respond(bots[update.viewer], update, seed=str(seed))
            self.turns.append((self.game, update.view, move))
            self.game, events = self.game.move(update.viewer, move)
            self.events += events
        self.winner = self.game.result.winner

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def record(self):
        return record_game(self.events, rules=self.game.rules, players=("Ana", "Čedo"))
