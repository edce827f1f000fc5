"""`pegboard tournament rehearse`"""

import asyncio
import secrets
from contextlib import AsyncExitStack, aclosing, suppress
from typing import Annotated

import typer
from google.protobuf import json_format

from pegboard.bots import HOUSE_BOTS
from pegboard.cli.options import Json, Server
from pegboard.cli.output import console, print_json, say, warn
from pegboard.cli.racing import first_to_end
from pegboard.cli.stopping import run_until_stopped
from pegboard.cli.tournament import reports
from pegboard.cli.tournament.advice import outcome
from pegboard.cli.tournament.settings import Changes, File, Preset, read_changes, read_file
from pegboard.cli.tournament.showing import (
    QUALIFYING,
    counted,
    round_title,
    say_round,
    say_standings,
)
from pegboard.client import Client, ClientError, Session, private_server, run_bot
from pegboard.v1 import tournament_pb2 as pb
from pegboard.v1 import tournament_service_pb2 as acts

# The bots share one process, so a short clock would measure only how busy this machine is.
_FOR_A_REHEARSAL = pb.TournamentSettings(
    over_the_board=False,
    rated=False,
    wait_seconds=3600,
    per_move_seconds=0,
    reserve_seconds=0,
    start_time="",
)
_TIDYING_SECONDS = 3


def rehearse(
    preset: Preset = "",
    players: Annotated[
        int, typer.Option(min=2, max=512, metavar="N", help="How many bots take part.")
    ] = 12,
    file: File = None,
    changes: Changes = None,
    server: Server = None,
    as_json: Json = False,
) -> None:
    """Let bots play a whole tournament, to try a format. Your own is not affected."""
    given, toml = read_changes(changes), read_file(file)

    async def run() -> None:
        async with AsyncExitStack() as stack:
            address = server or await stack.enter_async_context(private_server())
            director = await stack.enter_async_context(Client(address))
            tag = f" {secrets.token_hex(3)}" if server else ""  # there, a plain name may be taken
            await director.sign_up(f"Rehearsal{tag}", is_bot=True)
            event = (await director.tournaments.create(preset, given, toml=toml)).tournament
            stack.push_async_callback(_leave_nothing_running, director, event.id)
            changed = pb.TournamentSettings(name=f"Rehearsal: {event.settings.name}"[:80])
            changed.MergeFrom(_FOR_A_REHEARSAL)
            if event.settings.format == pb.FORMAT_ROTATION:  # the same opponents, a round at a time
                changed.format = pb.FORMAT_QUALIFYING
            await director.tournaments.direct(event.id, changed)

            sessions = []
            for number in range(1, players + 1):
                bot = await stack.enter_async_context(Client(address))
                name = (await bot.sign_up(f"Bot {number}{tag}", is_bot=True)).name
                await director.tournaments.direct(event.id, acts.AddEntrant(player_name=name))
                sessions.append(await stack.enter_async_context(bot.play()))
            await _play_out(director, event.id, sessions)
            exported = await director.tournaments.export(event.id, acts.EXPORT_KIND_JSON)
        state = json_format.Parse(exported.data, pb.TournamentState(), ignore_unknown_fields=True)
        _report(state, as_json=as_json)

    run_until_stopped(run())


async def _play_out(director: Client, tournament: str, sessions: list[Session]) -> None:
    async def play(session: Session) -> None:
        async for _ in run_bot(session, HOUSE_BOTS["greedy"]):
            pass

    await first_to_end(*map(play, sessions), _direct(director, tournament))


async def _direct(director: Client, tournament: str) -> None:
    await director.tournaments.direct(tournament, acts.Start())
    announced = 0
    async with aclosing(director.tournaments.watch(tournament)) as states:
        async for state in states:
            if state.tournament.stage == pb.TOURNAMENT_STAGE_FINISHED:
                return
            if len(state.rounds) > announced:
                announced = len(state.rounds)
                if console(stderr=True).is_terminal:
                    warn(f"{round_title(state, state.rounds[-1])}…")
                if not state.rounds[-1].begun:
                    await director.tournaments.direct(tournament, acts.Start())


async def _leave_nothing_running(director: Client, tournament: str) -> None:
    with suppress(ClientError, TimeoutError):
        async with asyncio.timeout(_TIDYING_SECONDS):
            await director.tournaments.direct(tournament, acts.Finish())


def _report(state: pb.TournamentState, *, as_json: bool) -> None:
    knockout = [each for each in state.rounds if each.kind not in QUALIFYING]
    playoff = knockout if state.tournament.settings.playoff else []
    results = reports.results_json(state, state.rounds[: len(state.rounds) - len(playoff)])
    playoff_results = reports.results_json(state, playoff)
    if as_json:
        print_json(
            {"results": results, "playoff": playoff_results, **reports.standings_json(state)}
        )
        return
    say_standings(state)
    for each in knockout:
        say()
        say_round(state, each)
    games = sum(bool(each["scores"]) for each in (*results, *playoff_results))
    say(f"\n{outcome(state)} It took {counted(len(state.rounds), 'round')}, with {games:,} games.")
    say("For the real thing, give the same settings to `pegboard tournament create`.")
