"""Coming and going. Each function decides on an entry for the log, or None if nothing changes."""

from collections.abc import Iterable

from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.players.names import name_key, suffixes
from pegboard.server.players.player import Player
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats import format_of, is_finished, most_entrants
from pegboard.server.tournaments.lookups import wrong_stage
from pegboard.server.tournaments.rounds import Entrant
from pegboard.server.tournaments.scoring import How, Result
from pegboard.server.tournaments.settings import Entry
from pegboard.server.tournaments.tournament import Tournament, write_person, write_result


def register(
    tournament: Tournament, player: Player, *, has_code: bool
) -> pb.TournamentEntry | None:
    entrant = tournament.by_player.get(player.id)
    if entrant and not entrant.withdrawn:
        return None
    if entrant and entrant.barred:
        raise Refusal(Reason.NOT_ENTERED, "A director withdrew you. Ask one to let you back.")
    if not is_finished(tournament):
        format_of(tournament).check_entry(by_director=False)
    if entrant:
        return reinstate(tournament, entrant)
    if tournament.settings.entry is Entry.ROSTER:
        raise Refusal(Reason.NOT_ENTERED, "Entry is by roster. Ask the director to add you.")
    if tournament.settings.entry is Entry.CODE and not has_code:
        raise Refusal(Reason.NOT_ENTERED, "Entry is by code. Ask the director for it.")
    return enter(tournament, [pb.NewEntrant(player=write_person(player), name=player.name)])


def enter(tournament: Tournament, wanted: Iterable[pb.NewEntrant]) -> pb.TournamentEntry | None:
    """Those who are in already are passed over."""
    new = {each.player.id: each for each in wanted if each.player.id not in tournament.by_player}
    if not new:
        return None
    check_room(tournament, len(new))
    taken = {name_key(entrant.name) for entrant in tournament.entrants.values()}
    entry = pb.TournamentEntry(entered=pb.Entered(entrants=new.values()))
    for each in entry.entered.entrants:
        if tournament.settings.for_bots and not each.player.is_bot:
            raise Refusal(Reason.NOT_ENTERED, f"This is for bots, and {each.name} is a person.")
        names = (each.name + suffix for suffix in suffixes(each.member_number))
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
        raise wrong_stage("The tournament has finished, and its results stand.")
    entry = pb.TournamentEntry(
        withdrawn=pb.Withdrawn(entrant=entrant.number, by_director=by_director)
    )
    for pairing in tournament.latest.pairings if tournament.latest else ():
        if entrant.number in pairing.entrants:
            forfeit = Result(How.FORFEIT, 1 - pairing.entrants.index(entrant.number))
            games = pairing.games_to_forfeit(forfeit.winner)
            entry.results.extend([write_result(pairing, game, forfeit) for game in games])
    return entry


def check_room(tournament: Tournament, more: int) -> None:
    ran_out_of_players = len(tournament.active) < 2 and not tournament.was_ended
    if is_finished(tournament) and not ran_out_of_players:
        raise wrong_stage("The tournament has finished.")
    format_of(tournament).check_entry(by_director=True)
    if len(tournament.entrants) + more > (most := most_entrants(tournament.settings)):
        raise Refusal(
            Reason.NOT_ENTERED, f"With these settings, a tournament has room for {most:,}."
        )
