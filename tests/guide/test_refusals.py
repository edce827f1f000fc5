"""What the client developer's guide and error.proto say to send after a refusal is right."""

import re

import pytest

from pegboard.client import Client, ServerError
from pegboard.engine import Discard
from pegboard.v1.error_pb2 import ErrorReason
from tests.engine.pages import ROOT, page
from tests.server.wire import Stream, act, request_for


def reasons_in(text):
    return set(re.findall(r"\b[A-Z_]{6,}\b", text))


def test_the_guide_and_the_proto_group_the_reasons_alike():
    steps = page("guides/client-developer.md").partition("## 5. Handle refusals")[2]
    again, later, nothing, stop, other = map(reasons_in, re.findall(r"(?m)^\| (?:`|Any).*", steps))
    comment = (ROOT / "proto/pegboard/v1/error.proto").read_text().partition("message Error")[0]
    groups = [reasons_in(paragraph) for paragraph in comment.split("// After ")[1:]]
    assert groups == [again | later, nothing, stop, set()]
    assert {f"ERROR_REASON_{name}" for name in other.union(*groups)} <= set(ErrorReason.keys())


async def test_a_refused_prompt_takes_another_option_and_a_spent_one_needs_none(server_address):
    async with Client(server_address) as ana, Client(server_address) as ivo:
        await ana.sign_up("Refused Ana")
        await ivo.sign_up("Refused Ivo")
        invitation = await ana.challenge("Refused Ivo")
        await act(ana, request_for(invitation))
        await act(ivo, request_for(await ivo.get_match(invitation.match_id)))
        stream = await Stream.open(ana)
        asked = await stream.update(lambda update: update.prompt)
        cards = asked.prompt.ask.cards
        not_held = asked.view.unseen[:2]

        with pytest.raises(ServerError) as refusal:
            await stream.act(request_for(asked, Discard(not_held)))
        assert refusal.value.reason == "CARD_NOT_HELD"

        await stream.act(request_for(asked, Discard(cards[:2])))
        first, after = stream.updates  # none came with the refusal
        assert (first, after.view.discards) == (asked, cards[:2])

        with pytest.raises(ServerError) as refusal:
            await stream.act(request_for(asked, Discard(cards[2:4])))
        assert refusal.value.reason == "PROMPT_SPENT"
        assert after.prompt is None
        stream.call.cancel()
