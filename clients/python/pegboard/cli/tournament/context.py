"""What every command has: a server, the tournament that is meant, and a way to report."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pegboard.cli.connecting import SignedOut, recall
from pegboard.cli.errors import Mistake
from pegboard.cli.output import print_json, say, say_unbroken
from pegboard.cli.paging import first
from pegboard.cli.tournament import reports
from pegboard.cli.tournament.advice import Advice, advice_for
from pegboard.cli.tournament.current import CurrentTournament, current_on, last_used, remember
from pegboard.cli.tournament.showing import is_on_paper, say_round
from pegboard.client import Client, ServerError
from pegboard.client.tournaments import Act
from pegboard.v1.player_service_pb2 import GetServerResponse
from pegboard.v1.tournament_pb2 import TOURNAMENT_STAGE_FINISHED, TournamentState
from pegboard.v1.tournament_service_pb2 import DirectResponse

if TYPE_CHECKING:
    from pegboard.cli.play.keyboard import Keyboard

_RECENT = 20


@dataclass
class TournamentContext:
    client: Client
    server: str
    name: str | None
    """Who the user said that they are."""
    named: str | None
    """The tournament, if the user named one."""
    as_json: bool
    about: GetServerResponse
    says_yes: bool = False
    """Whether the user has agreed beforehand to whatever the command discards."""
    state: TournamentState = field(default_factory=TournamentState)
    _notes: list[str] = field(default_factory=list)
    _pairings_seen: list[int] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.state.tournament.id

    @property
    def title(self) -> str:
        return self.state.tournament.settings.name

    @property
    def memory(self) -> CurrentTournament:
        return current_on(self.server, self.about.server_id)

    @cached_property
    def keyboard(self) -> "Keyboard":
        from pegboard.cli.play.keyboard import Keyboard  # its package is slow to import

        return Keyboard()

    @property
    def can_ask(self) -> bool:
        return not self.as_json and self.keyboard.is_terminal

    def make_current(self, *, organiser: str = "") -> None:
        remember(self.server, self.about.server_id, self.id, organiser=organiser)

    async def look(self) -> TournamentState:
        """As whoever the user is already. Looking signs nobody up."""
        with suppress(SignedOut):
            await recall(self.client, self.server, self.name)
        wanted = self.named or self.memory.tournament or await self._only_one()
        try:
            self.state = await self.client.tournaments.get(wanted.strip())
        except ServerError as error:
            if error.reason != "TOURNAMENT_NOT_FOUND":
                raise
            raise Mistake(
                f"{error} `pegboard tournament list` shows those that there are."
            ) from None
        self._pairings_seen = self._latest_pairings()
        return self.state

    async def look_as_director(self) -> TournamentState:
        """The organiser's laptop may have been used to play since, under another name."""
        directors = [each.name for each in (await self.look()).tournament.directors]
        for name in [] if self.name else directors:
            with suppress(SignedOut):
                if not self.state.you_direct and await recall(self.client, self.server, name):
                    self.state = await self.client.tournaments.get(self.id)
        if not self.state.you_direct:
            raise Mistake(
                f"Only a director of {self.title} can do that: {', '.join(directors)}. If you are "
                "one and have lost your sign-in, the server's operator can give you a new code."
            )
        return self.state

    async def look_as_entrant(self) -> TournamentState:
        if not (await self.look()).your_entrant:
            raise Mistake(
                f"You are not in {self.title}. If you have a sign-in code, "
                "start with `pegboard sign-in CODE`."
            )
        return self.state

    async def direct(self, act: Act) -> DirectResponse:
        """Asks first if it would discard anything. A script is told so afterwards, in the notes."""
        ask_first = self.can_ask and not self.says_yes
        response = await self.client.tournaments.direct(self.id, act, ask_first=ask_first)
        if warnings := list(response.warnings):
            if not await self.ask("\n".join([*warnings, "Go ahead?"]), "add --yes"):
                raise Mistake("Nothing was changed.")
            response = await self.client.tournaments.direct(self.id, act)
        self.state = response.state
        self._notes += [note for note in response.notes if note not in warnings]
        return response

    async def ask(self, question: str, without_terminal: str) -> bool:
        """A question of yes or no. A script cannot be asked, so it is told what to do instead."""
        if not self.can_ask:
            raise Mistake(f"{question} Nothing was changed. To answer, {without_terminal}.")
        say(f"{question} (yes or no)", "yellow")
        while True:
            await self.keyboard.next_line()
            if (answer := self.keyboard.take()) is None:
                raise Mistake("Nothing was changed.")
            if answer.lower() in ("y", "yes", "n", "no"):
                return answer.lower().startswith("y")
            say("Type yes or no.")

    def tell(self, sentence: str, notes: Iterable[str] = (), **facts: object) -> None:
        """What an act did, what follows from it, and what to do next."""
        notes = [*self._notes, *notes]
        if self.as_json:
            report = {"message": sentence, "notes": notes, **facts}
            print_json(report | {"tournament": reports.tournament_json(self.state.tournament)})
            return
        say(sentence, "bold")
        for note in notes:
            (say_unbroken if "pegboard " in note else say)(note, "yellow")
        if any("pair it again" in note for note in notes):
            say_unbroken(f"    {self.typed('tournament pair-again')}", "bold")
        if any("reseat from the next" in note for note in notes):
            say_unbroken(f"    {self.typed('tournament reseat GAME')}", "bold")
        is_over = self.state.tournament.stage == TOURNAMENT_STAGE_FINISHED
        if (
            self._latest_pairings() not in (self._pairings_seen, [])
            and not is_over
            and not is_on_paper(self.state)
        ):
            say()
            say_round(self.state, self.state.rounds[-1])
        self.advise()

    def advise(self, advice: Advice | None = None) -> None:
        sentence, commands = advice or advice_for(self.state)
        say()
        say(sentence)
        for words in commands:
            say_unbroken(f"    {self.typed(words)}", "bold")

    def typed(self, words: str) -> str:
        """The command as the user must type it, to reach this server and this tournament."""
        if not words.startswith("tournament "):  # a player's, on a machine of their own
            return f"pegboard {words} --server {self._address_for_others()}"
        server = f" --server {self.server}" * (last_used().server != self.client.address)
        which = f" -t {self.id}" * (self.memory.tournament != self.id)
        return f"pegboard {words}{which}{server}"

    def _address_for_others(self) -> str:
        host, _, port = self.client.address.rpartition(":")
        if host in ("localhost", "127.0.0.1", "[::1]") and self.about.local_url:
            return f"{urlsplit(self.about.local_url).netloc.rpartition(':')[0]}:{port}"
        return self.server

    def _latest_pairings(self) -> list[int]:
        return [pairing.id for each in self.state.rounds[-1:] for pairing in each.pairings]

    async def _only_one(self) -> str:
        recent = await first(_RECENT, self.client.tournaments.all(mine=bool(self.client.token)))
        unfinished = [each for each in recent if each.stage != TOURNAMENT_STAGE_FINISHED]
        if len(unfinished or recent) == 1:
            return (unfinished or recent)[0].id
        raise Mistake(
            "No tournament is chosen. Make one with `pegboard tournament create`, or find one with "
            "`pegboard tournament list` and choose it with `pegboard tournament use ID`."
        )
