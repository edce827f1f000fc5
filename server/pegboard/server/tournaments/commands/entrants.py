"""Entering a tournament, withdrawing from it, and coming back."""

from collections.abc import Iterable

from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.common.language import tr
from pegboard.server.players.names import name_key, suffixes
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats import format_of, is_finished, most_entrants
from pegboard.server.tournaments.lookups import wrong_stage
from pegboard.server.tournaments.rounds import Entrant, Pairing
from pegboard.server.tournaments.scoring import How, Result
from pegboard.server.tournaments.settings import Entry, FormatName
from pegboard.server.tournaments.tournament import Tournament, write_result


def register(
    tournament: Tournament, new: pb.NewEntrant, *, has_code: bool
) -> pb.TournamentEntry | None:
    entrant = tournament.by_player.get(new.player.id)
    if entrant and not entrant.withdrawn:
        return None
    if entrant and entrant.barred:
        raise Refusal(Reason.NOT_ENTERED, tr("A director withdrew you. Ask one to let you back."))
    if not is_finished(tournament):
        format_of(tournament).check_entry(by_director=False)
        if not has_room_for_latecomer(tournament):
            raise wrong_stage(
                tr("Every round has been paired, so you would get no game. Ask the director.")
            )
    if entrant:
        return reinstate(tournament, entrant)
    if tournament.settings.entry is Entry.ROSTER:
        raise Refusal(Reason.NOT_ENTERED, tr("Entry is by roster. Ask the director to add you."))
    if tournament.settings.entry is Entry.CODE and not has_code:
        raise Refusal(Reason.NOT_ENTERED, tr("Entry is by code. Ask the director for it."))
    return enter(tournament, [new])


def has_room_for_latecomer(tournament: Tournament) -> bool:
    if not tournament.rounds:
        return not tournament.was_ended
    return not is_finished(tournament) and format_of(tournament).has_round_for_latecomer()


def enter(tournament: Tournament, wanted: Iterable[pb.NewEntrant]) -> pb.TournamentEntry | None:
    """Players who have entered already are skipped."""
    new = {each.player.id: each for each in wanted if each.player.id not in tournament.by_player}
    if not new:
        return None
    check_room(tournament, len(new), has_pairs=any(e.HasField("partner") for e in new.values()))
    taken = {name_key(entrant.name) for entrant in tournament.entrants.values()}
    entry = pb.TournamentEntry(entered=pb.Entered(entrants=new.values()))
    for each in entry.entered.entrants:
        if tournament.settings.for_bots and not each.player.is_bot:
            raise Refusal(
                Reason.NOT_ENTERED, tr("This is for bots, and {name} is a person.", name=each.name)
            )
        if tournament.settings.format is FormatName.ROTATION and each.player.is_bot:
            raise Refusal(Reason.NOT_ENTERED, tr("A bot cannot play over the board."))
        names = (each.name + end for end in suffixes())
        each.name = next(name for name in names if name_key(name) not in taken)
        taken.add(name_key(each.name))
    return entry


def reinstate(tournament: Tournament, entrant: Entrant) -> pb.TournamentEntry | None:
    if not entrant.withdrawn:
        return None
    check_room(tournament, 0)
    return pb.TournamentEntry(reinstated=entrant.number)


def withdraw(
    tournament: Tournament, entrant: Entrant, *, by_director: bool
) -> pb.TournamentEntry | None:
    if entrant.withdrawn and (entrant.barred or not by_director):
        return None
    if is_finished(tournament):
        raise wrong_stage(tr("The tournament has finished, and its results stand."))
    entry = pb.TournamentEntry(
        withdrawn=pb.Withdrawn(entrant=entrant.number, by_director=by_director, loses_byes=True)
    )
    # On paper the server cannot know which of their games have been played.
    for pairing in () if tournament.is_on_paper else tournament.current_pairings:
        if entrant.number not in pairing.entrants:
            continue
        side = pairing.entrants.index(entrant.number)
        if not by_director and any(side not in game.reports for game in pairing.reported_games):
            raise wrong_stage(
                tr(
                    "Your opponent has reported your game. Confirm that score or report "
                    "another, and then withdraw."
                )
            )
        entry.results.extend(_forfeits(tournament, pairing, leaving=entrant))
    return entry


def forfeit_the_rest(tournament: Tournament) -> pb.TournamentEntry | None:
    """The forfeits that a withdrawal put off until a reported game had been settled."""
    left = {number for number, entrant in tournament.entrants.items() if entrant.withdrawn}
    if not left or tournament.was_ended or tournament.is_on_paper:
        return None
    pairings = [each for each in tournament.current_pairings if not left.isdisjoint(each.entrants)]
    results = [result for each in pairings for result in _forfeits(tournament, each)]
    return pb.TournamentEntry(results=results) if results else None


def _forfeits(
    tournament: Tournament, pairing: Pairing, leaving: Entrant | None = None
) -> list[pb.GameResult]:
    if pairing.reported_games:
        return []
    players = [tournament.entrants[number] for number in pairing.entrants]
    staying = [side for side, p in enumerate(players) if not p.withdrawn and p is not leaving]
    forfeit = Result(How.FORFEIT, staying[0] if staying else None)
    return [write_result(pairing, g, forfeit) for g in pairing.games_to_forfeit(forfeit.winner)]


def check_room(tournament: Tournament, more: int, *, has_pairs: bool = False) -> None:
    if has_pairs and (tournament.settings.rated or not tournament.settings.over_the_board):
        raise Refusal(
            Reason.NOT_ENTERED, tr("Doubles are played with real cards, and are not rated.")
        )
    ran_out_of_players = len(tournament.active) < 2 and not tournament.was_ended
    if is_finished(tournament) and not ran_out_of_players:
        raise wrong_stage(tr("The tournament has finished."))
    format_of(tournament).check_entry(by_director=True)
    if len(tournament.entrants) + more > (most := most_entrants(tournament.settings)):
        raise Refusal(
            Reason.NOT_ENTERED,
            tr("With these settings, a tournament has room for {most}.", most=most),
        )
