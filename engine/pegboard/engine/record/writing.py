"""From a record to text."""

from collections.abc import Iterator, Sequence

from pegboard.engine.cards import format_cards
from pegboard.engine.record.header import tags_of
from pegboard.engine.record.model import (
    ENDINGS,
    Counted,
    Hand,
    Played,
    Record,
    RecordedDeal,
    Result,
)
from pegboard.engine.record.tags import visible, write_tag


def write_record(record: Record) -> str:
    """The record as text, which ends in a newline. Several can be joined into one file."""
    blocks = [
        [write_tag(name, value) for name, value in tags_of(record)],
        [_line("Cut", format_cards(cut.cards)) for cut in record.cuts],
        *[list(_deal(deal, n, record.players)) for n, deal in enumerate(record.deals, 1)],
        [_result(record.result, record.players)] if record.result else [],
    ]
    return "\n\n".join(["\n".join(block) for block in blocks if block]) + "\n"


def _deal(deal: RecordedDeal, number: int, players: tuple[str, str]) -> Iterator[str]:
    dealer = deal.dealer
    yield f"Deal {number}" if dealer is None else f"Deal {number} by {dealer.name.title()}"
    for hand in deal.hands:
        owner = "" if dealer is None else players[dealer if hand.is_dealers else dealer.other]
        yield _line("Dealer" if hand.is_dealers else "Pone", _hand(hand), owner)
    if deal.starter:
        yield _line("Starter", f"{deal.starter.card}{_points(deal.starter.points)}")
    for count in _counts(deal.play):
        yield _line("Play", count)
    if any(hand.claim for hand in deal.show):
        yield from (_line("Show", _counted(hand)) for hand in deal.show)
    elif deal.show:
        yield _line("Show", ", ".join([_counted(hand) for hand in deal.show]))
    if deal.score:
        yield _line("Score", _scores(deal.score.scores))


def _hand(hand: Hand) -> str:
    kept = format_cards([card for card in hand.cards if card not in hand.discards])
    if not hand.discards:
        return kept
    if not set(hand.discards) <= set(hand.cards):
        kept = format_cards(hand.cards)  # no legal hand, but it is what the record says
    return f"{kept} / {format_cards(hand.discards)}{_timeout(hand.timed_out)}"


def _counts(play: Sequence[Played]) -> Iterator[str]:
    """The play, with a new line after each count that is stated."""
    words: list[str] = []
    for place, played in enumerate(play):
        if any(earlier.card is played.card for earlier in play[:place]):
            words.append("|")  # no legal play, but one list of cards cannot name a card twice
        words.append(
            f"{played.card}{_timeout(played.timed_out)}{_points(played.points)}"
            f"{' go' * played.gos}{_points(played.go_points)}"
        )
        if played.count is not None:
            yield f"{' '.join(words)} = {played.count}"
            words = []
    if words:
        yield " ".join(words)


def _counted(hand: Counted) -> str:
    text = hand.showing.name.lower()
    if hand.points is not None:
        text += f" {hand.points}"
    if claim := hand.claim:
        comma = "" if hand.points is None else ","
        text += f"{comma} claims {claim.points}{_timeout(claim.timed_out)}"
    if call := hand.call:
        text += f", muggins {call.points}" if call.points else ", accepted"
        text += _timeout(call.timed_out)
    return text


def _result(result: Result, players: tuple[str, str]) -> str:
    scores = f"{_scores(result.scores)}, " if result.scores else ""
    text = f"{scores}{result.winner.name.title()} {ENDINGS[result.ending]}"
    return _line("Result", text, players[result.winner])


def _line(word: str, text: str, comment: str = "") -> str:
    line = f"{word:<8} {text}"
    return f"{line:<30}  # {visible(comment)}".rstrip() if comment else line


def _scores(scores: tuple[int, int]) -> str:
    return f"{scores[0]}-{scores[1]}"


def _points(points: int | None) -> str:
    return "" if points is None else f" ({points})"


def _timeout(timed_out: bool) -> str:
    return " timeout" if timed_out else ""
