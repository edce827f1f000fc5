"""Two decks differ only in cards that a viewer has not seen, and get the same public moves.

All that the viewer can get from the server must be the same, until one of those cards is shown.
"""

import re
from itertools import count
from typing import NamedTuple

import pytest

from pegboard.client import ServerError
from pegboard.codec import encode_options
from pegboard.engine import (
    CallMuggins,
    Card,
    Claim,
    Clock,
    Counting,
    Discard,
    MatchOptions,
    PlayCard,
    Rules,
    Secrets,
    parse_cards,
    views,
)
from pegboard.engine.deal import Deal
from pegboard.engine.shuffle import Shuffle, Stacked, stack
from pegboard.server.matches.streams import feed, updates
from pegboard.v1.match_pb2 import Update
from pegboard.v1.match_service_pb2 import MatchList
from tests.server.kit import Club
from tests.server.wire import FIRST, METHODS, SECOND, Duel, Stream, act, call

PONE, DEALER, SPECTATOR = FIRST, SECOND, None
OPTIONS = MatchOptions(Rules(counting=Counting.MUGGINS), first_dealer=DEALER, clock=Clock(60))


class Deck(NamedTuple):
    """Each hand is the four cards in the order of play, then the two for the crib."""

    pone: str = "KC 9D 9H 6S 4D 4H"
    dealer: str = "QD QC 5H 3S 8C 8D"
    starter: str = "2S"

    def as_seen_by(self, viewer):
        own = {PONE: {"pone": Deck().pone}, DEALER: {"dealer": Deck().dealer}, SPECTATOR: {}}
        return self._replace(**own[viewer])

    def moves(self):
        pone, dealer = parse_cards(self.pone), parse_cards(self.dealer)
        yield from [(PONE, Discard(pone[4:])), (DEALER, Discard(dealer[4:]))]
        hands = iter(pone), iter(dealer)
        for seat in (PONE, DEALER) * 4:
            yield seat, PlayCard(next(hands[seat]))
        for seat in (PONE, DEALER):
            yield from [(seat, Claim(0)), (seat.other, CallMuggins(0))]


EVERY_CARD = Deck("AC AD AH AS 2C 2D", "7C 7D 7H 7S TC TD", "JS")
LAST_CARDS = Deck("KC 9D 9H 7S JD JH", "QD QC 5H 4S AC AD")
THE_CRIB = Deck("KC 9D 9H 6S JD JH", "QD QC 5H 3S AC AD")


class Onlooker:
    """Asks everything that tells of a match, and keeps all that it is told."""

    def __init__(self, client, duel, viewer, first_call):
        self.client, self.duel, self.viewer, self.first_call = client, duel, viewer, first_call
        self.streams, self.asked = [], set()

    async def open_streams(self):
        ways = {"Spectate": {"match_id": self.duel.id, "resume_point": ""}}
        if self.viewer is not SPECTATOR:
            ways["Watch"] = ways["Play"] = {"resume": [{"match_id": self.duel.id}]}
        self.asked |= set(ways)
        return [await Stream.open(self.client, method, **how) for method, how in ways.items()]

    async def look(self):
        match = {"match_id": self.duel.id}
        player = {"player_id": self.duel.players[PONE].me.id}
        guess = await self.duel.request(self.viewer or PONE, Discard(parse_cards("3S 6S")))
        calls = [
            self.first_call,
            *[(m, match) for m in ("GetMatch", "GetRecords", "JoinMatch", "Rematch", "ReviewGame")],
            *[(m, {}) for m in ("GetNews", "FindPlayers", "ListBlocked")],
            ("GetTalk", match),
            ("GetPresence", player),
            ("GetMatch", {**match, "with_events": True}),
            ("ReviewGame", {**match, "game_number": 1}),
            *[("ListMatches", {"list": kind, **player}) for kind in MatchList.values()],
            ("Act", {**match, "prompt_id": guess.prompt_id, "action": guess.action}),
        ]
        self.streams = self.streams or await self.open_streams()
        resumed = await self.open_streams()
        told = [(await stream.update()).message for stream in self.streams + resumed]
        for stream in resumed:
            stream.call.cancel()
        for method, fields in calls:
            self.asked.add(method)
            try:
                told.append(await call(self.client, method, **fields))
            except ServerError as error:
                told.append(error.args)
        # The commitment, and the random id of each entry, differ whatever the cards.
        return re.sub(r'commitment: ".*"|(?<=\d-)[0-9a-f]{12}', "", "\n".join(map(str, told)))


async def looks_at(deck, viewer, path, last_move):
    """What the viewer is told after the deal, and after each move up to that one."""
    top = stack(
        pone=parse_cards(deck.pone), dealer=parse_cards(deck.dealer), starter=Card(deck.starter)
    )

    def stacked(secrets, game_number, randomness):
        secret = secrets.chain[game_number]
        return Stacked([top], rest=Shuffle(secret, randomness), secret=secret)

    async with Club(str(path)) as club:
        club.time = 1_800_000_000
        await club.open_server()
        ana, cedo, li = clients = [await club.client() for _ in range(3)]
        for client, name in zip(clients, ["Ana", "Čedo", "李"], strict=True):
            signed_up = await call(client, "SignUp", name=name, request_id=name * 16)
            client.me, client.token = signed_up.player, signed_up.token

        # A repeat of the call that seated a player gets the match as it stands by then.
        fields = {"request_id": "r", "options": encode_options(OPTIONS)}
        first_call = "CreateMatch", {**fields, "player_name": "Čedo"}
        if viewer is DEALER:
            first_call = "QuickPair", fields
            await call(ana, "QuickPair", **fields)
        seated = await call(cedo if viewer is DEALER else ana, first_call[0], **first_call[1])
        duel = Duel((ana, cedo), seated.update.match.id)
        if viewer is SPECTATOR:
            first_call = "GetPlayer", {"name": "Ana"}
        onlooker = Onlooker(
            li if viewer is SPECTATOR else clients[viewer], duel, viewer, first_call
        )

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Secrets, "decks", stacked)
            await duel.act(PONE), await duel.act(DEALER)
            looks = [await onlooker.look()]
            for seat, move in list(deck.moves())[:last_move]:
                await act(clients[seat], await duel.request(seat, move))
                looks.append(await onlooker.look())

    if viewer is not SPECTATOR:
        services = "MatchService", "PlayService"
        of_matches = {name for name, m in METHODS.items() if m.containing_service.name in services}
        assert of_matches - onlooker.asked == {"CreateMatch", "QuickPair"} - {first_call[0]}
    return [look.replace(duel.id, "") for look in looks]


@pytest.fixture
def first_differences(tmp_path, server_log):
    paths = (tmp_path / f"{n}.sqlite" for n in count())

    async def first_differences(viewer, shown_at):
        """For each deck, the move after which the viewer can tell it from the usual one."""
        usual = await looks_at(Deck(), viewer, next(paths), max(shown_at.values()))
        found = {}
        for deck, last_move in shown_at.items():
            looks = await looks_at(deck.as_seen_by(viewer), viewer, next(paths), last_move)
            found[deck] = next((n for n, look in enumerate(looks) if look != usual[n]), None)
        return found

    return first_differences


@pytest.mark.parametrize(
    ("viewer", "last_card"),
    [(PONE, 10), pytest.param(DEALER, 9, marks=pytest.mark.slow), (SPECTATOR, 9)],
)
async def test_nothing_tells_a_card_before_it_is_shown(first_differences, viewer, last_card):
    shown_at = {EVERY_CARD: 2, LAST_CARDS: last_card, THE_CRIB: 14}
    assert await first_differences(viewer, shown_at) == shown_at


@pytest.mark.parametrize("viewer", [DEALER, SPECTATOR])
async def test_a_planted_leak_of_the_discards_is_caught(first_differences, monkeypatch, viewer):
    for module in (views, updates):
        monkeypatch.setattr(module, "event_for", lambda event, viewer: event)
    assert await first_differences(viewer, {THE_CRIB: 1}) == {THE_CRIB: 1}


async def test_so_is_a_leak_of_the_starter(first_differences, monkeypatch):
    monkeypatch.setattr(Deal, "turned_starter", property(lambda deal: deal.starter))
    assert await first_differences(PONE, {EVERY_CARD: 0}) == {EVERY_CARD: 0}


async def test_and_of_the_secret_behind_the_shuffle(first_differences, monkeypatch):
    def careless(history, *rest):
        leak = Update(match={"rematch_of": history.summary.invitation.secret.hex()})
        return write_update(history, *rest) + leak.SerializeToString()

    write_update = updates.write_update
    monkeypatch.setattr(feed, "write_update", careless)
    assert await first_differences(SPECTATOR, {Deck(): 0}) == {Deck(): 0}
