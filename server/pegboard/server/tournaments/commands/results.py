"""Results, which come from a game's online match, from its players, or from a director."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from pegboard.engine import Ending
from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.common.language import tr
from pegboard.server.matches.state.summary import Summary
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.lookups import find_game, find_pairing, where, wrong_stage
from pegboard.server.tournaments.rounds import Entrant, Game, Pairing
from pegboard.server.tournaments.scoring import How, Result
from pegboard.server.tournaments.tournament import Tournament, write_result
from pegboard.v1 import tournament_pb2, tournament_service_pb2

_HOW_IT_ENDED = {
    Ending.PEGGED_OUT: How.PLAYED,
    Ending.RESIGNED: How.RESIGNED,
    Ending.OUT_OF_TIME: How.OUT_OF_TIME,
}
_KINDS = {tournament_pb2.ResultKind.Value(f"RESULT_KIND_{how.name}"): how for how in How}


def from_matches(tournament: Tournament, ended: Iterable[Summary]) -> pb.TournamentEntry | None:
    """A match counts once, and only if it is still the one that its game is waiting for."""
    entry = pb.TournamentEntry()
    for summary in {summary.id: summary for summary in ended}.values():
        fixture = summary.invitation.fixture
        pairing = tournament.pairings.get(fixture.pairing_id)
        if not pairing or fixture.game > len(pairing.games):
            continue  # a failover lost the pairing
        game = pairing.games[fixture.game - 1]
        if game.result or summary.id != tournament.match_id(pairing, game):
            continue
        if summary.result and summary.result.ending is Ending.CALLED_OFF:  # by the operator
            entry.results.append(write_result(pairing, game, None))
            continue
        result = _result_of(summary, tournament.entrants[pairing.entrants[0]])
        entry.results.append(write_result(pairing, game, result, from_match=True))
        if not result.scores and not tournament.settings.for_bots:
            # Nobody should sit through the same wait for each of the pairing's other games.
            rest = pairing.games_to_forfeit(result.winner)
            entry.results.extend([write_result(pairing, g, result) for g in rest if g is not game])
    return entry if entry.results else None


def report(
    tournament: Tournament, entrant: Entrant, request: tournament_service_pb2.ReportScoreRequest
) -> pb.TournamentEntry | None:
    pairing = find_pairing(tournament, request.pairing_id)
    if entrant.number not in pairing.entrants:
        raise Refusal(Reason.NOT_YOUR_SEAT, tr("{place} is not your game.", place=where(pairing)))
    game, side = find_game(pairing, request.game), pairing.entrants.index(entrant.number)
    result = _played(tournament, where(pairing, game), request.scores)
    is_confirmed = game.reports.get(1 - side) == result.scores
    if result == game.result or (result.scores == game.reports.get(side) and not is_confirmed):
        return None
    if tournament.was_ended:
        raise wrong_stage(tr("The tournament has finished. A director can still enter a score."))
    if game not in pairing.open_games:
        raise wrong_stage(
            tr("{place} is settled. A director can correct it.", place=where(pairing, game))
        )
    if not pairing.over_the_board:
        raise wrong_stage(
            tr("{place} is played online, so the server scores it.", place=where(pairing, game))
        )
    if not pairing.round.begun:
        raise wrong_stage(
            tr(
                "Round {number} has not begun. Ask the director to start it.",
                number=pairing.round.number,
            )
        )
    report = pb.Reported(pairing_id=pairing.id, game=game.number, side=side, scores=result.scores)
    results = [write_result(pairing, game, result)] if is_confirmed else []
    return pb.TournamentEntry(reported=report, results=results)


def enter_results(
    tournament: Tournament, entered: Iterable[tournament_service_pb2.EnteredResult]
) -> pb.TournamentEntry | None:
    given: dict[tuple[int, int], Result | None] = {}
    entry = pb.TournamentEntry()
    for each in entered:
        pairing = find_pairing(tournament, each.pairing_id)
        for game, result in _games_and_results(tournament, pairing, each):
            if (pairing.id, game.number) in given:
                raise _bad_score(
                    tournament, tr("{place} is given twice.", place=where(pairing, game))
                )
            given[pairing.id, game.number] = result
            if result != game.result or game.reports:
                entry.results.append(write_result(pairing, game, result))
    return entry if entry.results else None


def _games_and_results(
    tournament: Tournament, pairing: Pairing, entered: tournament_service_pb2.EnteredResult
) -> Iterator[tuple[Game, Result | None]]:
    if entered.games_won:
        yield from _games_won(tournament, pairing, entered.games_won)
        return
    if not entered.HasField("result"):
        _check_can_be_replayed(tournament, pairing)
        yield find_game(pairing, entered.game), None
        return
    how = _KINDS.get(entered.result.kind or tournament_pb2.RESULT_KIND_PLAYED)
    if not entered.game and len(pairing.games) > 1 and how in (How.FORFEIT, How.NO_SHOW):
        find_game(pairing, 1)
        if pairing.is_decided:
            raise wrong_stage(
                tr("{place} has no game left. To correct one, say which.", place=where(pairing))
            )
        result = _read(tournament, pairing, where(pairing), how, entered.result)
        yield from ((game, result) for game in pairing.games_to_forfeit(result.winner))
        return
    game = find_game(pairing, entered.game)
    if not game.result and pairing.is_decided and pairing.round.is_bracket:
        raise wrong_stage(
            tr(
                "{place} was decided without game {number}.",
                place=where(pairing),
                number=game.number,
            )
        )
    yield game, _read(tournament, pairing, where(pairing, game), how, entered.result)


def _games_won(
    tournament: Tournament, pairing: Pairing, won: Sequence[int]
) -> Iterator[tuple[Game, Result | None]]:
    """Games that have their scores keep them, as far as they agree with the total."""
    find_game(pairing, 1)
    place, needed = where(pairing), len(pairing.games) // 2 + 1
    if not pairing.round.is_bracket:
        raise _bad_score(tournament, tr("{place} needs each game's score or spread.", place=place))
    if len(won) != 2 or max(won) != needed or not 0 <= min(won) < needed:
        sentence = tr(
            "{place} is the best of {count}, so its winner has {needed} games.",
            place=place,
            count=len(pairing.games),
            needed=needed,
        )
        raise _bad_score(tournament, sentence)
    left, free = list(won), []
    for game in pairing.games:
        winner = game.result.winner if game.result and game.result.scores else None
        if winner is not None and left[winner]:
            left[winner] -= 1
        else:
            free.append(game)
    sides = [side for side in sorted((0, 1), key=won.__getitem__) for _ in range(left[side])]
    for game, side in zip_longest(free, sides):
        yield game, None if side is None else Result(How.UNSCORED, side)


def _check_can_be_replayed(tournament: Tournament, pairing: Pairing) -> None:
    if pairing.round is not tournament.latest and not tournament.is_on_paper:
        raise wrong_stage(
            tr("{place} is of an earlier round, so it must have a result.", place=where(pairing))
        )
    for number in pairing.entrants:
        if (entrant := tournament.entrants[number]).withdrawn:
            raise wrong_stage(tr("{name} has withdrawn. Add them again first.", name=entrant.name))


def _read(
    tournament: Tournament,
    pairing: Pairing,
    place: str,
    how: How | None,
    given: tournament_pb2.PairingResult,
) -> Result:
    if how is None or how in (How.BYE, How.UNSCORED):
        raise _bad_score(
            tournament, tr("{place}: a game cannot have that kind of result.", place=place)
        )
    if given.winner and given.winner not in pairing.entrants:
        raise _bad_score(
            tournament,
            tr(
                "{place}: entrant {winner} is not one of its players.",
                place=place,
                winner=given.winner,
            ),
        )
    winner = pairing.entrants.index(given.winner) if given.winner else None
    if how in (How.NO_SHOW, How.FORFEIT):
        if given.scores:
            raise _bad_score(
                tournament, tr("{place}: a game that was not played has no scores.", place=place)
            )
        return Result(how, winner)
    if how is How.PLAYED:
        result = _played(tournament, place, given.scores)
        if winner not in (None, result.winner):
            raise _bad_score(
                tournament, tr("{place}: those scores give it to the other player.", place=place)
            )
        return result
    target = tournament.settings.target
    if winner is None or len(given.scores) != 2 or not all(0 <= s < target for s in given.scores):
        sentence = tr(
            "{place}: give the winner, and both scores as they stood, below {target}.",
            place=place,
            target=target,
        )
        raise _bad_score(tournament, sentence)
    return Result(how, winner, tuple(given.scores))


def _played(tournament: Tournament, place: str, scores: Sequence[int]) -> Result:
    target = tournament.settings.target
    if len(scores) != 2 or max(scores) != target or not 0 <= min(scores) < target:
        score = "-".join(map(str, scores[:3])) or "?"
        raise _bad_score(
            tournament,
            tr(
                "{place}: {score} is not how a game ends. The winner has exactly {target}, "
                "and the loser less.",
                place=place,
                score=score,
                target=target,
            ),
        )
    return Result(How.PLAYED, int(scores[1] == target), tuple(scores))


def _result_of(summary: Summary, first_side: Entrant) -> Result:
    seat = summary.seat_of(first_side.player)
    assert seat is not None
    sides = seat, seat.other
    if summary.results:
        (game,) = summary.results
        scores = tuple([game.scores[each] for each in sides])
        return Result(_HOW_IT_ENDED[game.ending], sides.index(game.winner), scores)
    if summary.declined_by is not None:
        return Result(How.FORFEIT, sides.index(summary.declined_by.other))
    came = [side for side, each in enumerate(sides) if summary.randomness[each] is not None]
    return Result(How.NO_SHOW, came[0] if len(came) == 1 else None)


def _bad_score(tournament: Tournament, sentence: str) -> Refusal:
    return Refusal(Reason.BAD_SCORE, sentence, target=tournament.settings.target)
