"""The game in docs/protocol.md is what a server really sends."""

import json
import re

from google.protobuf.json_format import MessageToDict

from pegboard.client import Client
from pegboard.engine import AskDiscard, AskPlay, Discard, MatchOptions, PlayCard, Ready, Rules
from tests.engine.pages import examples, page

GUIDE = page("protocol.md")


def fields_of(message):
    return MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def written(value):
    match value:
        case {"kind": kind, "points": points}:
            return f"{written(kind)}:{points}"
        case dict():
            pairs = [
                f"{name}={written(each)}" for name, each in value.items() if each not in ("", [])
            ]
            return "{" + " ".join(sorted(pairs)) + "}"
        case list():
            return ",".join(map(written, value))
        case str():
            return re.sub("^(COMBINATION_KIND|SCORE_REASON|ENDING|SKUNK)_", "", value)
    return json.dumps(value)


def line(message, oneof):
    kind = message.WhichOneof(oneof)
    part = getattr(message, kind)
    fields = fields_of(part)
    names = [
        field.name for field in part.DESCRIPTOR.fields if fields.get(field.name, "") not in ("", [])
    ]
    return " ".join([kind, *(f"{name}={written(fields[name])}" for name in names)])


def lowball(ask):
    if isinstance(ask, AskDiscard):
        return Discard(ask.cards[4:]), f"discard cards={','.join(map(str, ask.cards[4:]))}"
    if isinstance(ask, AskPlay):
        return PlayCard(ask.cards[0]), f"play card={ask.cards[0]}"
    return Ready(), "ready randomness=…"


async def transcript(address):
    """As the second seat sees it. When both must act, it goes first.

    Gives the lines, and the updates by their last event.
    """
    lines, told, updates = [], 0, {}
    async with Client(address) as ana, Client(address) as you:
        await ana.sign_up("Ana")
        await you.sign_up("You")
        match_id = (await ana.challenge("You", MatchOptions(Rules(61)), seed="83817")).match_id
        async with ana.play() as hers, you.play() as yours:
            while True:
                update = await you.get_match(match_id, with_events=True)
                del update.message.events[:told]
                lines += [f"{each.number} {line(each, 'kind')}" for each in update.message.events]
                told = update.message.last_event
                updates[told] = update.message
                if update.result:
                    return lines, updates
                if update.prompt:
                    action, words = lowball(update.prompt.ask)
                    lines += [f"? {line(update.message.prompt, 'ask')}", f"> {words}"]
                    await yours.act(update, action)
                else:
                    update = await ana.get_match(match_id)
                    await hers.act(update, lowball(update.prompt.ask)[0])


async def test_every_event_and_prompt_is_as_printed(server_address):
    printed = "".join(examples(GUIDE.partition("## One whole game")[2], "text"))
    uncommented = re.sub(" *#.*", "", printed)
    lines, updates = await transcript(server_address)
    assert uncommented.split() == " ".join(lines).split()

    whole = json.loads(examples(GUIDE, "json")[0])
    update = updates[whole["lastEvent"]]
    update.ClearField("match")
    update.prompt.id = update.resume_point = "…"
    assert MessageToDict(update, always_print_fields_with_no_presence=True) == whole
