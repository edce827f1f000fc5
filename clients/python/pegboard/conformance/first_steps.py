"""The scenarios in which a client finds its own seat. Each is told what to do by a variable."""

from collections.abc import Mapping

from pegboard.conformance.scenario_run import ScenarioRun, Script
from pegboard.conformance.set_games import AS_DEALER
from pegboard.v1.tournament_pb2 import TournamentSettings
from pegboard.v1.tournament_service_pb2 import AddEntrant, Start


async def sign_up(run: ScenarioRun) -> None:
    """With no token, sign up and play."""
    run.advise("With no PEGBOARD_TOKEN, call SignUp, and open a stream with its token.")
    await run.start_client(PEGBOARD_TOKEN="")
    await run.play(AS_DEALER)


async def create_match(run: ScenarioRun) -> None:
    """Invite the player named in `PEGBOARD_OPPONENT`."""
    run.advise("Call CreateMatch with that `player_name`. You too are then asked if you are ready.")
    await run.start_client(PEGBOARD_OPPONENT=(await run.opponent.get_player()).name)
    await run.play_a_deal(once="A CreateMatch call")


async def join_match(run: ScenarioRun) -> None:
    """Take the seat whose code is in `PEGBOARD_JOIN_CODE`."""
    run.advise("Call JoinMatch with that `join_code`, and then answer the prompt to be ready.")
    await run.start_client(PEGBOARD_JOIN_CODE=(await run.opponent.invite_with_code()).join_code)
    await run.play_a_deal(once="A JoinMatch call")


async def tournament(run: ScenarioRun) -> None:
    """Play a tournament's game, which has a clock."""
    run.advise("A tournament's game comes on your stream as an invitation, like any other.")
    await run.start_client()
    events = run.opponent.tournaments
    settings = TournamentSettings(rounds=1, games_per_pairing=1, for_bots=True)
    event = (await events.create(settings=settings)).tournament.id
    for client in (run.opponent, run.device):
        await events.direct(event, AddEntrant(player_name=(await client.get_player()).name))
    await events.direct(event, Start())
    await run.play_a_deal()


FIRST_STEPS: Mapping[str, Script] = {
    script.__name__.replace("_", "-"): script
    for script in (sign_up, create_match, join_match, tournament)
}
