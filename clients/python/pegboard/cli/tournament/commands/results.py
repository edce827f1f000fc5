"""Commands with which a director enters and corrects results."""

from collections.abc import Sequence
from typing import Annotated

import typer

from pegboard.cli.errors import Mistake
from pegboard.cli.output import say, warn
from pegboard.cli.tournament.context import TournamentContext
from pegboard.cli.tournament.finding import (
    GameNumber,
    Place,
    RoundNumber,
    Who,
    check_not_typed_twice,
    find_entrant,
    find_last_result,
    find_place,
    find_round,
    first_open_round,
    place_of,
    read_score,
    split_score,
)
from pegboard.cli.tournament.showing import counted, is_on_paper, names_of, word_result
from pegboard.client import ServerError
from pegboard.v1 import tournament_pb2 as pb
from pegboard.v1.tournament_service_pb2 import EnteredResult, EnterResults

Scored = Annotated[
    str,
    typer.Argument(
        metavar="TABLE|NAME SCORE",
        help="A name and the scores with theirs first (Ana 121-97), or their spread (Ana "
        "+24). Or a table's number, with the first dealer's score first.",
    ),
]
Resigned = Annotated[str, typer.Option(metavar="NAME", help="Who gave up, at that score.")]
OutOfTime = Annotated[str, typer.Option(metavar="NAME", help="Whose time ran out, at that score.")]


async def result(
    context: TournamentContext,
    scored: Scored,
    round_number: RoundNumber = None,
    game: GameNumber = None,
    resigned: Resigned = "",
    out_of_time: OutOfTime = "",
) -> None:
    """Enter a result: `result Ana 121-97`, `result Ana +24` or, in a playoff, `result Ana 3-1`."""
    what, score = split_score(scored)
    state = await context.look_as_director()
    round_number = round_number or (first_open_round(state, what) if is_on_paper(state) else None)
    place = find_place(state, what, round_number)
    if _is_games_won(context, place, score) and not (game or resigned or out_of_time):
        if place.pairing.decided:
            raise Mistake(f"{place.title()} is settled. To change that, use `correct`.")
        context.tell(await _enter_games_won(context, place, score))
        return
    given = _result(context, place, score, resigned, out_of_time)
    if not round_number:
        check_not_typed_twice(context.state, {what: score})
    context.tell(await _enter(context, [(place, await _open_game(context, place, game), given)]))


async def results(
    context: TournamentContext,
    scores: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SCORE", help="A score for each table in order. Use - to skip a table."
        ),
    ] = None,
    round_number: RoundNumber = None,
) -> None:
    """Enter a whole round. With no scores, it asks for those of the tables with real cards."""
    shown = find_round(await context.look_as_director(), round_number)
    places = [Place(shown, pairing, 0) for pairing in shown.pairings if pairing.table]
    if not scores and not context.as_json:
        await _ask_for_each(context, _awaited(context, places))
        return
    if len(scores or ()) != len(places):
        raise Mistake(
            f"Round {shown.number} has {counted(len(places), 'table')}, and you gave "
            f"{counted(len(scores or ()), 'score')}. Put - for a table that is to be skipped."
        )
    given = {p.pairing.table: s for p, s in zip(places, scores or (), strict=True) if s != "-"}
    if given and not round_number:
        check_not_typed_twice(context.state, {str(table): score for table, score in given.items()})
    entries = [
        (
            place,
            await _open_game(context, place),
            _result(context, place, given[place.pairing.table]),
        )
        for place in places
        if place.pairing.table in given
    ]
    context.tell(await _enter(context, entries) or "Every table was skipped.")


async def correct(
    context: TournamentContext,
    scored: Scored,
    round_number: Annotated[
        int | None,
        typer.Option(
            "--round",
            min=1,
            metavar="N",
            help="Which round. By default, that of their last result.",
        ),
    ] = None,
    game: GameNumber = None,
    resigned: Resigned = "",
    out_of_time: OutOfTime = "",
) -> None:
    """Change a result. Give `none` as the score to remove the result."""
    what, score = split_score(scored)
    state = await context.look_as_director()
    place = find_place(state, what, round_number or find_last_result(state, what))
    if score.lower() != "none" and _is_games_won(context, place, score) and not game:
        context.tell(await _enter_games_won(context, place, score))
        return
    games = (await context.client.tournaments.pairing(context.id, place.pairing.id)).games
    found = [each for each in games if each.HasField("result") and game in (None, each.number)]
    if not found:
        raise Mistake(f"{place.title(game or 0)} has no result to correct. Use `result`.")
    if len(found) > 1:
        raise Mistake(f"{place.title()} has several results. Say which, with --game.")
    is_cleared = score.lower() == "none"
    given = None if is_cleared else _result(context, place, score, resigned, out_of_time)
    was = word_result(state, place.pairing, found[0].result)
    now = await _enter(context, [(place, found[0].number, given)])
    is_same = given == found[0].result
    context.tell(f"{now}\n" + ("That was its result already." if is_same else f"It was: {was}."))


async def forfeit(
    context: TournamentContext,
    who: Who,
    both: Annotated[bool, typer.Option("--both", help="Their opponent loses too.")] = False,
    no_show: Annotated[bool, typer.Option("--no-show", help="Record it as a no-show.")] = False,
    round_number: Annotated[
        int | None,
        typer.Option(
            "--round",
            min=1,
            metavar="N",
            help="Forfeit their game in this round, even if it has a result.",
        ),
    ] = None,
    game: GameNumber = None,
) -> None:
    """Give this player's game to their opponent, as a win by 10."""
    state = await context.look_as_director()
    place = place_of(find_entrant(state, who), find_round(state, round_number))
    if place.pairing.decided and not round_number:
        raise Mistake(
            f"{place.title()} has a result. To replace it, add --round {place.round.number}."
        )
    given = pb.PairingResult(
        kind=pb.RESULT_KIND_NO_SHOW if no_show else pb.RESULT_KIND_FORFEIT,
        winner=0 if both else place.pairing.entrants[1 - place.side],
    )
    context.tell(await _enter(context, [(place, game or 0, given)]))


async def _enter(
    context: TournamentContext, entries: Sequence[tuple[Place, int, pb.PairingResult | None]]
) -> str:
    """Returns what was entered, in words, so that a score typed the wrong way round is noticed."""
    entered = [EnteredResult(pairing_id=p.pairing.id, game=g, result=r) for p, g, r in entries]
    await context.direct(EnterResults(results=entered))
    return "\n".join(
        f"{place.title(game)}: "
        f"{word_result(context.state, place.pairing, given) if given else 'no result yet'}."
        + " Their online game is called off."
        * _ends_online_game(place, given)
        for place, game, given in entries
    )


async def _enter_typed(context: TournamentContext, place: Place, score: str) -> str:
    if _is_games_won(context, place, score):
        return await _enter_games_won(context, place, score)
    given = _result(context, place, score)
    return await _enter(context, [(place, await _open_game(context, place), given)])


def _is_games_won(context: TournamentContext, place: Place, score: str) -> bool:
    most = max(read_score(context.state, score))
    return place.round.bracket_size > 0 and most <= place.pairing.game_count and most < 61


async def _enter_games_won(context: TournamentContext, place: Place, score: str) -> str:
    won = place.by_side(read_score(context.state, score))
    await context.direct(
        EnterResults(results=[EnteredResult(pairing_id=place.pairing.id, games_won=won)])
    )
    loser, winner = (
        name
        for _, name in sorted(
            zip(won, names_of(context.state, place.pairing.entrants), strict=True)
        )
    )
    return f"{place.title()}: {winner} beat {loser} {max(won)}-{min(won)} in games."


def _ends_online_game(before: Place, given: pb.PairingResult | None) -> bool:
    is_online = before.round.begun and not (before.pairing.over_the_board or before.pairing.decided)
    return bool(is_online and given and given.scores)


def _awaited(context: TournamentContext, places: list[Place]) -> list[Place]:
    """Online games are left alone: a score typed for one by mistake would end it."""
    playing = [place for place in places if not place.pairing.decided]
    with_cards = [place for place in playing if place.pairing.over_the_board]
    if playing and not with_cards:
        words = f"tournament result {playing[0].pairing.table} SCORE"
        raise Mistake(
            "Every table that is left is online, and its result comes by itself. "
            f"If one was played with real cards after all: {context.typed(words)}"
        )
    return with_cards


async def _ask_for_each(context: TournamentContext, places: list[Place]) -> None:
    """Each score is entered as it is typed, so that stopping loses none."""
    keyboard, count = context.keyboard, 0
    say("Type each score in the order of the names, as in 121-97. Enter alone skips a table.")
    for place in places:
        while True:
            say(
                f"{place.title()}: {' - '.join(names_of(context.state, place.pairing.entrants))}",
                "bold",
            )
            await keyboard.next_line()
            if not (typed := keyboard.take()):
                break
            try:
                say(await _enter_typed(context, place, typed))
            except (Mistake, ServerError) as slip:
                warn(str(slip))
            else:
                count += 1
                break
    context.tell(f"Entered {counted(count, 'result')}.")


async def _open_game(context: TournamentContext, place: Place, number: int | None = None) -> int:
    pairing = await context.client.tournaments.pairing(context.id, place.pairing.id)
    games = [game for game in pairing.games if number in (None, game.number)]
    if not games:
        raise Mistake(f"{place.title()} has {counted(pairing.game_count, 'game')}.")
    if not pairing.decided and (game := next((g for g in games if not g.result.kind), None)):
        return game.number
    stands = f": {word_result(context.state, pairing, games[0].result)}" if len(games) == 1 else ""
    words = f"tournament correct {pairing.table} SCORE --round {place.round.number}"
    raise Mistake(f"{place.title()} is settled{stands}. To change that: {context.typed(words)}")


def _result(
    context: TournamentContext, place: Place, score: str, resigned: str = "", out_of_time: str = ""
) -> pb.PairingResult:
    scores, entrants = place.by_side(read_score(context.state, score)), place.pairing.entrants
    if resigned and out_of_time:
        raise Mistake("Choose one of --resigned and --out-of-time.")
    if not (resigned or out_of_time):
        winner = entrants[scores[1] > scores[0]]
        return pb.PairingResult(kind=pb.RESULT_KIND_PLAYED, winner=winner, scores=scores)
    loser = find_entrant(context.state, resigned or out_of_time)
    if loser.number not in entrants:
        raise Mistake(f"{loser.name} is not at {place.title().lower()}.")
    kind = pb.RESULT_KIND_RESIGNED if resigned else pb.RESULT_KIND_OUT_OF_TIME
    return pb.PairingResult(kind=kind, winner=entrants[entrants[0] == loser.number], scores=scores)
