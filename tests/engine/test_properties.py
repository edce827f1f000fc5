"""What holds at every step of any match, under every option."""

from itertools import combinations, product
from random import Random

import pytest

from pegboard.engine import (
    DECK,
    AskClaim,
    AskDiscard,
    AskMuggins,
    AskPlay,
    CallMuggins,
    Claim,
    Clock,
    Counting,
    Discard,
    IllegalMove,
    Length,
    MatchOptions,
    NextDealer,
    OnTimeout,
    PlayCard,
    ResignGame,
    ResignMatch,
    Rules,
    Seat,
    update_for,
)
from pegboard.engine import events as ev
from pegboard.engine.record import verify, write_record
from pegboard.engine.views import finished_games
from tests.engine import obvious
from tests.engine.record.kit import position, read, record_of, seated, some_move

LENGTHS = [(1, Length.BEST_OF), (3, Length.BEST_OF), (2, Length.FIXED)]
CLOCKS = [None, Clock(30), Clock(5, reserve_seconds=20, on_timeout=OnTimeout.MOVE)]
EVERY_OPTION = [
    MatchOptions(Rules(target, counting), *length, first_dealer, next_dealer, clock)
    for target, counting, length, first_dealer, next_dealer, clock in product(
        [61, 121], Counting, LENGTHS, [None, *Seat], NextDealer, CLOCKS
    )
]


class Onlooker:
    """Follows a match by its events, keeping its own account of the cards and the score."""

    def __init__(self, options):
        self.options = options
        self.events = []

    def see(self, event):
        self.events.append(event)
        match event:
            case ev.GameStarted():
                self.scores, self.dealer = [0, 0], None
            case ev.Dealt(_, dealer, hands):
                assert dealer is not self.dealer
                assert len(hands[0]) == len(hands[1]) == 6 and len({*hands[0], *hands[1]}) == 12
                self.dealer, self.dealt = dealer, hands
                self.held = [set(hand) for hand in hands]
                self.crib, self.played, self.pile, self.due = set(), [set(), set()], [], 0
            case ev.Discarded(seat, cards):
                self.take(seat, cards, self.crib)
            case ev.StarterTurned(card):
                assert len(self.crib) == 4 and card not in self.dealt[0] + self.dealt[1]
            case ev.CardPlayed(seat, card, count):
                assert self.due == 0
                self.take(seat, [card], self.played[seat])
                self.pile.append(card)
                assert count == self.count <= 31
                stuck = not any(map(self.fitting, Seat))
                self.due = obvious.pile_points(self.pile) + (stuck and count < 31)
            case ev.SaidGo(seat):
                assert self.held[seat] and not self.fitting(seat)
            case ev.CountEnded():
                assert self.due == 0 and not any(map(self.fitting, Seat))
                self.pile = []
            case ev.HandCounted(seat, cards, starter, is_crib, points):
                assert set(cards) == (self.crib if is_crib else self.played[seat])
                assert points == obvious.show_points(cards, starter, is_crib)
            case ev.Scored(seat, reason, points, pegs):
                assert points > 0 and max(self.scores) < self.options.rules.target
                before = self.scores[seat]
                self.scores[seat] = min(before + points, self.options.rules.target)
                assert pegs == (self.scores[seat], before)
                self.due -= points if reason is ev.ScoreReason.PLAY else 0

    def take(self, seat, cards, to):
        for card in cards:
            self.held[seat].remove(card)
            to.add(card)

    @property
    def count(self):
        return sum(map(obvious.value, self.pile))

    def fitting(self, seat):
        return {card for card in self.held[seat] if self.count + obvious.value(card) <= 31}

    def check(self, match):
        assert match.last_event == len(self.events)
        assert bool(match.to_move) != bool(match.result)
        for seat in Seat:
            update = update_for(match, seat)
            assert update.view.scores == tuple(self.scores)
            assert set(update.view.hand) == self.held[seat]
            assert bool(update.prompt) == (seat in match.to_move)
            if update.prompt and isinstance(update.prompt.ask, AskPlay):
                assert set(update.prompt.ask.cards) == self.fitting(seat) != set()


def offered(prompt):
    match prompt and prompt.ask:
        case AskDiscard(cards):
            return {Discard(pair) for pair in combinations(cards, 2)}
        case AskPlay(cards):
            return set(map(PlayCard, cards))
        case AskClaim(most):
            return set(map(Claim, range(most + 1)))
        case AskMuggins(most):
            return set(map(CallMuggins, range(most + 1)))
    return set()


def accepted(match, seat):
    """The moves that the match takes, among all that this deal's cards could make."""
    deal = match.game.deal
    in_deal = sorted([*deal.dealt[0], *deal.dealt[1], deal.starter])
    moves = set()
    for move in [
        *map(Discard, combinations(in_deal, 2)),
        *map(PlayCard, DECK),
        *map(Claim, range(-1, 31)),
        *map(CallMuggins, range(-1, 31)),
    ]:
        try:
            match.act(seat, move)
        except IllegalMove:
            continue
        moves.add(move)
    return moves


def something_happens(match, now, random):
    seat = random.choice(match.to_move)
    if random.random() < 0.001:
        resign = random.choice([ResignGame(match.game.number), ResignMatch()])
        return (*match.act(random.choice(list(Seat)), resign, now), now)
    if clock := match.options.clock:
        deadline, slowest = match.next_deadline()
        if random.random() < (0.1 if clock.on_timeout is OnTimeout.MOVE else 0.002):
            return (*match.time_out(slowest, deadline), deadline)
        now = random.uniform(now, deadline)
    return (*match.act(seat, some_move(match.game, seat, random), now), now)


def check_a_match(options, seed, *, trying_all):
    """`trying_all` is the share of positions in which every move is tried, legal or not."""
    random, onlooker, now = Random(seed), Onlooker(options), 0
    match, events = seated(seed, options)
    while True:
        for event in events:
            onlooker.see(event)
        onlooker.check(match)
        if random.random() < trying_all:
            for seat in Seat:
                moves = offered(update_for(match, seat).prompt)
                assert moves == accepted(match, seat) == set(match.game.legal_moves(seat))
        if match.result:
            break
        match, events, now = something_happens(match, now, random)

    games = finished_games(onlooker.events)
    replays = [verify(read(write_record(record_of(match, game)))) for game in games]
    assert all(replay.deals_checked for replay in replays)
    assert tuple(replay.game.result for replay in replays) == match.results
    assert position(replays[-1].game) == position(match.game)
    assert sum(match.result.wins) == len(games) <= options.games
    return match


def test_matches_under_a_spread_of_options():
    chosen = Random(1).sample(EVERY_OPTION, 60)
    matches = [check_a_match(options, n, trying_all=0.04) for n, options in enumerate(chosen)]
    endings = {game.ending.name for match in matches for game in match.results}
    assert endings == {"PEGGED_OUT", "RESIGNED", "OUT_OF_TIME"}


@pytest.mark.slow
def test_matches_under_every_combination_of_options():
    for seed, options in enumerate(EVERY_OPTION):
        check_a_match(options, seed, trying_all=0.1)
