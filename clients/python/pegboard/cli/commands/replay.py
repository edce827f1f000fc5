"""`pegboard replay`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pegboard.cli.errors import Mistake
from pegboard.cli.options import Json, Language, Server
from pegboard.cli.output import fitted, print_json, say
from pegboard.cli.records import Source, blame, game_in, load_records, names_in
from pegboard.cli.reports.narrator import Narrator
from pegboard.cli.reports.values import event_json, game_result_json
from pegboard.cli.words import word
from pegboard.cli.words.results import word_terms
from pegboard.engine import MatchOptions
from pegboard.engine import record as records
from pegboard.engine.record import Record, RecordError, Replay

_LONGEST_TAG = 200


def replay(
    source: Source,
    game: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Which game. By default, all of them.")
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Save the record to this new file. Use - for standard output.",
        ),
    ] = None,
    server: Server = None,
    language: Language = None,
    as_json: Json = False,
) -> None:
    """Replay a finished game with every card showing, or save its record."""
    if output == "-" and as_json:
        raise Mistake("The record and the JSON cannot share the output. Name a file for --output.")
    found = load_records(source, server)
    chosen = [game_in(found, game)] if game else found
    try:
        games = [(record, records.replay(record)) for record in chosen]
    except RecordError as error:
        raise blame(source, error) from None
    if output is not None:
        _write(output, "\n".join(records.write_record(record) for record, _ in games))
    if as_json:
        print_json({"games": [_json(*each) for each in games]})
    elif output is None:
        for record, replayed in games:
            _tell(record, replayed, of=len(games))
    elif output != "-":
        say(word("record.written", file=output))


def _write(output: str, text: str) -> None:
    data = text.encode()  # whatever the terminal's encoding: a record must read back the same
    if output == "-":
        sys.stdout.buffer.write(data)
        return
    try:
        with Path(output).open("xb") as file:
            file.write(data)
    except FileExistsError:
        raise Mistake(f"{output} exists already. Choose another name, or delete it.") from None


def _tell(record: Record, replayed: Replay, *, of: int) -> None:
    first, second = names = names_in(record)
    terms = word_terms(MatchOptions(record.rules))
    say(word("seat.match", first=first, second=second, terms=terms), "bold")
    for tag, value in record.tags.items():
        say(fitted(f"{tag}: {value}", _LONGEST_TAG))
    narrator = Narrator(names, record.rules, games=of)
    narrator.tell(replayed.events)
    if not replayed.game.result:
        say(word("record.unfinished", score="{}-{}".format(*replayed.game.scores)), "bold")
    if of > 1:
        say()


def _json(record: Record, replayed: Replay) -> dict[str, object]:
    result = replayed.game.result
    return {
        "players": record.players,
        "number": record.number,
        "tags": dict(record.tags),
        "scores": replayed.game.scores,
        "result": game_result_json(result) if result else None,
        "events": [event_json(event) for event in replayed.events],
    }
