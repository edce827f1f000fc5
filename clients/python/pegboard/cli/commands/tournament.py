"""`pegboard tournament`"""

from collections.abc import Awaitable, Callable

import typer

from pegboard.cli.tournament import events, looking, people, reporting, rounds, scoring
from pegboard.cli.tournament.exporting import export
from pegboard.cli.tournament.frame import in_the_hall
from pegboard.cli.tournament.rehearsal import rehearse

_COMMANDS: dict[str, list[Callable[..., Awaitable[None]]]] = {
    "Set up": [
        *(events.create, people.import_, people.add, people.codes, events.settings),
        *(people.director, events.list_, events.use),
    ],
    "Run it": [
        *(rounds.start, scoring.result, scoring.results, scoring.correct, scoring.forfeit),
        *(people.withdraw, people.bring_back, people.new_code, rounds.pair_again),
        *(rounds.over_the_board, rounds.pause, rounds.resume, rounds.finish),
    ],
    "Follow it": [
        *(events.show, looking.pairings, looking.standings, looking.scorecard),
        *(looking.bracket, looking.season, looking.log, export),
    ],
    "Play in it": [events.register, reporting.report, reporting.confirm],
}

tournament = typer.Typer(
    help="Run a tournament, or follow one. Start with `pegboard tournament create`.",
    no_args_is_help=True,
)
for heading, commands in _COMMANDS.items():
    for work in commands:
        takes_tournament = work not in (events.create, events.list_, events.use)
        register = tournament.command(
            work.__name__.rstrip("_").replace("_", "-"), rich_help_panel=heading
        )
        register(in_the_hall(work, takes_tournament=takes_tournament))
tournament.command(rich_help_panel="Set up")(rehearse)
