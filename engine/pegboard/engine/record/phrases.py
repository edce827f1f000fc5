"""Reading what follows the first word of a line. The text has been made `plain`."""

import re
from dataclasses import replace

from pegboard.engine.cards import check_cards, format_cards, in_order, parse_cards
from pegboard.engine.record.errors import RecordError, quoted
from pegboard.engine.record.model import (
    ENDINGS,
    Counted,
    Hand,
    Played,
    Result,
    Said,
    Showing,
    Starter,
)
from pegboard.engine.record.values import SCORES, Names, read_number, read_scores
from pegboard.engine.results import Ending
from pegboard.engine.seats import SEATS, Seat

_POINTS = r"\( ?\+?(?P<points>[0-9]+) ?\)"


def _pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII)


_DEAL = _pattern(r"([0-9]+)?[ ,:.-]*(?:by (.+)|(.+) deals|(.+))?")


def read_deal(text: str, names: Names) -> tuple[int | None, Seat | None]:
    """`3 by First`: the deal's number and its dealer, as far as they are given."""
    found = _DEAL.fullmatch(text)
    assert found, "every part is optional"
    number, dealer = found[1], found[2] or found[3] or found[4]
    return read_number(number) if number else None, names.seat(dealer) if dealer else None


def read_hand(text: str, *, is_dealers: bool, line: int) -> Hand:
    """`4S 7H 9D KC / 2C 3D`, or all six before the stroke."""
    held, stroke, rest = text.partition("/")
    rest, timeouts = _pattern("timeout$").subn("", rest)
    cards = parse_cards(held)
    discards = parse_cards(rest, count=2) if stroke else ()
    if len(cards) == 4 and discards:
        cards += discards
        check_cards(cards)
    if len(cards) != 6:
        raise RecordError(
            f"A hand has six cards, not {len(cards) + len(discards)}. "
            "Write the four kept and the two laid away, as in 4S 7H 9D KC / 2C 3D."
        )
    return Hand(is_dealers, in_order(cards), in_order(discards), bool(timeouts), line=line)


def read_starter(text: str, line: int) -> Starter:
    """`JS (2)`."""
    found = _pattern(_POINTS + "$").search(text)
    (card,) = parse_cards(text[: found.start()] if found else text, count=1)
    return Starter(card, read_number(found["points"]) if found else None, line=line)


_PLAY_MARK = _pattern(rf"{_POINTS}|= ?(?P<count>[0-9]+)|(?P<go>go)|(?P<timeout>timeout)|[|;/.]|$")


def read_play(text: str, play: list[Played], line: int) -> None:
    """`KC QD 9D go (1) = 29`. Adds to `play`, whose last card a leading mark belongs to."""
    position = 0
    for mark in _PLAY_MARK.finditer(text):
        play += [Played(card, line=line) for card in parse_cards(text[position : mark.start()])]
        position = mark.end()
        if mark.lastgroup and not play:
            raise RecordError(f"{quoted(mark[0])} comes before any card. Put it after one.")
        if mark.lastgroup:
            play[-1] = _marked(play[-1], mark)
        if len(play) > 8:
            extra = format_cards([played.card for played in play[8:11]])
            raise RecordError(f"The play has eight cards, and then comes {extra}. Take some out.")


def _marked(played: Played, mark: re.Match[str]) -> Played:
    match mark.lastgroup:
        case "timeout" if not played.timed_out:
            return replace(played, timed_out=True)
        case "go" if played.gos < 2:
            return replace(played, gos=played.gos + 1)
        case "count" if played.count is None:
            return replace(played, count=read_number(mark["count"]))
        case "points" if played.gos and played.go_points is None:
            return replace(played, go_points=read_number(mark["points"]))
        case "points" if not played.gos and played.points is None:
            return replace(played, points=read_number(mark["points"]))
    raise RecordError(f"{quoted(mark[0])} after {played.card} is one too many. Take it out.")


_SHOW_WORD = _pattern(
    r"(?P<showing>pone|dealer|crib)"
    r"|(?:claim(?:s|ed)?[ :]*(?P<claim>[0-9]+)|muggins[ :]*(?P<call>[0-9]+)|accept(?:s|ed)?)"
    r"(?P<timeout>[ ,]*timeout)?"
    r"|(?P<points>[0-9]+)"
    r"|(?P<unknown>[^ ,;:|/]+)"
)


def read_show(text: str, show: list[Counted], line: int) -> None:
    """`pone 8, claims 6, muggins 2`. Adds to `show`. A hand that is not named is the next one."""
    hand: Counted | None = None
    for word in _SHOW_WORD.finditer(text):
        if word["unknown"]:
            raise RecordError(
                f"{quoted(word[0])} makes no sense in the show. "
                "Write `pone 8, dealer 6, crib 4`, or `pone claims 6, muggins 2`."
            )
        if hand is None or _starts_a_hand(word, hand):
            hand = Counted(_next_showing(word["showing"], show), line=line)
            show.append(hand)
        show[-1] = hand = _with_word(hand, word)


def _starts_a_hand(word: re.Match[str], hand: Counted) -> bool:
    if word["points"]:
        return hand.points is not None or hand.claim is not None
    return bool(word["showing"] or (word["claim"] and hand.claim))


def _next_showing(name: str | None, show: list[Counted]) -> Showing:
    due = show[-1].showing + 1 if show else 0
    place = Showing[name.upper()] if name else due
    if not due <= place <= Showing.CRIB:
        raise RecordError("The show is pone, dealer, crib. Give each once, in that order.")
    return Showing(place)


def _with_word(hand: Counted, word: re.Match[str]) -> Counted:
    if word["showing"]:
        return hand
    if word["points"]:
        return replace(hand, points=read_number(word["points"]))
    said = Said(read_number(word["claim"] or word["call"] or "0"), bool(word["timeout"]))
    if word["claim"]:
        return replace(hand, claim=said)
    if hand.call or not hand.claim:
        raise RecordError(
            f"{quoted(word[0])} answers no claim. "
            "Put one before it on the same line, as in `claims 6, muggins 2`."
        )
    return replace(hand, call=said)


_ENDING_BY_WORDS = {words: ending for ending, words in ENDINGS.items()}
_RESULT = _pattern(
    rf"(?:(?P<before>{SCORES})(?:[ ,]+|$))?"
    r"(?:(?P<player>[^ ,].*) (?P<verb>wins|resigns))?"
    rf"(?:[ ,]*(?P<between>{SCORES}))?"
    r"(?:[ ,]*(?P<how>by resignation|on time))?"
    rf"(?:[ ,]*(?P<after>{SCORES}))?\.?"
)
_LONGEST_RESULT = 200  # the pattern backtracks


def read_result(text: str, names: Names, line: int) -> Result:
    """`98-121, Second wins`, `First wins on time 40-52`, `First resigns`, `121-98`."""
    found = _RESULT.fullmatch(text) if len(text) <= _LONGEST_RESULT else None
    stated = [part for part in found.group("before", "between", "after") if part] if found else []
    scores = read_scores(stated[0]) if stated else None
    if found and len(stated) < 2:
        verb, how = (found["verb"] or "").lower(), (found["how"] or "").lower()
        if verb == "wins":
            ending = _ENDING_BY_WORDS[f"wins {how}".strip()]
            return Result(names.seat(found["player"]), ending, scores, line=line)
        if verb == "resigns" and not how:
            loser = names.seat(found["player"])
            return Result(loser.other, Ending.RESIGNED, scores, line=line)
        if scores and not how:
            return Result(SEATS[scores[1] > scores[0]], Ending.PEGGED_OUT, scores, line=line)
    raise RecordError(
        f"{quoted(text)} is not a result. Write `121-98, First wins`, "
        "`First wins by resignation` or `Second wins on time`."
    )
