"""Each scenario passes a sound client, and fails a faulty one with words that fit its fault."""

import asyncio

import pytest
import pytest_asyncio

from pegboard.conformance import SCENARIOS
from pegboard.conformance.real_server import open_real_server
from pegboard.conformance.scenario_run import open_scenario_run
from pegboard.conformance.scenarios import ALL_SCRIPTS
from tests.conformance import clients

on_one_loop = pytest.mark.asyncio(loop_scope="module")

FAULTS = [
    ("deal", clients.SendsNoToken, "Play got TOKEN_MISSING"),
    ("deal", clients.WaitsToBeSpokenTo, "sent no first message"),
    ("deal", clients.NamesNoPrompt, '"prompt_id": ""'),
    ("deal", clients.Declines, "It gave up"),
    ("go", clients.TakesStrictTurns, "may be asked twice in a row"),
    ("thirty-one", clients.StaysUnder31, "may bring the count to exactly 31"),
    ("heels", clients.CreditsEveryScoreToACard, "pegs 2 before any card"),
    ("win-in-show", clients.ExpectsThreeHands, "empty in `deal_ended`"),
    ("muggins", clients.ClaimsInsteadOfCalling, "got WRONG_ACTION"),
    ("several-matches", clients.ReadsOnlyTheLastUpdate, "Read every notice"),
    ("several-matches", clients.PlaysOneMatchAtATime, "never wait for one match"),
    ("several-matches", clients.AlwaysSitsSecond, "your seat from each update"),
    ("refusal", clients.RepeatsWhateverIsRefused, "Do not send it again"),
    ("refusal", clients.ReadsNoAnswers, "got STORE_UNAVAILABLE"),
    ("dropped-stream", clients.NeverAnswersTwice, "though you have answered it before"),
    ("dropped-stream", clients.TakesOkForTheEnd, "ended with the status OK"),
    ("dropped-stream", clients.ResumesFromAnEventNumber, "would never hear what it had missed"),
    ("silent-stream", clients.WaitsForEver, "three times the heartbeat's"),
    ("restart", clients.ReconnectsOnce, "Keep trying"),
    ("later-version", clients.KnowsEveryNotice, "Pass over them"),
    ("later-version", clients.KnowsEveryEvent, "Pass over them"),
    ("later-version", clients.KnowsEveryReason, "Pass over them"),
]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def real_server():
    async with open_real_server() as real_server:
        yield real_server


async def fault_of(client, scenario, real_server, patience):
    async with open_scenario_run(real_server) as run:
        playing = asyncio.create_task(client(run.settings).run())
        try:
            return await run.judge(ALL_SCRIPTS[scenario], patience, start=lambda settings: None)
        finally:
            playing.cancel()
            await asyncio.gather(playing, return_exceptions=True)


@on_one_loop
@pytest.mark.parametrize("scenario", SCENARIOS)
async def test_a_client_with_no_rules_and_no_memory_passes(scenario, real_server):
    assert await fault_of(clients.Correct, scenario, real_server, patience=60) is None


@on_one_loop
@pytest.mark.slow
@pytest.mark.parametrize(("scenario", "client", "words"), FAULTS)
async def test_a_faulty_client_is_told_its_fault(scenario, client, words, real_server):
    fault = await fault_of(client, scenario, real_server, patience=3)
    assert words in f"{fault.got} {fault.advice}", fault


def test_every_scenario_has_a_client_that_fails_it():
    assert {scenario for scenario, _, _ in FAULTS} == set(SCENARIOS)


@on_one_loop
@pytest.mark.parametrize(("scenario", "call"), [("create-match", "Create"), ("join-match", "Join")])
async def test_a_client_that_only_waits_takes_no_seat(scenario, call, real_server):
    fault = await fault_of(clients.Correct, scenario, real_server, patience=2)
    assert fault.expected.startswith(f"A {call}Match call")
