"""The quick way, for games as Pegboard writes them that were counted automatically and pegged out.

Such a record states the score after each deal, so all the deals of many games can be replayed at
once by the batched rules. Their cards, moves, scores and results are checked. A game that fails, or
that is written in any other way, is left to the parser and the engine, which can say what is wrong.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pegboard.engine import DECK, Counting, Seat
from pegboard.engine.record import Record, RecordError, parse_records
from pegboard.engine.seats import SEATS
from pegboard.training.actions import ACTIONS, DISCARDS
from pegboard.training.batched_observations import observe_games
from pegboard.training.decisions.replaying import ReplayedGame
from pegboard.training.games import Games
from pegboard.training.observations import SIZE

_C = rb"[2-9ATJQK][CDHS]"
_CARD = re.compile(_C)
_HAND = rb"((?:%b ){4}/ %b %b)(?: +#.*)?\n" % (_C, _C, _C)
_DEAL = re.compile(
    rb"\nDeal (\d{1,3}) by (First|Second)\n"
    rb"(?:Pone +%bDealer +%b|Dealer +%bPone +%b)"
    rb"Starter +(%b)(?: \(2\))?\n"
    rb"((?:Play +(?: %b| go| \(\d+\)| = \d+)+\n)*)"
    rb"(?:Show +pone \d+(?:, dealer \d+)?(?:, crib \d+)?\n)?"
    rb"Score +(\d{1,3})-(\d{1,3})\n" % (_HAND, _HAND, _HAND, _HAND, _C, _C)
)
_RESULT = re.compile(rb"\nResult +(\d{1,3})-(\d{1,3}), (First|Second) wins(?: +#.*)?\s*")
_ONE_GAMES_OWN = re.compile(
    rb'(?m)^(?:\[(?:Commitment|Secret|\w+Randomness|Seed) "[\w:-]*"\]|Cut +%b %b)\n' % (_C, _C)
)
"""Lines that play no part in a decision. Without them, most games of a file begin alike."""
_ANY_DEAL = b"\nDeal 1\nPone AC 2C 3C 4C 5C 6C\nDealer AD 2D 3D 4D 5D 6D"
_PLACES = {card.name.encode(): card.index for card in DECK}
_DISCARDS = dict(zip(combinations(range(6), 2), DISCARDS, strict=True))
_TARGET = 121
"""A game to 61 is replayed as the last 61 holes of a game to 121."""
_MOST_MOVES = 10


class _Deal(NamedTuple):
    dealer: int
    cards: list[int]
    """Pone's six, the dealer's six and the starter."""
    moves: int
    actions: list[int]
    """Filled up with zeros."""
    scores_before: tuple[int, int]
    scores: tuple[int, int]


class _Game(NamedTuple):
    players: tuple[str, str]
    winner: Seat
    deals: list[_Deal]


def replay_together(texts: Sequence[bytes], code_page: str) -> list[ReplayedGame | None]:
    """For each text its one game, or None."""
    games = [_read_game(text, code_page) for text in texts]
    deals = [deal for game in games if game for deal in game.deals]
    if not deals:
        return [None] * len(games)
    is_right, rows = _replay(deals)
    replayed: list[ReplayedGame | None] = []
    deal = row = 0
    for game in games:
        if game is None:
            replayed.append(None)
            continue
        own_deals = slice(deal, deal := deal + len(game.deals))
        own_rows = slice(row, row := row + sum([each.moves for each in game.deals]))
        found = ReplayedGame(game.players, game.winner, *[array[own_rows] for array in rows])
        replayed.append(found if is_right[own_deals].all() else None)
    return replayed


def _read_game(text: bytes, code_page: str) -> _Game | None:
    if not (first := _DEAL.search(text)):
        return None
    header = _read_header(_ONE_GAMES_OWN.sub(b"", text[: first.start()]), code_page)
    if header is None:
        return None

    start = _TARGET - header.rules.target
    scores = start + header.start_scores[0], start + header.start_scores[1]
    dealer, position = int(first[2] == b"Second"), first.start()
    deals: list[_Deal] = []
    while max(scores) < _TARGET and (found := _DEAL.match(text, position)):
        is_in_turn = int(found[1]) == len(deals) + 1 and (found[2] == b"Second") == dealer
        if not (is_in_turn and (deal := _read_deal(found, dealer, scores, start))):
            return None
        deals.append(deal)
        dealer, scores, position = 1 - dealer, deal.scores, found.end()

    if not (result := _RESULT.fullmatch(text, position)):
        return None
    winner, stated = SEATS[result[3] == b"Second"], (start + int(result[1]), start + int(result[2]))
    return (
        _Game(header.players, winner, deals)
        if stated == scores and scores[winner] == _TARGET
        else None
    )


@lru_cache(256)
def _read_header(text: bytes, code_page: str) -> Record | None:
    """The parser reads the tags. It wants a deal too, so it is given one."""
    try:
        header, *others = parse_records(text + _ANY_DEAL, code_page=code_page)
    except RecordError:
        return None
    is_only_tags = not others and len(header.deals) == 1
    return header if is_only_tags and header.rules.counting is Counting.AUTOMATIC else None


def _read_deal(
    found: re.Match[bytes], dealer: int, before: tuple[int, int], start: int
) -> _Deal | None:
    hands = found.group(3, 4) if found[3] else found.group(6, 5)
    pones, dealers = ([_PLACES[name] for name in hand.split() if name != b"/"] for hand in hands)
    cards, played = [*pones, *dealers, _PLACES[found[7]]], _CARD.findall(found[8])
    if len(set(cards)) < 13 or len(played) > 8:
        return None
    actions = [_discard(pones), _discard(dealers), *[_PLACES[name] for name in played]]
    moves, scores = len(actions), (start + int(found[9]), start + int(found[10]))
    return _Deal(dealer, cards, moves, actions + [0] * (_MOST_MOVES - moves), before, scores)


def _discard(six: list[int]) -> int:
    """The action that lays away the last two."""
    in_order, thrown = sorted(six), six[4:]
    return _DISCARDS[in_order.index(min(thrown)), in_order.index(max(thrown))]


def _replay(deals: Sequence[_Deal]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Whether each deal is as stated, and the observations, masks, actions and seats of all."""
    dealers, cards, moves, actions, before, after = map(np.array, zip(*deals, strict=True))
    state, live = Games(len(deals), _TARGET), np.arange(len(deals))
    state.start(live, dealers)
    state.deal(live, cards)
    state.scores[:] = _by_side(before, state)

    first_rows, count = moves.cumsum() - moves, moves.sum()
    observations, masks = np.empty((count, SIZE), np.float32), np.empty((count, ACTIONS), np.int8)
    chosen, seats = np.empty((2, count), np.intp)
    is_right = np.zeros(len(deals), bool)
    for move in range(_MOST_MOVES):
        is_legal = state.is_legal(actions[live, move])
        goes_on = np.flatnonzero((moves[live] > move) & ~state.is_won() & is_legal)
        state, live = state.take(goes_on), live[goes_on]
        rows, seen = first_rows[live] + move, observe_games(state)
        observations[rows], masks[rows] = seen["observation"], seen["action_mask"]
        chosen[rows], seats[rows] = actions[live, move], state.seat
        has_ended = state.move(actions[live, move]) | state.is_won()
        has_its_score = (state.scores == _by_side(after[live], state)).all(axis=0)
        is_right[live] = has_ended & has_its_score & (moves[live] == move + 1)
    return is_right, [observations, masks, chosen, seats]


def _by_side(scores: np.ndarray, state: Games) -> np.ndarray:
    """`scores` go by deal and seat."""
    return np.where(state.seat, scores.T[::-1], scores.T)
