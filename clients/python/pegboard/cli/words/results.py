"""A match's terms and its results, in the chosen language."""

import math

from pegboard.cli.words import word
from pegboard.engine import (
    Counting,
    Ending,
    GameResult,
    Length,
    MatchOptions,
    MatchResult,
    OnTimeout,
    Skunk,
)

_HOUR = 3600


def word_terms(options: MatchOptions, *, rated: bool = False) -> str:
    """For example "to 121, best of 3, muggins, 0:30 a move"."""
    terms = [word("terms.target", target=options.rules.target)]
    if options.games > 1:
        length = "best_of" if options.length is Length.BEST_OF else "fixed"
        terms.append(word(f"terms.{length}", games=options.games))
    if options.rules.counting is not Counting.AUTOMATIC:
        terms.append(word(f"terms.{options.rules.counting.name.lower()}"))
    if options.rules.skunk_pays_extra:
        terms.append(word("terms.skunk_points", points=options.rules.skunk_points))
    if clock := options.clock:
        terms.append(word("terms.clock", time=word_time(clock.per_move_seconds)))
        if clock.reserve_seconds:
            terms.append(word("terms.reserve", time=word_time(clock.reserve_seconds)))
        if clock.on_timeout is OnTimeout.MOVE:
            terms.append(word("terms.lenient"))
    if rated:
        terms.append(word("terms.rated"))
    return ", ".join(terms)


def word_time(seconds: float) -> str:
    whole = max(math.ceil(seconds), 0)
    if whole >= 48 * _HOUR:
        return f"{whole // (24 * _HOUR)} d"
    if whole >= 2 * _HOUR:
        return f"{whole // _HOUR} h"
    return f"{whole // 60}:{whole % 60:02}"


def word_game_result(result: GameResult, names: tuple[str, str]) -> str:
    winner, loser = result.winner, result.winner.other
    sentence = word(
        f"result.{result.ending.name.lower()}",
        winner=names[winner],
        loser=names[loser],
        score=f"{result.scores[winner]}-{result.scores[loser]}",
    )
    if result.ending is not Ending.PEGGED_OUT or result.skunk is Skunk.NONE:
        return sentence
    skunk = "lurch" if result.target == 61 else f"{result.skunk.name.lower()}_skunk"
    return f"{sentence} {word(f'result.{skunk}')}"


def word_match_result(result: MatchResult, names: tuple[str, str]) -> str:
    if result.ending in (Ending.DECLINED, Ending.NO_SHOW, Ending.CALLED_OFF):
        return word(f"result.{result.ending.name.lower()}")
    if (winner := result.winner) is None:
        return word("result.drawn", score="{}-{}".format(*result.wins))
    score = f"{result.wins[winner]}-{result.wins[winner.other]}"
    return word("result.match", winner=names[winner], score=score)


def word_tally(wins: tuple[int, int], names: tuple[str, str]) -> str:
    return word("result.tally", tally=f"{names[0]} {wins[0]}, {names[1]} {wins[1]}")
