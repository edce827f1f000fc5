"""A club's evening, stopped in the middle, which writes every kind of entry that a log can hold."""

from functools import partial
from random import Random

from pegboard.engine import (
    Clock,
    Counting,
    Decline,
    Length,
    MatchOptions,
    NextDealer,
    OnTimeout,
    Ready,
    ResignGame,
    ResignMatch,
    Rules,
    Seat,
)
from pegboard.server.admin.operator_code import operator_code
from pegboard.server.players.accounts import Accounts
from pegboard.v1 import club_service_pb2 as clubs
from pegboard.v1 import tournament_pb2 as pb
from pegboard.v1 import tournament_service_pb2 as acts
from pegboard.v1.ladder_service_pb2 import LadderSettings
from pegboard.v1.social_service_pb2 import PHRASE_GOOD_LUCK
from tests.released.kit import act, play, settle
from tests.server.admin.backup.kit import packed
from tests.server.kit import opened_store, until
from tests.server.ladders.term import report_of
from tests.server.tournaments.kit import Event

START = 1_760_000_000.0
SHORT = MatchOptions(Rules(61))
ROSTER = b"Name,Member number,Seed\nEma,11,1\nFilip,12,2\nGita,13,3\nHrvoje,14,4\n"


class Story:
    """Its `keys` are all that those who were there would have to come back with.

    Tests read every release's samples by these keys, so add to them and rename none.
    """

    def __init__(self, club):
        self.club = club
        self.keys = {"tokens": {}, "codes": {}, "matches": {}, "tournaments": {}, "ladders": {}}

    async def tell(self):
        """Time moves only until the clocks that are to be left running have started."""
        await self._players()
        await self._matches_that_end()
        await self._tournament_that_ends()
        await self._night_on_paper()
        await self._open_with_a_consolation()
        await self._ladder()
        await self._what_is_left_open()
        await self._tournament_under_way()
        for tournament_id in self.keys[
            "tournaments"
        ].values():  # which makes those that are missing
            await self.ana.tournaments.codes(tournament_id)
        await self.ana.tournaments.season(self.season_id)  # which stores each night's summary
        await settle(self.club)
        await self.club.close_server(self.club.servers[0])
        async with opened_store(self.club.store_address) as store:  # as a killed server leaves it
            await Accounts(store, lambda: self.club.time).delete(self.leaver.me.id)
        return self.keys | {"time": self.club.time}

    async def _players(self):
        club = self.club
        self.ana, self.cedo = await club.player("Ana"), await club.player("Ched")
        self.bot = await club.player("Robo", is_bot=True)
        self.leaver, pest = await club.player("Leaver"), await club.player("Rude name")
        self.operator = await club.client()
        self.keys["codes"]["operator"] = await operator_code(club.store_address, replace=True)
        await self.operator.sign_in(self.keys["codes"]["operator"])
        await self.bot.account.revoke_others()
        await self.bot.social.block(pest.me.id)
        await self.cedo.account.rename("Čedo")
        await self.operator.operator.rename(pest.me.id, "Pest")
        await self.operator.operator.ban(pest.me.id)
        named = {"Ana": self.ana, "Čedo": self.cedo, "Robo": self.bot, "Operator": self.operator}
        self.keys["tokens"] = {name: player.token for name, player in named.items()}
        self.keys["refused_tokens"] = {"BANNED": pest.token, "TOKEN_UNKNOWN": self.leaver.token}

    async def _matches_that_end(self):
        ana, cedo = self.ana, self.cedo
        muggins = MatchOptions(Rules(61, Counting.MUGGINS))
        played = self._keep("played", await ana.challenge("Čedo", muggins, rated=True))
        await play(played, ana, cedo)

        two = MatchOptions(Rules(61), 2, Length.FIXED, Seat.SECOND, NextDealer.ALTERNATE)
        resigned = self._keep("resigned", await self.bot.challenge("steady", two, seed="sample"))
        await play(resigned, self.bot, stop=_is_dealt)
        await act(self.bot, resigned, ResignGame(1))
        await act(self.bot, resigned, ResignMatch())

        declined = self._keep("declined", await cedo.rematch(played))
        await act(ana, declined, Decline())

        called_off = self._keep("called off", await ana.invite_anyone(SHORT))
        await self.bot.join(called_off)
        await play(called_off, ana, self.bot, stop=_is_dealt)
        await self.operator.operator.call_off(called_off)

        hasty = MatchOptions(Rules(61), clock=Clock(2))
        late = self._keep("out of time", await cedo.challenge("Robo", hasty, rated=True))
        await play(late, cedo, self.bot, stop=_is_dealt)
        self._keep("lapsed", await ana.invite_anyone())
        await self.club.sleep_through(7200)  # which restarts the clocks
        await self.club.pass_time(61)
        for match_id in self.keys["matches"].values():
            await packed(self.club, match_id)

    async def _tournament_that_ends(self):
        """With real cards, and every act of a director's."""
        settings = {"over_the_board": True, "director_starts_rounds": True, "rated": True}
        event = await Event.create(self.ana, name="Last week", season="Autumn", **settings)
        self.keys["tournaments"]["finished"] = event.id
        self.season_id = event.state.tournament.season_id
        await event.import_roster(ROSTER)
        playoff = {"playoff": True, "playoff_size": 2}
        await event.direct(pb.TournamentSettings(rounds=2, format=pb.FORMAT_SWISS, **playoff))
        await event.direct(acts.SetDirector(player_name="Čedo", is_director=True))
        await event.direct(acts.NewCode(director_name="Ana"))
        await event.direct(acts.NewCode(entrant=1))
        await event.withdraw("Gita")
        await event.direct(acts.AddEntrant(entrant=3))
        await event.direct(acts.Start())
        await event.meet(("Ema", "Filip"), ("Gita", "Hrvoje"))
        await self._begin(event)
        for name in ("Ema", "Filip"):
            reporter = await event.signed_in(self.club, name)
            await reporter.tournaments.report(event.id, event.pairing(name).id, [121, 100])
        await event.wins("Gita", 95)
        await event.wins("Hrvoje", 80, round=1)  # a correction
        await self._begin(event)
        await event.enter("Ema", kind=pb.RESULT_KIND_FORFEIT, winner=event.number("Ema"))
        await event.play_round()
        await self._begin(event)
        await event.wins("Ema", game=1)
        await event.direct(acts.Finish())  # with the final unfinished
        self.keys["codes"]["Ema"] = (await event.codes())["Ema"]

    async def _night_on_paper(self):
        """Then the club finds that one of them was a member already, under another name."""
        settings = {"format": pb.FORMAT_ROTATION, "rounds": 1, "over_the_board": True}
        event = await Event.create(self.ana, ["Iva", "Jure", "Kata", "Luka"], **settings)
        self.keys["tournaments"]["on paper"] = event.id
        await event.direct(acts.SetAnchor(entrant=event.number("Iva"), is_anchor=True))
        await event.direct(acts.Start())
        await event.direct(acts.Announce(text="Tea at eight"))
        line = pb.ScorecardLine(game_points=2, spread=7)
        by_lines = pb.Scorecard(entrant=event.number("Iva"), lines=[line])
        loser = event.number(event.opponent("Iva"))
        by_totals = pb.Scorecard(entrant=loser, game_points=0, wins=0, spread=-7)
        await event.direct(acts.EnterCards(cards=[by_lines, by_totals]))

        await self.ana.clubs.rename("Split Peggers")
        club = await self.ana.clubs.change(clubs.AddMember(name="Katarina", member_number="15"))
        ids = {member.name: member.id for member in club.members}
        await self.ana.clubs.change(
            clubs.MergeMembers(member_id=ids["Kata"], into_id=ids["Katarina"])
        )
        await self.ana.clubs.change(clubs.EditMember(member_id=ids["Luka"], name="Luka Babić"))

    async def _open_with_a_consolation(self):
        settings = {"rounds": 1, "playoff": True, "playoff_size": 2}
        event = await Event.with_cards(self.ana, ["Mia", "Niko", "Olga", "Pero"], **settings)
        await event.play_round()
        consolation = await self.ana.tournaments.create_consolation(event.id)
        self.keys["tournaments"] |= {"open": event.id, "consolation": consolation.tournament.id}

        losses = {"format": pb.FORMAT_DOUBLE_ELIMINATION, "best_of": 1}
        event = await Event.with_cards(self.ana, ["Mia", "Niko", "Olga", "Pero"], **losses)
        await event.play_round()
        self.keys["tournaments"]["double elimination"] = event.id

    async def _ladder(self):
        """With a version that works, one that fails, and a batch that is still out."""
        teacher, ladders = self.ana.ladders, self.cedo.ladders
        ladder = await teacher.create(LadderSettings(name="Term"))
        self.keys["ladders"]["term"], self.keys["codes"]["ladder"] = ladder.id, ladder.entry_code
        await ladders.join(ladder.entry_code)
        await self.bot.ladders.join(ladder.entry_code)
        await teacher.change(ladder.id, remove_entrant="Robo")
        good, bad = [await ladders.submit(ladder.id, {"bot.py": b"# %d" % n}) for n in (1, 2)]
        strengths, random = {good.id: 1550, bad.id: None}, Random(1)
        for _ in range(3):
            batch = (await teacher.lease(ladder.id)).batch
            await teacher.report(report_of(random, ladder.id, batch, strengths))
        assert (await teacher.lease(ladder.id)).batch.id
        await (await self.club.player("Čedo again")).ladders.join(ladder.entry_code)
        await teacher.change(ladder.id, hand_over={"old_name": "Čedo", "new_name": "Čedo again"})

    async def _begin(self, event):
        if not event.state.rounds[-1].begun:
            await event.direct(acts.Start())

    async def _what_is_left_open(self):
        ana, cedo = self.ana, self.cedo
        lenient = MatchOptions(Rules(61), clock=Clock(3, 2, OnTimeout.MOVE))
        timed = self._keep("timed", await ana.challenge("Čedo", lenient))
        await play(timed, ana, cedo, stop=lambda update: update.view and update.view.count)
        await ana.social.say(timed, phrase=PHRASE_GOOD_LUCK)
        await cedo.social.say(timed, "Hvala, također!")
        await self.club.pass_time(6)  # so a card is played for one of them

        lobby = self._keep("open invitation", await ana.invite_anyone(SHORT))
        await act(ana, lobby, Ready(b"Ana's"), (await ana.get_match(lobby)).prompt.id)
        invitation = await cedo.invite_with_code(SHORT)
        self._keep("invitation by code", invitation)
        self._keep("waiting for a pair", await cedo.quick_pair(SHORT))
        self.keys["codes"]["join"] = invitation.join_code
        self.keys["codes"]["Ana's device"] = await ana.account.device_code()

    async def _tournament_under_way(self):
        """Online, in its first round, with a knockout to come."""
        settings = {"rounds": 1, "playoff": True, "playoff_size": 2, "best_of": 1, "target": 61}
        settings |= {"odd_field": pb.ODD_FIELD_BYE}
        event = await Event.create(self.ana, name="Tonight", season="Autumn", **settings)
        self.keys["tournaments"]["under way"] = event.id
        self.keys["codes"]["entry"] = event.state.entry_code
        for player in (self.ana, self.cedo):
            await player.tournaments.register(event.state.entry_code)
        await event.import_roster(b"Name,Member number\nEma,11\nFilip,12\nGita,13\n")
        for name in ("Ema", "Filip"):
            await event.direct(acts.SetVenue(entrant=event.number(name), over_the_board=True))
        limited = await event.direct(acts.NewCode(entrant=event.number("Čedo")))
        self.keys["codes"]["Čedo, tonight only"] = limited.code.code
        await event.direct(acts.Start())
        await event.meet(("Ana", "Čedo"), ("Ema", "Filip"))  # and Gita has the bye
        await event.until(lambda event: event.pairing("Ana").games[0].match_id)
        game = self.keys["matches"]["tournament game"] = event.pairing("Ana").games[0].match_id
        await play(game, self.ana, self.cedo, stop=lambda update: update.view and update.view.count)
        for paused in (True, False):
            await event.direct(acts.Pause(paused=paused))
            await until(partial(self._is_paused, game, paused))
        ema = await event.signed_in(self.club, "Ema")
        await ema.tournaments.report(event.id, event.pairing("Ema").id, [61, 40])

    async def _is_paused(self, match_id, paused):
        return (await self.ana.get_match(match_id)).message.match.paused == paused

    def _keep(self, name, update):
        self.keys["matches"][name] = update.match_id
        return update.match_id


def _is_dealt(update):
    return update.view
