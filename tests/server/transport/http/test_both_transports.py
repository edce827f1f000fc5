from dataclasses import replace

from pegboard.server.analysis.service import AnalysisService
from tests.server.transport.http.kit import Call, by_connect, by_grpc, by_grpc_web

NOT_A_MESSAGE = b"\xff\xff\xff"
TOO_LONG = "x" * 300_000


def bad_requests(ana, bo, match_id):
    """Each with its code and reason, from error.proto."""
    create, act = "MatchService.CreateMatch", "PlayService.Act"
    sign_up, spectate = "PlayerService.SignUp", "PlayService.Spectate"
    resign = {"matchId": match_id, "action": {"resignMatch": {}}}
    ready = {"matchId": match_id, "promptId": "1", "action": {"ready": {}}}
    oversized = [Call(sign_up, {"name": TOO_LONG}), Call(spectate, {"matchId": TOO_LONG})]
    return {
        "UNAUTHENTICATED TOKEN_MISSING": [Call(create, {}), Call("PlayService.Watch", {})],
        "UNAUTHENTICATED TOKEN_UNKNOWN": [
            Call("PlayerService.ListHouseBots", {}, "forged"),
            Call("PlayService.Watch", {}, "forged"),
        ],
        "ALREADY_EXISTS NAME_TAKEN": [Call(sign_up, {"name": "ANA ŠTIH"})],
        "INVALID_ARGUMENT BAD_NAME": [Call(sign_up, {"name": "two\0lines"})],
        "INVALID_ARGUMENT BAD_CARDS": [Call("AnalysisService.ScoreHand", {"hand": ["5H", "♥5"]})],
        "INVALID_ARGUMENT BAD_OPTIONS": [
            Call(create, {"anyone": {}, "options": {"target": 100}}, ana)
        ],
        "INVALID_ARGUMENT BAD_REQUEST": [
            Call(create, {}, ana),
            Call(act, {"matchId": match_id}, ana),
            Call(sign_up, NOT_A_MESSAGE),
            Call(spectate, NOT_A_MESSAGE),
            Call(sign_up, NOT_A_MESSAGE, compress=True),
        ],
        "NOT_FOUND MATCH_NOT_FOUND": [
            Call("MatchService.GetMatch", {"matchId": "100%\r\n"}),
            Call(spectate, {"matchId": "none"}),
        ],
        "PERMISSION_DENIED NOT_YOUR_SEAT": [Call(act, resign, bo)],
        "FAILED_PRECONDITION PROMPT_UNKNOWN": [Call(act, ready, ana)],
        "RESOURCE_EXHAUSTED MESSAGE_TOO_LARGE": [
            *oversized,
            *(replace(call, compress=True) for call in oversized),
        ],
    }


async def test_the_same_bad_requests_get_the_same_refusals_through_both_transports(club, server):
    ana, bo = await club.player("Ana Štih"), await club.player("Bo")
    match_id = (await ana.invite_anyone()).match_id

    for expected, calls in bad_requests(ana.token, bo.token, match_id).items():
        for call in calls:
            refused = await by_grpc(server, call)
            assert f"{refused.code} {refused.reason}" == expected, call.name
            assert await by_connect(server, call) == refused
            assert await by_grpc_web(server, call) == refused
            assert await by_grpc_web(server, call, as_text=True) == refused

            as_json = await by_connect(server, call, "json")
            if call.request == NOT_A_MESSAGE or refused.reason == "MESSAGE_TOO_LARGE":
                # Their sentences speak of the bytes, which differ.
                assert (as_json.code, as_json.reason) == (refused.code, refused.reason)
                assert as_json.facts.keys() == refused.facts.keys()
            else:
                assert as_json == refused


async def test_a_fault_is_told_in_the_same_words_and_never_its_own(server, monkeypatch, server_log):
    def broken(*_, **__):
        raise RuntimeError("the deck is AS 2S 3S")

    monkeypatch.setattr(f"{AnalysisService.__module__}.pb.ScoreHandResponse", broken)
    call = Call("AnalysisService.ScoreHand", {"hand": ["5H", "5C", "5D", "JS"]})

    refused = await by_grpc(server, call)
    assert refused.reason == "INTERNAL" and "deck" not in refused.sentence
    assert await by_connect(server, call) == await by_grpc_web(server, call) == refused
    assert [line["event"] for line in server_log].count("fault") == 3
    server_log.clear()
