"""How a tournament stands, and what to do next."""

from typing import NamedTuple

from pegboard.cli.tournament.showing import counted, is_on_paper, names_of, round_title
from pegboard.v1 import tournament_pb2 as pb

_MOST_TABLES_LISTED = 12


class Advice(NamedTuple):
    sentence: str
    commands: tuple[str, ...] = ()
    """Each without "pegboard", and without the options that name the server or the tournament."""


def advice_for(state: pb.TournamentState) -> Advice:
    tournament = state.tournament
    if state.card_problems:
        return Advice("The cards do not agree. To see why:", ("tournament cross-check",))
    if tournament.stage == pb.TOURNAMENT_STAGE_FINISHED:
        return Advice(f"{outcome(state)} To see or save the standings:", _AFTERWARDS)
    if tournament.stage == pb.TOURNAMENT_STAGE_REGISTRATION:
        return _before_the_start(state)
    if tournament.paused:
        return _for_directors(state, "It is paused.", "To start the clocks again:", "resume")
    if not state.rounds:
        return Advice("Round 1 is being paired. To see it:", ("tournament pairings",))
    if is_on_paper(state):
        waiting = f"{len(state.cards)} of {counted(tournament.entrant_count, 'card')} are in."
        if state.cards:
            return _for_directors(state, waiting, "To enter the rest:", "cards")
        how = "Print the schedule and the scorecards, and enter the cards at the end:"
        return _for_directors(state, "Every round is paired.", how, "export scorecards", "cards")
    latest = state.rounds[-1]
    if not latest.begun:
        return _for_directors(state, f"Round {latest.number} has not begun.", "Next:", "start")
    playing = [pairing for pairing in latest.pairings if not pairing.decided]
    if not playing:
        return Advice("The next round is being paired. To see it:", ("tournament pairings",))
    tables = "table" + "s" * (len(playing) > 1) + " " + ", ".join(str(p.table) for p in playing)
    if len(playing) > _MOST_TABLES_LISTED:
        tables = counted(len(playing), "table")
    waiting = f"{round_title(state, latest)} is waiting for {tables}."
    if with_cards := [pairing.table for pairing in playing if pairing.over_the_board]:
        how = "Enter one table's score, or all of them:"
        return _for_directors(state, waiting, how, f"result {with_cards[0]} SCORE", "results")
    return Advice(
        f"{waiting} Online results come by themselves:", ("tournament standings --follow",)
    )


def outcome(state: pb.TournamentState) -> str:
    winners = names_of(state, state.winners)
    if len(winners) > 1:
        return f"It has finished, and {' and '.join(winners)} share first place."
    return f"It has finished, and {winners[0]} wins." if winners else "It has finished."


_AFTERWARDS = ("tournament standings", "tournament export workbook")


def _before_the_start(state: pb.TournamentState) -> Advice:
    count = state.tournament.entrant_count
    entered = f"It has {counted(count, 'entrant')}."
    if count < 2:
        how = "Next, enter the players from a roster, one by one, or from the club:"
        return _for_directors(state, entered, how, "import ROSTER.csv", 'add "NAME"', "here")
    if state.tournament.settings.over_the_board or state.tournament.settings.for_bots:
        return _for_directors(state, entered, "When everybody is in:", "start")
    how = "Games are online, so print the codes of those you entered. Start when all are here:"
    return _for_directors(state, entered, how, "export codes", "start")


def _for_directors(state: pb.TournamentState, fact: str, how: str, *commands: str) -> Advice:
    if not state.you_direct:
        return Advice(fact)
    return Advice(f"{fact} {how}", tuple(f"tournament {words}" for words in commands))
