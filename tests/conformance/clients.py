"""A sound client on bare gRPC, and clients that each get one thing wrong."""

import asyncio
from random import Random

import grpc

from pegboard.engine import Card
from pegboard.v1 import error_pb2, event_pb2
from pegboard.v1 import play_service_pb2 as pb
from pegboard.v1.play_service_pb2_grpc import PlayServiceStub


class Correct:
    """It makes any legal choice, and keeps nothing from one update to the next."""

    def __init__(self, settings):
        self.address = settings["PEGBOARD_SERVER"]
        self.token = settings["PEGBOARD_TOKEN"]
        self.random = Random()
        self.longest_silence = None
        self.sent = {}

    async def run(self):
        while True:
            await self.connect()
            await asyncio.sleep(0.1)

    async def connect(self):
        """Whether the stream ended in an error."""
        options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
        async with grpc.aio.insecure_channel(self.address, options) as channel:
            self.stream = PlayServiceStub(channel).Play(metadata=self.headers())
            try:
                await self.open()
                while response := await self.next_response():
                    await self.read(response.notices)
            except (grpc.RpcError, grpc.aio.BaseError, asyncio.InvalidStateError, TimeoutError):
                return True
        return False

    async def next_response(self):
        async with asyncio.timeout(self.longest_silence):
            return await self.stream.read()

    def headers(self):
        return [("authorization", f"Bearer {self.token}")]

    async def open(self):
        await self.stream.write(pb.PlayRequest())

    async def read(self, notices):
        for notice in notices:
            if kind := notice.WhichOneof("kind"):
                await getattr(self, f"on_{kind}")(getattr(notice, kind))

    async def on_heartbeat(self, heartbeat):
        self.longest_silence = 3 * heartbeat.interval_seconds

    async def on_answer(self, answer):
        if answer.refused.reason == error_pb2.ERROR_REASON_STORE_UNAVAILABLE:
            await self.send(self.sent[answer.match_id, answer.prompt_id])

    async def on_update(self, update):
        for event in update.events:
            self.on_event(event)
        if action := self.choose(update):
            ids = {"match_id": update.match.id, "prompt_id": update.prompt.id}
            await self.send(pb.ActRequest(**ids, action=action))

    def on_event(self, event):
        pass

    def choose(self, update):
        prompt, random = update.prompt, self.random
        match ask := prompt.WhichOneof("ask"):
            case "ready":
                return {"ready": {"randomness": random.randbytes(8)}}
            case "discard":
                return {"discard": {"cards": random.sample(list(prompt.discard.cards), 2)}}
            case "play":
                return {"play": {"card": random.choice(prompt.play.cards)}}
            case "claim" | "muggins":
                return {ask: {"points": random.randint(0, getattr(prompt, ask).most)}}

    async def send(self, request):
        self.sent[request.match_id, request.prompt_id] = request
        await self.stream.write(pb.PlayRequest(actions=[request]))


class SendsNoToken(Correct):
    def headers(self):
        return []


class WaitsToBeSpokenTo(Correct):
    async def open(self):
        pass


class NamesNoPrompt(Correct):
    async def send(self, request):
        request.ClearField("prompt_id")
        await super().send(request)


class Declines(Correct):
    def choose(self, update):
        return {"decline": {}} if update.prompt.HasField("ready") else None


class TakesStrictTurns(Correct):
    def choose(self, update):
        played = [turn.seat for turn in update.view.turns if turn.card]
        if update.prompt.HasField("play") and played[-1:] == [update.seat]:
            return None
        return super().choose(update)


class StaysUnder31(Correct):
    def choose(self, update):
        if not update.prompt.HasField("play"):
            return super().choose(update)
        cards = [card for card in update.view.hand if update.view.count + Card(card).value < 31]
        return {"play": {"card": cards[0]}} if cards else None


class CreditsEveryScoreToACard(Correct):
    def on_event(self, event):
        if event.HasField("card_played"):
            self.last_card = event.card_played.card
        elif event.HasField("scored"):
            print(f"{self.last_card} for {event.scored.points}")


class ExpectsThreeHands(Correct):
    def on_event(self, event):
        if event.HasField("deal_ended"):
            print("The crib had", event.deal_ended.crib[0])


class ClaimsInsteadOfCalling(Correct):
    def choose(self, update):
        if update.prompt.HasField("muggins"):
            return {"claim": {"points": 0}}
        return super().choose(update)


class ReadsOnlyTheLastUpdate(Correct):
    async def read(self, notices):
        await super().read([notice for notice in notices if notice.HasField("update")][-1:])


class PlaysOneMatchAtATime(Correct):
    current = None

    def choose(self, update):
        self.current = self.current or update.match.id
        return super().choose(update) if update.match.id == self.current else None


class AlwaysSitsSecond(Correct):
    def choose(self, update):
        if update.HasField("view") and 1 not in update.view.to_move:
            return None
        return super().choose(update)


class RepeatsWhateverIsRefused(Correct):
    async def on_answer(self, answer):
        if (
            answer.refused.reason
            and self.sent[answer.match_id, answer.prompt_id].action.discard.cards
        ):
            await self.send(self.sent[answer.match_id, answer.prompt_id])


class ReadsNoAnswers(Correct):
    async def on_answer(self, answer):
        pass

    async def on_heartbeat(self, heartbeat):
        pass  # or on a busy machine it might reconnect, and be saved by luck


class NeverAnswersTwice(Correct):
    def choose(self, update):
        return None if (update.match.id, update.prompt.id) in self.sent else super().choose(update)


class TakesOkForTheEnd(Correct):
    async def run(self):
        while await self.connect():
            print("Reconnecting.")


class ResumesFromAnEventNumber(Correct):
    resume = ()

    async def open(self):
        await self.stream.write(pb.PlayRequest(resume=self.resume))

    async def on_update(self, update):
        self.resume = [pb.Resume(match_id=update.match.id, resume_point=str(update.last_event))]
        await super().on_update(update)


class WaitsForEver(Correct):
    async def on_heartbeat(self, heartbeat):
        pass


class ReconnectsOnce(WaitsForEver):
    async def run(self):
        await self.connect()
        await self.connect()


class KnowsEveryNotice(Correct):
    async def read(self, notices):
        assert all(notice.WhichOneof("kind") for notice in notices)
        await super().read(notices)


class KnowsEveryEvent(Correct):
    def on_event(self, event):
        assert event.WhichOneof("kind")


class KnowsEveryReason(Correct):
    def on_event(self, event):
        event_pb2.ScoreReason.Name(event.scored.reason)
