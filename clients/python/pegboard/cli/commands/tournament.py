"""`pegboard tournament`"""

import typer

from pegboard.cli.shared_options import Work, with_shared_options
from pegboard.cli.tournament.commands import (
    entrants,
    following,
    paper,
    results,
    rounds,
    setting_up,
    taking_part,
)
from pegboard.cli.tournament.commands.export import export
from pegboard.cli.tournament.commands.rehearse import rehearse
from pegboard.cli.tournament.commands.roster import import_
from pegboard.cli.tournament.commands.season import season
from pegboard.cli.tournament.shared_options import run_in_tournament

_COMMANDS: dict[str, list[Work]] = {
    "Set up": [
        *(setting_up.create, import_, entrants.here, entrants.add, entrants.codes),
        *(
            setting_up.settings,
            setting_up.consolation,
            entrants.director,
            setting_up.list_,
            setting_up.use,
        ),
    ],
    "Run it": [
        *(rounds.start, results.result, results.results, results.correct, results.forfeit),
        *(entrants.withdraw, entrants.bring_back, entrants.new_code, rounds.pair_again),
        *(rounds.over_the_board, rounds.announce, rounds.pause, rounds.resume, rounds.finish),
    ],
    "On paper": [
        *(paper.anchor, paper.schedule, paper.reseat, paper.cards, paper.card),
        *(paper.import_cards, paper.cross_check),
    ],
    "Follow it": [
        *(setting_up.show, following.pairings, following.standings, following.scorecard),
        *(following.bracket, following.places, season, following.log, export),
    ],
    "Play in it": [taking_part.register, taking_part.report, taking_part.confirm],
}
_MAY_ASK = {
    *(results.result, results.results, results.correct, results.forfeit, entrants.withdraw),
    *(rounds.pair_again, rounds.over_the_board, rounds.finish, paper.reseat),
}
_NEED_NO_TOURNAMENT = setting_up.create, setting_up.list_, setting_up.use
# A spread such as -24 is not an option.
_TAKE_SPREADS = {results.result, results.results, results.correct, paper.card, taking_part.report}

tournament = typer.Typer(
    help="Run a tournament, or follow one. Start with `pegboard tournament create`.",
    no_args_is_help=True,
)
for heading, commands in _COMMANDS.items():
    for work in commands:
        without = ["tournament"] * (work in _NEED_NO_TOURNAMENT) + ["yes"] * (work not in _MAY_ASK)
        register = tournament.command(
            work.__name__.rstrip("_").replace("_", "-"),
            rich_help_panel=heading,
            context_settings={"ignore_unknown_options": work in _TAKE_SPREADS},
        )
        register(with_shared_options(work, run_in_tournament, without=without))
tournament.command(rich_help_panel="Set up")(rehearse)
