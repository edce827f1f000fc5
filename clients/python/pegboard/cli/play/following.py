"""Between a tournament's games: saying how things stand, until the player is called."""

import asyncio
from contextlib import aclosing

from pegboard.cli.errors import Mistake
from pegboard.cli.output import console, say
from pegboard.cli.play.asking import Left
from pegboard.cli.play.keyboard import LAST_LOOK_SECONDS, Keyboard
from pegboard.cli.play.seating import is_out
from pegboard.cli.racing import first_to_end
from pegboard.cli.words import means, word
from pegboard.client import Client, MatchUpdate, ServerError
from pegboard.v1 import tournament_pb2 as pb


async def next_game(client: Client, keyboard: Keyboard, tournament_id: str) -> MatchUpdate | None:
    """None if there will be no more. Raises `Left`."""
    return await first_to_end(
        _call(client, tournament_id), _tell(client, tournament_id), _listen(keyboard)
    )


def word_place(state: pb.TournamentState) -> str:
    """Empty until the player has a result."""
    for line in state.standings:
        if line.entrant == state.your_entrant and (tally := line.tally).wins + tally.losses:
            return word(
                "tournament.place",
                place=line.place,
                of=len(state.standings),
                points=tally.game_points,
                wins=tally.wins,
                spread=f"{tally.spread:+}",
            )
    return ""


def word_end(state: pb.TournamentState) -> str:
    winners = ", ".join(state.entrants[number - 1].name for number in state.winners)
    name = state.tournament.settings.name
    return word("tournament.won" if winners else "tournament.over", name=name, winners=winners)


async def _call(client: Client, tournament_id: str) -> MatchUpdate | None:
    def on_connection(is_back: bool) -> None:
        say(word("news.back" if is_back else "news.lost"), "bold magenta")

    async with client.play(on_connection=on_connection) as session:
        while True:
            try:
                update = await anext(session)
            except ServerError as error:
                if "match_id" not in error.facts:
                    raise
                continue
            if update.message.match.tournament.tournament_id == tournament_id and not update.result:
                console().bell()
                return update


async def _tell(client: Client, tournament_id: str) -> MatchUpdate | None:
    last_said = ""
    async with aclosing(client.tournaments.watch(tournament_id)) as states:
        async for state in states:
            if not state.your_entrant:
                raise Mistake(word("tournament.not_entered", name=state.tournament.settings.name))
            sentence, is_last = _status(state)
            if sentence and sentence != last_said:
                last_said = sentence
                say(" ".join(filter(None, [sentence, word_place(state)])), "bold")
            if is_last:
                break
    return None


def _status(state: pb.TournamentState) -> tuple[str, bool]:
    """What the player is waiting for, and whether there is nothing left to wait for."""
    tournament, me = state.tournament, state.your_entrant
    name = tournament.settings.name
    if tournament.stage == pb.TOURNAMENT_STAGE_FINISHED:
        return word_end(state), True
    if is_out(state):
        return word("tournament.out", name=name), True
    if not state.rounds:
        return word("tournament.not_started", name=name), False
    latest = state.rounds[-1]
    ours = next((pairing for pairing in latest.pairings if me in pairing.entrants), None)
    if tournament.paused:
        return word("tournament.paused"), False
    if ours and not ours.table:
        return word(f"tournament.{'bye' if ours.winner else 'sit_out'}", round=latest.number), False
    if not ours or ours.decided:
        return word("tournament.waiting", round=latest.number), False
    if latest.begun and not ours.over_the_board:
        return "", False  # the call is on its way
    opponent = state.entrants[sum(ours.entrants) - me - 1].name
    key = "tournament.with_cards" if latest.begun else "tournament.paired"
    return word(key, round=latest.number, table=ours.table, opponent=opponent), False


async def _listen(keyboard: Keyboard) -> MatchUpdate | None:
    """A person may type `quit`. A script's next line is kept for its next game."""
    while True:
        # The line outlives this wait: the next question takes it up.
        typed = await asyncio.shield(keyboard.next_line())
        if typed is None:
            await asyncio.sleep(0 if keyboard.is_terminal else LAST_LOOK_SECONDS)
            raise Left
        if means("keys.quit", typed):
            raise Left
        if not keyboard.is_terminal:
            await asyncio.Event().wait()
        keyboard.take()
        say(word("tournament.how_to_leave"))
