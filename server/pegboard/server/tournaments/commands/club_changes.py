"""A tournament follows its club: the members' names, who is merged with whom, and the directors."""

from collections.abc import Sequence
from itertools import chain

from pegboard.server.clubs.club import Club, People
from pegboard.server.players.names import name_key, suffixes
from pegboard.server.players.player import Player
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats import is_finished
from pegboard.server.tournaments.tournament import Tournament, write_person


def new_entrant(people: People, players: Sequence[Player], seed: int = 0) -> pb.NewEntrant:
    first, member = players[0], people.by_player.get(players[0].id)
    return pb.NewEntrant(
        player=write_person(first),
        name=_name(people, players),
        member_number=people.number_of(member) if member else "",
        seed=seed,
        partner=write_person(players[1]) if players[1:] else None,
        other_player_ids=_other_ids(people, players),
    )


def follow_club(tournament: Tournament, club: Club) -> pb.TournamentEntry | None:
    """A tournament that has finished keeps its names."""
    entry, taken = pb.TournamentEntry(), set[str]()
    for entrant in () if is_finished(tournament) else tournament.entrants.values():
        is_known = all(player.id in club.members for player in entrant.players)
        wanted = _name(club.people, entrant.players) if is_known else entrant.name
        name = next(n for n in (wanted + end for end in suffixes()) if name_key(n) not in taken)
        taken.add(name_key(name))
        others = _other_ids(club.people, entrant.players)
        if (name, tuple(others)) != (entrant.name, entrant.other_player_ids):
            entry.updates.add(entrant=entrant.number, name=name, other_player_ids=others)
    return entry if entry.updates else None


def _name(people: People, players: Sequence[Player]) -> str:
    members = [people.by_player.get(player.id) for player in players]
    return " & ".join(
        people.label(m) if m else p.name for m, p in zip(members, players, strict=True)
    )


def _other_ids(people: People, players: Sequence[Player]) -> list[str]:
    own = {player.id for player in players}
    groups = [people.groups[people.by_player[id_].id] for id_ in own if id_ in people.by_player]
    return sorted({member.id for member in chain(*groups)} - own)
