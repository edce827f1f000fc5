"""A director's commands that start, stop and arrange the rounds, and that name other directors."""

from pegboard.server.common.errors import Refusal, bad_request
from pegboard.server.common.language import tr
from pegboard.server.players.player import Player
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats import format_of, is_finished
from pegboard.server.tournaments.lookups import find_entrant, find_pairing, where, wrong_stage
from pegboard.server.tournaments.settings import FormatName
from pegboard.server.tournaments.tournament import Tournament, write_person
from pegboard.v1 import tournament_service_pb2 as requests

Decision = pb.TournamentEntry | None


def start(tournament: Tournament) -> Decision:
    latest = tournament.latest
    if tournament.was_ended:
        return pb.TournamentEntry(finished=False, restores_round=bool(tournament.dropped_round))
    if is_finished(tournament):
        raise wrong_stage(tr("The tournament has finished."))
    if not tournament.has_started:
        if len(tournament.active) < 2:
            raise wrong_stage(
                tr(
                    "It takes two entrants to start, and it has {count}.",
                    count=len(tournament.active),
                )
            )
        return pb.TournamentEntry(started=True)
    if latest and not latest.begun:
        return pb.TournamentEntry(begun=True)
    if tournament.is_on_paper:
        raise wrong_stage(tr("It has started, and every round is paired."))
    raise wrong_stage(
        tr(
            "Round {count} is under way. The next is paired when its results are in.",
            count=len(tournament.rounds),
        )
    )


def pair_again(tournament: Tournament, request: requests.PairAgain) -> Decision:
    latest = tournament.latest
    if not latest or tournament.was_ended:
        raise wrong_stage(tr("There is no round to pair again."))
    first = (
        (request.from_round or 1) if tournament.is_on_paper else request.from_round or latest.number
    )
    if not (0 < first <= latest.number if tournament.is_on_paper else first == latest.number):
        raise bad_request(
            "from_round", tr("The rounds cannot be paired again from round {first}.", first=first)
        )
    for each in (each for each in tournament.rounds[first - 1 :] if each.has_scores):
        raise round_has_begun(each.number)
    if tournament.is_on_paper and not all(
        tournament.entrants[n].withdrawn for n in tournament.cards
    ):
        raise wrong_stage(tr("Cards have been entered, so the rounds stand."))
    latest = tournament.rounds[first - 1]
    pairs, free = [(pair.first, pair.second) for pair in request.pairs], set(tournament.active)
    for entrant in [find_entrant(tournament, number) for pair in pairs for number in pair]:
        if entrant.number not in free:
            fault = "has withdrawn" if entrant.withdrawn else "is named twice"
            raise bad_request("pairs", f"{entrant.name} {fault}.")
        free.remove(entrant.number)
    format_of(tournament).check_fixed_pairs(pairs)
    kept = [] if request.replace_pairs else [p for p in latest.fixed_pairs if free.issuperset(p)]
    fixed = [pb.Pair(entrants=pair) for pair in (*kept, *pairs)]
    return pb.TournamentEntry(
        unpaired=pb.Unpaired(fixed=fixed, earlier_rounds=len(tournament.rounds) - first)
    )


def round_has_begun(number: int) -> Refusal:
    return wrong_stage(
        tr("Games of round {number} have begun, so its pairings stand.", number=number)
    )


def pause(tournament: Tournament, *, paused: bool) -> Decision:
    return None if paused == tournament.is_paused else pb.TournamentEntry(paused=paused)


def set_director(tournament: Tournament, player: Player, *, is_director: bool) -> Decision:
    if is_director == (player.id in tournament.directors):
        return None
    if player.is_house:
        raise bad_request("player_name", tr("A house bot cannot direct."))
    if not is_director and len(tournament.directors) == 1:
        raise bad_request("player_name", tr("That is the only director. Name another first."))
    change = pb.DirectorSet(player=write_person(player), is_director=is_director)
    return pb.TournamentEntry(director_set=change)


def set_anchor(tournament: Tournament, act: requests.SetAnchor) -> Decision:
    if tournament.settings.format is not FormatName.ROTATION:
        raise wrong_stage(tr("Only a rotation has anchors."))
    if find_entrant(tournament, act.entrant).is_anchor == act.is_anchor:
        return None
    return pb.TournamentEntry(anchor_set=pb.AnchorSet(entrant=act.entrant, is_anchor=act.is_anchor))


def set_venue(tournament: Tournament, act: requests.SetVenue) -> Decision:
    if act.HasField("entrant"):
        entrant = find_entrant(tournament, act.entrant)
        players, already = [entrant], entrant.over_the_board
    elif act.HasField("pairing_id"):
        pairing = find_pairing(tournament, act.pairing_id)
        if not pairing.open_games or pairing.round is not tournament.latest:
            raise wrong_stage(tr("{place} has no game left to play.", place=where(pairing)))
        players = [tournament.entrants[number] for number in pairing.entrants]
        already = pairing.over_the_board
    else:
        raise bad_request("what", tr("Name an entrant or a pairing."))
    if not act.over_the_board and (tournament.is_on_paper or any(each.partner for each in players)):
        raise bad_request(
            "over_the_board", tr("A rotation and doubles are played with real cards.")
        )
    if act.over_the_board and any(each.player.is_bot for each in players):
        raise bad_request("over_the_board", tr("A bot cannot play over the board."))
    change = pb.VenueSet(
        entrant=act.entrant, pairing_id=act.pairing_id, over_the_board=act.over_the_board
    )
    return None if already == act.over_the_board else pb.TournamentEntry(venue_set=change)


def finish(tournament: Tournament) -> Decision:
    if is_finished(tournament):
        return None
    active = set(tournament.active)
    # The last result of a round pairs the next, so an evening that ends early has an unplayed one.
    is_unplayed = (
        tournament.latest is not None
        and not tournament.is_on_paper
        and not any(
            game.reports
            or (game.result and (game.result.was_played or active.issuperset(pairing.entrants)))
            for pairing in tournament.latest.pairings
            for game in pairing.games
            if pairing.table
        )
    )
    return pb.TournamentEntry(finished=True, drops_round=is_unplayed)
