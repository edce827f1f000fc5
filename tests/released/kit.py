"""Playing in a sample's club, one call at a time."""

from pathlib import Path

from pegboard.bots import Steady, respond
from pegboard.codec import encode_action
from pegboard.v1.play_service_pb2 import ActRequest
from pegboard.v1.play_service_pb2_grpc import PlayServiceStub
from tests.server.kit import until

RELEASED = Path(__file__).resolve().parents[2] / "released"
SAMPLES = RELEASED / "samples"


async def act(player, match_id, action, prompt_id=""):
    request = ActRequest(match_id=match_id, prompt_id=prompt_id, action=encode_action(action))
    await player._call(PlayServiceStub(player._connection.channel).Act, request)


async def play(match_id, *players, stop=lambda update: update.result):
    """They answer every prompt, up to the first update that meets the condition."""

    async def answer_prompts():
        has_moved = True
        while has_moved:
            has_moved = False
            for player in players:
                if stop(update := await player.get_match(match_id)):
                    return update
                assert not update.result, update.result
                if update.prompt:
                    await act(player, match_id, respond(Steady(), update.engine), update.prompt.id)
                    has_moved = True
        return None

    return await until(answer_prompts, 120)


async def settle(club):
    """Wait until no work is owed."""

    async def is_idle():
        return not await club.servers[0].due_jobs.start_due()

    await until(is_idle)
