"""Scoring random hands, beside PyPI's cribbage-scorer."""

from random import Random

from cribbage_scorer.cribbage_scorer import show_calc_score

from benchmarks.timing import report_ratio, side_by_side
from pegboard.engine import DECK, count_hand, score_hand

HANDS = 10_000
TARGET = 20


def run() -> bool:
    random = Random(1)
    fives = [random.sample(DECK, 5) for _ in range(HANDS)]
    # Each gets the cards in its own form, made before the clock starts.
    ours = [(five[:4], five[4]) for five in fives]
    written = [[(int(card.rank), card.suit.letter) for card in five] for five in fives]
    theirs = [(five[:4], five[4]) for five in written]
    jobs = {
        "score_hand": lambda: [score_hand(hand, starter) for hand, starter in ours],
        "count_hand": lambda: [count_hand(hand, starter) for hand, starter in ours],
        "cribbage-scorer": lambda: [show_calc_score(starter, hand)[0] for hand, starter in theirs],
    }
    seconds = side_by_side(jobs, rounds=7)

    print(f"Hands a second of CPU, on the same {HANDS:,} random hands:")
    for name, taken in seconds.items():
        print(f"  {name:<16}{HANDS / taken:>12,.0f}")
    peer = seconds["cribbage-scorer"]
    # The peer always words its score, so the itemised count is the nearer match for its work.
    print(f"Listing every combination too (count_hand): {peer / seconds['count_hand']:.2f}x.")
    return report_ratio("Points alone (score_hand)", peer / seconds["score_hand"], at_least=TARGET)
