"""Whole matches, played by chance, and their records."""

import random

from pegboard.engine import (
    CallMuggins,
    Claim,
    Clock,
    Counting,
    Length,
    Match,
    MatchOptions,
    OnTimeout,
    Phase,
    Ready,
    ResignGame,
    ResignMatch,
    Rules,
    Seat,
    Secrets,
    score_hand,
)
from pegboard.engine.record import record_game
from pegboard.engine.views import finished_games

PLAYERS = ("Ana", "Čedo")


def options(target=61, counting=Counting.AUTOMATIC, games=1, dealer=None, on_timeout=None):
    clock = Clock(30, on_timeout=on_timeout or OnTimeout.MOVE)
    return MatchOptions(Rules(target, counting), games, Length.FIXED, dealer, clock=clock)


def seated(seed, match_options):
    """A match whose first hands are dealt, and its events."""
    rng = random.Random(seed)
    match = Match.invite(match_options, Secrets.ending_in(rng.randbytes(32), match_options.games))
    events = []
    for seat in Seat:
        match, happened = match.act(seat, Ready(rng.randbytes(rng.choice([0, 8, 64]))))
        events += happened
    return match, events


def some_move(game, seat, rng):
    """Any card. Claims and calls are near the truth, so that every outcome is common."""
    if game.phase not in (Phase.CLAIM, Phase.MUGGINS):
        return rng.choice(game.legal_moves(seat))
    hand = game.deal.shown[-1]
    points = score_hand(hand.cards, game.deal.starter, is_crib=hand.is_crib)
    near = min(max(points - (hand.claim or 0) + rng.choice([-2, 0, 0, 1]), 0), 29)
    return Claim(near) if game.phase is Phase.CLAIM else CallMuggins(near)


def play_match(seed, match_options, *, resigning=0.0, dawdling=0.0):
    """The finished match and its events. The rates are chances at each move."""
    match, events = seated(seed, match_options)
    rng = random.Random(seed)
    while not match.result:
        seat = rng.choice(match.to_move)
        if rng.random() < resigning:
            resign = rng.choice([ResignGame(match.game.number), ResignMatch()])
            match, happened = match.act(rng.choice(list(Seat)), resign)
        elif rng.random() < dawdling:
            match, happened = match.time_out(seat, 0)
        else:
            match, happened = match.act(seat, some_move(match.game, seat, rng))
        events += happened
    return match, events


def record_of(match, game_events, players=PLAYERS, tags=None):
    return record_game(
        game_events,
        rules=match.options.rules,
        players=players,
        commitment=match.secrets.commitment,
        randomness=match.randomness,
        tags=tags,
    )


def a_record(seed=1, players=PLAYERS, tags=None, **chosen):
    match, events = play_match(seed, options(**chosen))
    return record_of(match, finished_games(events)[-1], players, tags)


def position(game):
    """A game, but for where its cards came from."""
    return game._replace(decks=None)
