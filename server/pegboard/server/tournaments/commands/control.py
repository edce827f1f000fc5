"""A director's commands that start, stop and arrange the rounds, and that name other directors."""

from pegboard.server.common.errors import Refusal, bad_request
from pegboard.server.players.player import Player
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats import format_of, is_finished
from pegboard.server.tournaments.lookups import find_entrant, find_pairing, where, wrong_stage
from pegboard.server.tournaments.tournament import Tournament, write_person
from pegboard.v1 import tournament_service_pb2 as requests

Decision = pb.TournamentEntry | None


def start(tournament: Tournament) -> Decision:
    latest = tournament.latest
    if tournament.was_ended:
        return pb.TournamentEntry(finished=False, restores_round=bool(tournament.dropped_round))
    if is_finished(tournament):
        raise wrong_stage("The tournament has finished.")
    if not tournament.has_started:
        if len(tournament.active) < 2:
            raise wrong_stage(
                f"It takes two entrants to start, and it has {len(tournament.active)}."
            )
        return pb.TournamentEntry(started=True)
    if latest and not latest.begun:
        return pb.TournamentEntry(begun=True)
    raise wrong_stage(
        f"Round {len(tournament.rounds)} is under way. The next is paired when its results are in."
    )


def pair_again(tournament: Tournament, request: requests.PairAgain) -> Decision:
    latest = tournament.latest
    if not latest or tournament.was_ended:
        raise wrong_stage("There is no round to pair again.")
    if latest.has_scores:
        raise round_has_begun(latest.number)
    pairs, free = [(pair.first, pair.second) for pair in request.pairs], set(tournament.active)
    for entrant in [find_entrant(tournament, number) for pair in pairs for number in pair]:
        if entrant.number not in free:
            fault = "has withdrawn" if entrant.withdrawn else "is named twice"
            raise bad_request("pairs", f"{entrant.name} {fault}.")
        free.remove(entrant.number)
    format_of(tournament).check_fixed_pairs(pairs)
    kept = [] if request.replace_pairs else [p for p in latest.fixed_pairs if free.issuperset(p)]
    fixed = [pb.Pair(entrants=pair) for pair in (*kept, *pairs)]
    return pb.TournamentEntry(unpaired=pb.Unpaired(fixed=fixed))


def round_has_begun(number: int) -> Refusal:
    return wrong_stage(f"Games of round {number} have begun, so its pairings stand.")


def pause(tournament: Tournament, *, paused: bool) -> Decision:
    return None if paused == tournament.is_paused else pb.TournamentEntry(paused=paused)


def set_director(tournament: Tournament, player: Player, *, is_director: bool) -> Decision:
    if is_director == (player.id in tournament.directors):
        return None
    if player.is_house:
        raise bad_request("player_name", "A house bot cannot direct.")
    if not is_director and len(tournament.directors) == 1:
        raise bad_request("player_name", "That is the only director. Name another first.")
    change = pb.DirectorSet(player=write_person(player), is_director=is_director)
    return pb.TournamentEntry(director_set=change)


def set_venue(tournament: Tournament, act: requests.SetVenue) -> Decision:
    if act.HasField("entrant"):
        entrant = find_entrant(tournament, act.entrant)
        players, already = [entrant], entrant.over_the_board
    elif act.HasField("pairing_id"):
        pairing = find_pairing(tournament, act.pairing_id)
        if not pairing.open_games or pairing.round is not tournament.latest:
            raise wrong_stage(f"{where(pairing)} has no game left to play.")
        players = [tournament.entrants[number] for number in pairing.entrants]
        already = pairing.over_the_board
    else:
        raise bad_request("what", "Name an entrant or a pairing.")
    if act.over_the_board and any(each.player.is_bot for each in players):
        raise bad_request("over_the_board", "A bot cannot play over the board.")
    change = pb.VenueSet(
        entrant=act.entrant, pairing_id=act.pairing_id, over_the_board=act.over_the_board
    )
    return None if already == act.over_the_board else pb.TournamentEntry(venue_set=change)


def finish(tournament: Tournament) -> Decision:
    if is_finished(tournament):
        return None
    active = set(tournament.active)
    # The last result of a round pairs the next, so an evening that ends early has an unplayed one.
    is_unplayed = tournament.latest is not None and not any(
        game.reports
        or (game.result and (game.result.scores or active.issuperset(pairing.entrants)))
        for pairing in tournament.latest.pairings
        for game in pairing.games
        if pairing.table
    )
    return pb.TournamentEntry(finished=True, drops_round=is_unplayed)
