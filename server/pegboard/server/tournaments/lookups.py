"""Finding what a request names, checking who may direct, and naming a game in a sentence."""

from collections.abc import Sequence

from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.common.language import tr
from pegboard.server.players.player import Player
from pegboard.server.tournaments.rounds import Entrant, Game, Pairing
from pegboard.server.tournaments.tournament import Tournament


def may_direct(tournament: Tournament, caller: Player | None) -> bool:
    if caller is None or caller.only_in:
        return False
    return caller.is_operator or caller.id in tournament.directors


def check_director(tournament: Tournament, caller: Player | None) -> None:
    if not may_direct(tournament, caller):
        raise Refusal(Reason.NOT_DIRECTOR, tr("Only this tournament's directors can do that."))


def own_entry(tournament: Tournament, caller: Player | None) -> Entrant | None:
    if caller is None or caller.only_in not in ("", tournament.id):
        return None
    return tournament.by_player.get(caller.id)


def as_entrant(tournament: Tournament, caller: Player) -> Entrant:
    if entrant := own_entry(tournament, caller):
        return entrant
    raise Refusal(Reason.NOT_ENTERED, tr("You have not entered this tournament."))


def find_entrant(tournament: Tournament, number: int) -> Entrant:
    if number not in tournament.entrants:
        raise Refusal(
            Reason.NOT_IN_TOURNAMENT, tr("There is no entrant number {number}.", number=number)
        )
    return tournament.entrants[number]


def find_pairing(tournament: Tournament, pairing_id: int) -> Pairing:
    pairing = tournament.pairings.get(pairing_id)
    if pairing is None:
        raise Refusal(
            Reason.NOT_IN_TOURNAMENT,
            tr("There is no pairing with the id {pairing_id}.", pairing_id=pairing_id),
        )
    if not tournament.stands(pairing):
        raise Refusal(
            Reason.NOT_IN_TOURNAMENT,
            tr(
                "Round {number} has been paired again. Look at its new pairings.",
                number=pairing.round.number,
            ),
        )
    return pairing


def find_game(pairing: Pairing, number: int) -> Game:
    if len(pairing.entrants) == 1:
        raise Refusal(Reason.NOT_IN_TOURNAMENT, tr("That pairing has one entrant, and so no game."))
    if number == 0 and len(pairing.games) == 1:
        return pairing.games[0]
    if not 1 <= number <= len(pairing.games):
        raise Refusal(
            Reason.NOT_IN_TOURNAMENT,
            tr(
                "{place} has games 1 to {count}. Say which one.",
                place=where(pairing),
                count=len(pairing.games),
            ),
        )
    return pairing.games[number - 1]


def where(pairing: Pairing, game: Game | None = None) -> str:
    place = tr("Round {round}, table {table}", round=pairing.round.number, table=pairing.table)
    if game and len(pairing.games) > 1:
        return tr("{place}, game {game}", place=place, game=game.number)
    return place


def reported_scores(tournament: Tournament, pairing: Pairing, scores: Sequence[int]) -> str:
    sides = zip(pairing.entrants, scores, strict=True)
    return ", ".join(f"{tournament.entrants[number].name} {score}" for number, score in sides)


def wrong_stage(sentence: str) -> Refusal:
    return Refusal(Reason.WRONG_STAGE, sentence)
