"""What a client is put through. Each scenario's docstring is what its user reads of it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import wraps

from pegboard.conformance import set_games
from pegboard.conformance.first_steps import FIRST_STEPS
from pegboard.conformance.relay import HEARTBEAT_SECONDS
from pegboard.conformance.scenario_run import ScenarioRun, Script
from pegboard.conformance.services import CallFailed
from pegboard.conformance.set_games import AS_DEALER, AS_PONE
from pegboard.engine import AskDiscard, Discard, Seat
from pegboard.v1.error_pb2 import ERROR_REASON_STORE_UNAVAILABLE, Error
from pegboard.v1.event_pb2 import SCORE_REASON_HEELS


async def deal(run: ScenarioRun) -> None:
    """Accept an invitation, and play one deal."""
    run.advise(
        "Answer each update's prompt with the action of the same name. Send the match's id and "
        "the prompt's id with it."
    )
    await run.play(AS_DEALER)


async def go(run: ScenarioRun) -> None:
    """Each player says go, and the other plays on."""
    run.advise(
        "The server says go for a player who cannot play, and the other may be asked twice in a "
        "row. Act whenever an update has a prompt, and only then, with one of the prompt's cards.",
        after=lambda event: event.HasField("said_go"),
    )
    await run.play(set_games.OPPONENT_SAYS_GO)
    await run.play(set_games.CLIENT_SAYS_GO)


async def thirty_one(run: ScenarioRun) -> None:
    """Each player makes 31, and the count starts again."""
    run.advise(
        "A card may bring the count to exactly 31. The count then starts from 0, though nobody "
        "has said go. Take the cards that you can play from the prompt.",
        after=lambda event: event.card_played.count > 20,
    )
    await run.play(set_games.CLIENT_MAKES_31)
    await run.play(set_games.OPPONENT_MAKES_31)


async def heels(run: ScenarioRun) -> None:
    """A jack is turned for each dealer."""
    run.advise(
        "When the starter is a jack, the dealer pegs 2 before any card has been played. A `scored` "
        "event need not follow a card or a hand.",
        after=lambda event: event.scored.reason == SCORE_REASON_HEELS,
    )
    await run.play(set_games.HEELS_FOR_CLIENT)
    await run.play(set_games.HEELS_FOR_OPPONENT)


async def win_in_show(run: ScenarioRun) -> None:
    """Pone pegs out in the show, and another game follows."""
    run.advise(
        "A game ends the moment that a player reaches the target: the other hands are never shown, "
        "and are empty in `deal_ended`. The match goes on until it has a `result`.",
        after=lambda event: event.HasField("game_ended"),
    )
    await run.play(set_games.WON_IN_THE_SHOW)


async def muggins(run: ScenarioRun) -> None:
    """The players count, and the opponent miscounts."""
    run.advise(
        "Answer a `claim` prompt with `claim`, and a `muggins` prompt with `muggins`, which is 0 "
        "to accept. Neither is below 0 or above the prompt's `most`.",
        after=lambda event: event.HasField("hand_shown"),
    )
    await run.play(set_games.MUGGINS_AS_DEALER)
    await run.play(set_games.MUGGINS_AS_PONE)


async def several_matches(run: ScenarioRun) -> None:
    """Four matches at once, in both seats."""
    run.advise(
        "One stream carries all of your matches, and one response may have updates to several. "
        "Read every notice, take the match and your seat from each update, and never wait for one "
        "match before you answer in another."
    )
    games = [replace(game, client_seat=seat) for game in (AS_DEALER, AS_PONE) for seat in Seat]
    run.relay.matches_to_batch = len(games)
    await run.play(*games)


async def refusal(run: ScenarioRun) -> None:
    """One action is refused for good, and one for a moment."""
    async with run.playing(AS_DEALER):
        discard = await run.relay.intercept("discard")
        run.advise(
            "Another device of the same player laid away first, so this discard got PROMPT_SPENT. "
            "Do not send it again, and do not stop. Take your hand from the next update."
        )
        await _lay_away_otherwise(
            run, discard.request.match_id, discard.request.action.discard.cards
        )
        discard.pass_on()

    async with run.playing(AS_PONE):
        card = await run.relay.intercept("play")
        run.advise(
            "After STORE_UNAVAILABLE the prompt is still open, and no update will say so. Send "
            "the action again after a pause, or open a new stream, which repeats the prompt."
        )
        card.refuse(Error(reason=ERROR_REASON_STORE_UNAVAILABLE, message="The store is down."))


async def dropped_stream(run: ScenarioRun) -> None:
    """The stream fails and loses an action, and later ends."""
    async with run.playing(AS_DEALER):
        discard = await run.relay.intercept("discard")
        run.advise(
            "The stream failed with UNAVAILABLE, and your discard was lost with it. Open a new "
            "stream, and answer the prompt that it repeats, though you have answered it before."
        )
        discard.lose()
        run.relay.end_streams(CallFailed())

        card = await run.relay.intercept("play")
        run.advise(
            "The stream ended with the status OK, as it may behind a proxy. A player's stream is "
            "never finished: open a new one, however it ends."
        )
        card.pass_on()
        run.relay.end_streams(None)


async def silent_stream(run: ScenarioRun) -> None:
    """The stream stays open, but nothing comes."""
    async with run.playing(AS_DEALER):
        card = await run.relay.intercept("play")
        run.advise(
            "The stream fell silent, as one does when a network goes away. When nothing has come "
            "for three times the heartbeat's `interval_seconds` (`intervalSeconds` in JSON), "
            "close it and open a new one."
        )
        card.pass_on()
        run.relay.silence_streams()
        run.allow(3 * HEARTBEAT_SECONDS)


async def restart(run: ScenarioRun) -> None:
    """The server stops during the play, and comes back."""
    async with run.playing(AS_DEALER):
        card = await run.relay.intercept("play")
        run.advise(
            "The stream ended with SHUTTING_DOWN, and for some seconds nothing answered. Keep "
            "trying, with a pause between tries. Your token and your matches are still good."
        )
        card.lose()
        await run.restart_server()


async def later_version(run: ScenarioRun) -> None:
    """Unknown fields, events, notices and enum values."""
    run.advise(
        "A later server sends fields, kinds of event and notice, and enum values that you do not "
        "know. Pass over them. A JSON parser may have to be told to ignore unknown fields."
    )
    run.relay.is_later_version = True
    await run.play(AS_DEALER)
    await run.play(AS_PONE)


async def _lay_away_otherwise(run: ScenarioRun, match_id: str, chosen: Sequence[str]) -> None:
    """Two cards that the client meant to keep."""
    async with run.device.play() as session:
        update = await anext(each async for each in session if each.match_id == match_id)
        if update.prompt and isinstance(update.prompt.ask, AskDiscard):
            kept = [card for card in update.prompt.ask.cards if card.name not in chosen]
            await session.act(update, Discard(tuple(kept[:2])))


def _once_connected(script: Script) -> Script:
    @wraps(script)
    async def whole(run: ScenarioRun) -> None:
        await run.start_client()
        await script(run)

    return whole


SCRIPTS: Mapping[str, Script] = {
    script.__name__.replace("_", "-"): _once_connected(script)
    for script in (
        deal,
        go,
        thirty_one,
        heels,
        win_in_show,
        muggins,
        several_matches,
        refusal,
        dropped_stream,
        silent_stream,
        restart,
        later_version,
    )
}

SCENARIOS: Mapping[str, str] = {name: script.__doc__ or "" for name, script in SCRIPTS.items()}
"""Each scenario's name and what happens in it, in the order that they run."""

ALL_SCRIPTS: Mapping[str, Script] = {**SCRIPTS, **FIRST_STEPS}
ALL_SCENARIOS: Mapping[str, str] = {name: each.__doc__ or "" for name, each in ALL_SCRIPTS.items()}
"""With those that run only when they are asked for."""
