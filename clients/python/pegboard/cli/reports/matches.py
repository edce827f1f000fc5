"""Lists of matches, for people and as JSON."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated

import typer

from pegboard.cli.output import fitted, plain, say, table
from pegboard.cli.reports.values import game_result_json, match_result_json, options_json
from pegboard.cli.words import word
from pegboard.cli.words.results import word_terms
from pegboard.codec import decode_match
from pegboard.engine import Ending, MatchView, Stage
from pegboard.v1.match_pb2 import Match

Limit = Annotated[int, typer.Option(min=1, metavar="N", help="The most matches to show in a list.")]

_WIDEST_NAME = 14


def say_matches(title: str, matches: Sequence[Match]) -> None:
    say(title, "bold underline")
    if not matches:
        say(word("lists.none"))
        return
    listing = table(*[word(f"lists.{name}") for name in ("match", "players", "terms", "state")])
    listing.columns[0].no_wrap = True  # an id is for copying
    for match in matches:
        view = decode_match(match)
        names = _names(match)
        players = " - ".join(fitted(name or "?", _WIDEST_NAME).plain for name in names)
        terms = word_terms(view.options, rated=match.rated)
        terms += f", {word('terms.seeded')}" if view.seeded else ""
        listing.add_row(plain(match.id), plain(players), terms, _state(match, view))
    say(listing)


def match_json(match: Match) -> dict[str, object]:
    view = decode_match(match)
    return {
        "id": match.id,
        "stage": view.stage.name.lower(),
        "players": [name or None for name in _names(match)],
        "options": options_json(view.options),
        "seeded": view.seeded,
        "rated": match.rated,
        "created": _created(match).isoformat(timespec="seconds"),
        "games": [game_result_json(result) for result in view.results],
        "result": match_result_json(view.result) if view.result else None,
    }


def _names(match: Match) -> list[str]:
    return [seat.player.name for seat in match.seats]


def _created(match: Match) -> datetime:
    return match.create_time.ToDatetime(UTC)


def _state(match: Match, view: MatchView) -> str:
    """A score is in the order of the players. After resignation it may not show who won."""
    day = f"{_created(match).astimezone():%Y-%m-%d %H:%M}"
    if view.stage is Stage.INVITATION:
        return word("lists.waiting")
    if view.result is None:
        return word("lists.playing") + (" {}-{}".format(*view.wins) if view.results else "")
    if view.result.ending is Ending.CALLED_OFF:
        return f"{day}  {word('lists.called_off')}"
    if view.result.winner is not None and view.result.ending is not Ending.PEGGED_OUT:
        loser = fitted(_names(match)[view.result.winner.other], _WIDEST_NAME).plain
        return f"{day}  {word(f'lists.{view.result.ending.name.lower()}', name=loser)}"
    is_one_game = view.options.games == len(view.results) == 1
    return "{}  {}-{}".format(day, *view.results[0].scores if is_one_game else view.wins)
