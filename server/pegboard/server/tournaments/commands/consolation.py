"""A consolation: a shorter event, with its own playoff, for those who missed the main one's."""

from dataclasses import replace

from pegboard.server.common.language import tr
from pegboard.server.tournaments.log_pb2 import NewEntrant
from pegboard.server.tournaments.lookups import wrong_stage
from pegboard.server.tournaments.settings import Entry, Settings
from pegboard.server.tournaments.tournament import Tournament, write_person


def settings_and_entrants(main: Tournament) -> tuple[Settings, list[NewEntrant]]:
    if not (main.settings.playoff and (qualified := main.seeds)):
        raise wrong_stage(tr("A consolation is made once the playoff has been drawn."))
    name = main.settings.name[:60]
    settings = replace(
        main.settings,
        name=tr("{name}: consolation", name=name),
        season="",
        rounds=max(main.settings.rounds // 2, 1),
        playoff_size=0,
        entry=Entry.ROSTER,
        start_time="",
    )
    return settings, [
        NewEntrant(
            player=write_person(each.player),
            name=each.name,
            member_number=each.member_number,
            partner=each.partner and write_person(each.partner),
            other_player_ids=each.other_player_ids,
        )
        for each in main.entrants.values()
        if not each.withdrawn and each.number not in qualified
    ]
