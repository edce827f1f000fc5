"""The formats of tournaments. They are pure, and nothing outside this folder tells them apart.

To add one, subclass `Format` in a file of its own and list it below. Then name it in
`settings.FormatName` and in tournament.proto.
"""

from pegboard.server.tournaments.formats.double_elimination import DoubleElimination
from pegboard.server.tournaments.formats.format import Format, Plan
from pegboard.server.tournaments.formats.knockout import Knockout
from pegboard.server.tournaments.formats.playoff import WithPlayoff
from pegboard.server.tournaments.formats.qualifying import Qualifying
from pegboard.server.tournaments.formats.rotation import Rotation
from pegboard.server.tournaments.formats.round_robin import RoundRobin
from pegboard.server.tournaments.formats.swiss import Swiss
from pegboard.server.tournaments.settings import FormatName, PlayoffFormat, Settings
from pegboard.server.tournaments.tournament import Tournament

MOST_GAMES_AT_ONCE = 10_000

FORMATS: dict[FormatName, type[Format]] = {
    FormatName.QUALIFYING: Qualifying,
    FormatName.SWISS: Swiss,
    FormatName.ROUND_ROBIN: RoundRobin,
    FormatName.KNOCKOUT: Knockout,
    FormatName.ROTATION: Rotation,
    FormatName.DOUBLE_ELIMINATION: DoubleElimination,
}


def format_of(tournament: Tournament) -> Format:
    settings = tournament.settings
    main = FORMATS[settings.format](tournament)
    if not settings.playoff:
        return main
    is_double = settings.playoff_format is PlayoffFormat.DOUBLE_ELIMINATION
    return WithPlayoff(main, (DoubleElimination if is_double else Knockout)(tournament))


def is_finished(tournament: Tournament) -> bool:
    if tournament.was_ended:
        return True
    rules = format_of(tournament)
    return tournament.has_started and rules.has_its_results() and rules.is_decided()


def next_round(tournament: Tournament) -> Plan | None:
    """None unless it is time to pair one."""
    rules = format_of(tournament)
    is_time = tournament.is_running and rules.can_pair() and not rules.is_decided()
    return rules.next_round() if is_time else None


def most_entrants(settings: Settings) -> int:
    stages: list[type[Format]] = [
        FORMATS[settings.format],
        *([Knockout] if settings.playoff else []),
    ]
    games = max(stage.most_games_in_a_pairing(settings) for stage in stages)
    return min(stages[0].most_entrants, 2 * (MOST_GAMES_AT_ONCE // games))
