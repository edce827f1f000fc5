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
from pegboard.engine.record import parse_records, record_game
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


def read(text):
    (record,) = parse_records(text)
    return record


# Pone is Second. The dealer pegs two 31s and holds 9, pone holds 2, and the crib 4.
ONE_DEAL = """\
[First "Ana"]
[Second "Zoë"]
Cut 4D KS
Deal 1 by First
Pone 4S 7H 9D KC / 2C 3D
Dealer 2S TC JH QD / 5H 6H
Starter 5S
Play KC QD 9D 2S (2) = 31
Play 7H TC 4S JH (2) = 31
Show pone 2, dealer 9, crib 4
Score 17-2
"""

# Pone pegs two gos, and the dealer his heels and last card. They hold 5 and 17, the crib 5.
MUGGINS = """\
[Counting "muggins"]
Deal 1 by First
Pone 7C 8D 9S KH / 2C 3D
Dealer 5C 5D TH QS / AH 6H
Starter JS (2)
Play KH TH 9S go (1) = 29
Play 5C 7C 5D 8D go (1) = 25
Play QS (1) = 10
Show pone 5, claims 3, muggins 2
Show dealer 17, claims 17, accepted
Show crib 5, claims 6
Score 27-6
"""

WON = ONE_DEAL.replace("[First", '[StartScore "104-110"] [First').replace("17-2", "121-112")


def edited(text, old, new):
    """`text` with `old` changed, or with a last line added if `old` is None."""
    if old is None:
        return f"{text}{new}\n"
    assert old in text
    return text.replace(old, new, 1)
