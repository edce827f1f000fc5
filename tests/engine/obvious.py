"""The rules of scoring, written to be read and sharing nothing with the engine but card names."""

from itertools import combinations

RANKS = "A23456789TJQK"


def rank(card):
    return RANKS.index(str(card)[0]) + 1


def suit(card):
    return str(card)[1]


def value(card):
    return min(rank(card), 10)


def is_run(cards):
    ranks = sorted(map(rank, cards))
    return len(ranks) >= 3 and ranks == list(range(ranks[0], ranks[0] + len(ranks)))


def show(hand, starter, is_crib):
    """Each combination, as (kind, points, cards)."""
    five = [*hand, starter]
    sets = [frozenset(some) for size in (2, 3, 4, 5) for some in combinations(five, size)]
    found = [("FIFTEEN", 2, some) for some in sets if sum(map(value, some)) == 15]
    found += [("PAIR", 2, s) for s in sets if len(s) == 2 and len(set(map(rank, s))) == 1]
    runs = [some for some in sets if is_run(some)]
    found += [("RUN", len(run), run) for run in runs if not any(run < other for other in runs)]
    if len(set(map(suit, five))) == 1:
        found.append(("FLUSH", 5, frozenset(five)))
    elif len(set(map(suit, hand))) == 1 and not is_crib:
        found.append(("FLUSH", 4, frozenset(hand)))
    found += [("NOBS", 1, frozenset([card])) for card in hand if str(card) == "J" + suit(starter)]
    return found


def show_points(hand, starter, is_crib):
    return sum(points for _, points, _ in show(hand, starter, is_crib))


def pile_points(pile):
    """For the last card of the pile, leaving out the go and the last card."""
    tails = [pile[-length:] for length in range(1, len(pile) + 1)]
    alike = max(len(tail) for tail in tails if len(set(map(rank, tail))) == 1)
    run = max((len(tail) for tail in tails if is_run(tail)), default=0)
    return (2 if sum(map(value, pile)) in (15, 31) else 0) + {1: 0, 2: 2, 3: 6, 4: 12}[alike] + run
