"""From text to records. This checks the form alone: the rules are for `replay`."""

import re
from dataclasses import replace
from functools import cached_property

from pegboard.engine.cards import parse_cards
from pegboard.engine.errors import CardError
from pegboard.engine.record import phrases
from pegboard.engine.record.errors import RecordError, on_line, quoted
from pegboard.engine.record.header import Header
from pegboard.engine.record.model import Cut, Record, RecordedDeal, Result, Score
from pegboard.engine.record.tags import read_tags
from pegboard.engine.record.text import numbered_lines
from pegboard.engine.record.values import Names, plain, read_scores

_WORDS = ("cut", "deal", "pone", "dealer", "starter", "play", "show", "score", "result")
_FIRST_WORD = re.compile(f"({'|'.join(_WORDS)})(?![a-z])[ :]*", re.IGNORECASE | re.ASCII)


def parse_records(text: str | bytes, *, code_page: str = "cp1252") -> list[Record]:
    """Every game in a text, of which there is at least one. Raises `RecordError`.

    Bytes are read as UTF-8 or UTF-16, and failing that in `code_page`.
    """
    records: list[Record] = []
    reader: _GameReader | None = None
    for number, line in numbered_lines(text, code_page):
        is_tag = line.startswith("[")
        if reader and is_tag and reader.has_begun:
            records.append(reader.record())
            reader = None
        reader = reader or _GameReader(number)
        with on_line(number):
            if is_tag:
                for name, value in read_tags(line):
                    reader.header.add(name, value, number)
            else:
                reader.read(plain(line.partition("#")[0]), number)
    if reader is None:
        raise RecordError("There is no game here. Check that this is the right file.", 1)
    return [*records, reader.record()]


class _GameReader:
    """One game, as far as it has been read."""

    def __init__(self, first_line: int) -> None:
        self.first_line = first_line
        self.header = Header()
        self.cuts: list[Cut] = []
        self.deals: list[RecordedDeal] = []
        self.result: Result | None = None

    @property
    def has_begun(self) -> bool:
        return bool(self.cuts or self.deals)

    @cached_property
    def names(self) -> Names:
        return Names(self.header.players())

    def record(self) -> Record:
        self._check_last_deal()
        with on_line(self.first_line):
            cuts, deals = tuple(self.cuts), tuple(self.deals)
            return self.header.record(cuts, deals, self.result, self.first_line)

    def read(self, text: str, line: int) -> None:
        if not text:
            return
        word, rest = self._first_word(text)
        if self.result:
            raise RecordError(
                f"The game ended with the result on line {self.result.line}. "
                'Start the next one with a tag, such as [Game "2"].'
            )
        if word == "cut":
            self._cut(rest, line)
        elif word == "deal":
            self._deal(rest, line)
        elif word in ("pone", "dealer"):
            self._hand(rest, word == "dealer", line)
        elif not self.deals:
            raise RecordError(f"{word.title()} comes before any deal. Put the hands above it.")
        elif word == "result":
            self.result = phrases.read_result(rest, self.names, line)
        else:
            self.deals[-1] = _continued(self.deals[-1], word, rest, line)

    def _first_word(self, text: str) -> tuple[str, str]:
        if found := _FIRST_WORD.match(text):
            return found[1].lower(), text[found.end() :]
        if self.deals and self.deals[-1].play and _goes_on_playing(text):
            return "play", text
        *most, last = [word.title() for word in _WORDS]
        raise RecordError(
            f"A line cannot start with {quoted(text.split()[0])}. "
            f"Start it with {', '.join(most)} or {last}, or with # for a comment."
        )

    def _cut(self, text: str, line: int) -> None:
        if self.deals:
            raise RecordError(
                "The cut for deal comes before the first deal. "
                "For the card that is turned up, write Starter."
            )
        first, second = parse_cards(text, count=2)
        self.cuts.append(Cut((first, second), line=line))

    def _deal(self, text: str, line: int) -> None:
        self._check_last_deal()
        number, dealer = phrases.read_deal(text, self.names)
        due = len(self.deals) + 1
        if number is not None and number != due:
            raise RecordError(
                f"This is deal {due}, not deal {number}. Renumber it or add the deals that are "
                'missing. A new game starts with a tag, such as [Game "2"].'
            )
        self.deals.append(RecordedDeal(dealer, line=line))

    def _hand(self, text: str, is_dealers: bool, line: int) -> None:
        hand = phrases.read_hand(text, is_dealers=is_dealers, line=line)
        if not self.deals or len(self.deals[-1].hands) == 2:
            self._deal("", line)
        deal = self.deals[-1]
        if deal.hands and deal.hands[0].is_dealers == is_dealers:
            raise RecordError(
                f"That player's hand is on line {deal.hands[0].line} already. "
                "Give one Pone line and one Dealer line."
            )
        self.deals[-1] = replace(deal, hands=(*deal.hands, hand))

    def _check_last_deal(self) -> None:
        if self.deals and len(self.deals[-1].hands) < 2:
            raise RecordError(
                f"Deal {len(self.deals)} lacks a hand. Give it a Pone line and a Dealer line.",
                self.deals[-1].line,
            )


def _goes_on_playing(text: str) -> bool:
    first_word = re.split("[ (=|;/.]", text)[0]
    try:
        return first_word.lower() == "go" or bool(parse_cards(first_word))
    except CardError:
        return False


def _continued(deal: RecordedDeal, word: str, text: str, line: int) -> RecordedDeal:
    """`deal` with a Starter, Play, Show or Score line."""
    if word == "starter" and not deal.starter:
        return replace(deal, starter=phrases.read_starter(text, line))
    if word == "play" and not (deal.show or deal.score):
        play = list(deal.play)
        phrases.read_play(text, play, line)
        return replace(deal, play=tuple(play))
    if word == "show" and not deal.score:
        show = list(deal.show)
        phrases.read_show(text, show, line)
        return replace(deal, show=tuple(show))
    if word == "score" and not deal.score:
        return replace(deal, score=Score(read_scores(text), line=line))
    raise RecordError(
        f"This {word.title()} line is out of place. "
        "After its hands, give a deal one Starter, then Play, then Show, then one Score."
    )
