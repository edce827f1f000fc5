"""`pegboard verify`"""

from dataclasses import asdict, dataclass

import typer

from pegboard.cli.errors import Mistake
from pegboard.cli.options import Json, Language, Server
from pegboard.cli.output import print_json, say, warn
from pegboard.cli.records import Source, blame, load_records, names_in
from pegboard.cli.words import word
from pegboard.cli.words.results import word_game_result
from pegboard.engine import UnfairDeal
from pegboard.engine import record as records
from pegboard.engine.record import Record, RecordError


@dataclass(frozen=True)
class _Verdict:
    players: tuple[str, str]
    ok: bool
    deals_checked: bool
    message: str


def verify(
    source: Source, server: Server = None, language: Language = None, as_json: Json = False
) -> None:
    """Check a game's moves, scores and shuffles. The exit status is 1 if any is wrong."""
    try:
        verdicts = [_judge(record, source) for record in load_records(source, server)]
    except Mistake as unreadable:
        if as_json:
            print_json({"ok": False, "games": [], "message": str(unreadable)})
        raise
    all_ok = all(verdict.ok for verdict in verdicts)
    if as_json:
        print_json({"ok": all_ok, "games": [asdict(verdict) for verdict in verdicts]})
    for number, verdict in enumerate(verdicts, 1):
        line = f"{word('story.game', number=number)}: {verdict.message}"
        if not verdict.ok:
            warn(line)
        elif not as_json:
            say(line)
    if not all_ok:
        raise typer.Exit(1)


def _judge(record: Record, source: str) -> _Verdict:
    try:
        replayed = records.verify(record)
    except (RecordError, UnfairDeal) as fault:
        message = str(blame(source, fault))
        return _Verdict(record.players, ok=False, deals_checked=False, message=message)
    game, checked = replayed.game, replayed.deals_checked
    if game.result:
        outcome = word_game_result(game.result, names_in(record))
    else:
        outcome = word("record.unfinished", score="{}-{}".format(*game.scores))
    deals = word("result.checked" if checked else "record.unchecked")
    message = f"{outcome} {word('record.legal')}\n{deals}"
    return _Verdict(record.players, ok=True, deals_checked=checked, message=message)
