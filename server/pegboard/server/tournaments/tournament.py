"""A tournament's state, folded from its log. The commands have checked each entry already."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from pegboard.server.common.ids import derive_id
from pegboard.server.players.names import name_key
from pegboard.server.players.player import Player
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.rounds import Entrant, Game, Pairing, Round, RoundKind
from pegboard.server.tournaments.scoring import How, Result, Tally
from pegboard.server.tournaments.settings import FormatName, OddField, from_json


class CallOff(NamedTuple):
    match_id: str


class Rate(NamedTuple):
    pairing: Pairing
    game: Game


class ListFor(NamedTuple):
    player_id: str


FollowUp = CallOff | Rate | ListFor
"""Work in other logs that follows from an entry. Each is safe to do again."""


class Tournament:
    def __init__(self, tournament_id: str, first: pb.TournamentEntry) -> None:
        self.id = tournament_id
        self.log = [first]
        self.created_at = first.time_ms / 1000
        self.secret = first.created.secret
        self.entry_code = first.created.entry_code
        self.settings = from_json(first.created.settings)
        self.creator = read_person(first.actor)
        self.club_id = first.created.club_id or self.creator.id
        directors = [self.creator, *map(read_person, first.created.directors)]
        self.directors = {director.id: director for director in directors}
        self.main_event_id, self.consolation_id = first.created.main_event_id, ""
        self.cards: dict[int, pb.Card] = {}
        self.entrants: dict[int, Entrant] = {}
        self.by_player: dict[str, Entrant] = {}
        self.rounds: list[Round] = []
        self.pairings: dict[int, Pairing] = {}
        """By id, with those of rounds that were paired again."""
        self.fixed_pairs: list[tuple[int, int]] = []
        """Who is to meet in the next round that is paired."""
        self.dropped_round: Round | None = None
        """The round that finishing early dropped, for as long as it could be played as it was."""
        self.announcement = ""
        self.has_started = self.is_paused = self.was_ended = False
        self.requests: set[tuple[str, str]] = set()
        self.follow_ups: list[FollowUp] = [ListFor(id_) for id_ in self.directors]

    @property
    def version(self) -> int:
        return len(self.log)

    @property
    def season_id(self) -> str:
        season = self.settings.season
        return derive_id("season", self.club_id, name_key(season), "") if season else ""

    @property
    def active(self) -> list[int]:
        return [number for number, entrant in self.entrants.items() if not entrant.withdrawn]

    @property
    def latest(self) -> Round | None:
        return self.rounds[-1] if self.rounds else None

    @property
    def current_pairings(self) -> list[Pairing]:
        """Those of the latest round or, where all rounds are paired at the start, of them all."""
        if self.is_on_paper:
            return [pairing for each in self.rounds for pairing in each.pairings]
        return self.latest.pairings if self.latest else []

    @property
    def is_on_paper(self) -> bool:
        """Whether no round waits for the results of the one before. A playoff's rounds do."""
        is_qualifying = not self.latest or self.latest.is_qualifying
        return self.settings.format is FormatName.ROTATION and is_qualifying

    @property
    def is_running(self) -> bool:
        return self.has_started and not self.was_ended

    @property
    def seeds(self) -> dict[int, int]:
        """Each seeded entrant's seed, from 1."""
        seeded = [number for each in self.rounds for number in each.seeds]
        return {number: seed for seed, number in enumerate(seeded, 1)}

    def rounds_of(self, kind: RoundKind) -> list[Round]:
        return [each for each in self.rounds if each.kind is kind]

    def stands(self, pairing: Pairing) -> bool:
        """False once its round has been paired again."""
        number = pairing.round.number
        return number <= len(self.rounds) and self.rounds[number - 1] is pairing.round

    def online_now(self, pairing: Pairing) -> list[Game]:
        """The pairing's games that should have a match under way."""
        is_on = pairing.round is self.latest and pairing.round.begun and not self.was_ended
        if not is_on or pairing.over_the_board:
            return []
        return pairing.open_games if self.settings.for_bots else pairing.open_games[:1]

    def online_games(self, pairings: Iterable[Pairing]) -> list[tuple[Pairing, Game]]:
        return [(pairing, game) for pairing in pairings for game in self.online_now(pairing)]

    def game_key(self, pairing: Pairing, game: Game) -> str:
        # With the entrants, in case a failover lost another pairing that had this id.
        return f"{self.id}/{pairing.id}/{game.number}/{'-'.join(map(str, pairing.entrants))}"

    def match_id(self, pairing: Pairing, game: Game) -> str:
        return derive_id("game", self.game_key(pairing, game), str(game.revision), "")

    def apply(self, entry: pb.TournamentEntry) -> None:
        self.log.append(entry)
        if entry.request_id:
            self.requests.add((entry.actor.id, entry.request_id))
        if entry.results or entry.settings_changed or entry.HasField("paired"):
            self.dropped_round = None
        match entry.WhichOneof("kind"):
            case "settings_changed":
                self.settings = from_json(entry.settings_changed)
                self._give_byes()
            case "entered":
                for new in entry.entered.entrants:
                    self._enter(new)
            case "withdrawn":
                entrant = self.entrants[entry.withdrawn.entrant]
                entrant.withdrawn, entrant.barred = True, entry.withdrawn.by_director
                entrant.loses_byes = entry.withdrawn.loses_byes
                self._give_byes()
            case "reinstated":
                entrant = self.entrants[entry.reinstated]
                entrant.withdrawn = entrant.barred = entrant.loses_byes = False
                self._give_byes()
            case "started":
                self.has_started = True
            case "paired":
                self._add_round(entry.paired)
            case "begun":
                self._touch(self.rounds[-1]).begun = True
            case "unpaired":
                for _ in range(1 + entry.unpaired.earlier_rounds):
                    self._drop_round([(p.entrants[0], p.entrants[1]) for p in entry.unpaired.fixed])
            case "reported":
                report, pairing = entry.reported, self.pairings[entry.reported.pairing_id]
                pairing.games[report.game - 1].reports[report.side] = tuple(report.scores)
                self._touch(pairing.round)
            case "announced":
                self.announcement = entry.announced
            case "paused":
                self.is_paused = entry.paused
            case "director_set":
                self._set_director(entry.director_set)
            case "venue_set":
                self._set_venue(entry.venue_set)
            case "finished":
                self._end(entry)
            case "anchor_set":
                self.entrants[entry.anchor_set.entrant].is_anchor = entry.anchor_set.is_anchor
            case "cards_entered":
                self.cards |= {card.entrant: card for card in entry.cards_entered.cards}
                self.cards = {number: card for number, card in self.cards.items() if card.games}
            case "consolation_made":
                self.consolation_id = entry.consolation_made
        for update in entry.updates:
            self.entrants[update.entrant].name = update.name
            self._know_as(self.entrants[update.entrant], update.other_player_ids)
        for result in entry.results:
            self._take_result(result)

    def _enter(self, new: pb.NewEntrant) -> None:
        number, player = len(self.entrants) + 1, read_person(new.player)
        entrant = Entrant(number, player, new.name, new.member_number, new.seed, bool(self.rounds))
        entrant.partner = read_person(new.partner) if new.HasField("partner") else None
        self.entrants[number] = entrant
        for each in entrant.players:
            self.by_player[each.id] = entrant
            self.follow_ups.append(ListFor(each.id))
        self._know_as(entrant, new.other_player_ids)

    def _know_as(self, entrant: Entrant, other_player_ids: Iterable[str]) -> None:
        """A player who has entered in their own right stays that entrant."""
        for player_id in entrant.other_player_ids:
            if self.by_player.get(player_id) is entrant:
                del self.by_player[player_id]
        entrant.other_player_ids = tuple(other_player_ids)
        for player_id in entrant.other_player_ids:
            self.by_player.setdefault(player_id, entrant)
            self.follow_ups.append(ListFor(player_id))

    def _give_byes(self) -> None:
        """Whether somebody who was left over has a bye goes by the settings as they are now."""
        settings = self.settings
        has_byes = (
            settings.odd_field is OddField.BYE and settings.format is not FormatName.ROUND_ROBIN
        )
        for each in self.rounds_of(RoundKind.MAIN):
            for pairing in (pairing for pairing in each.pairings[-1:] if not pairing.table):
                has_bye = has_byes and not self.entrants[pairing.entrants[0]].loses_byes
                if has_bye != bool(pairing.games):
                    self._set_bye(pairing, settings.games_per_pairing * has_bye)
                    self._touch(each)

    def _set_bye(self, pairing: Pairing, games: int) -> None:
        pairing.games = [Game(number) for number in range(1, games + 1)]
        pairing.tallies, pairing.results_in = [Tally()], 0
        for game in pairing.games:
            pairing.set_result(game, Result(How.BYE, 0), self.settings.scoring)

    def _add_round(self, paired: pb.Paired) -> None:
        number, kind = len(self.rounds) + 1, RoundKind[paired.kind]
        new = Round(number, kind, paired.begun, list(paired.seeds), paired.bracket_size)
        table = 0
        for pair in paired.pairs:
            table += (is_game := len(pair.entrants) == 2)
            pairing = Pairing(
                len(self.pairings) + 1,
                new,
                table if is_game else 0,
                pair.position,
                tuple(pair.entrants),
                pair.over_the_board,
                [Game(number) for number in range(1, pair.games + 1)],
                [Tally() for _ in pair.entrants],
                is_fixed=tuple(pair.entrants) in self.fixed_pairs,
                extra_for=pair.extra_for,
                bracket=pair.bracket,
            )
            if not is_game:
                self._set_bye(pairing, pair.games)
            self.pairings[pairing.id] = pairing
            new.pairings.append(pairing)
        self.rounds.append(self._touch(new))
        self.fixed_pairs = []

    def _drop_round(self, fixed_pairs: list[tuple[int, int]]) -> None:
        for pairing in self.rounds.pop().pairings:
            self._call_off(pairing, pairing.open_games)
        self.fixed_pairs = fixed_pairs
        if self.latest:
            self._touch(self.latest)  # a correction may have left it a game to play

    def _end(self, entry: pb.TournamentEntry) -> None:
        if entry.drops_round:
            self.dropped_round = self.rounds[-1]
            self._drop_round(self.dropped_round.fixed_pairs)
        for pairing in self._touch(self.latest).pairings if self.latest else ():
            self._call_off(pairing, pairing.open_games)
        if entry.restores_round and self.dropped_round:
            self.rounds.append(self._touch(self.dropped_round))
            self.dropped_round, self.fixed_pairs = None, []
        self.was_ended = entry.finished

    def _set_director(self, change: pb.DirectorSet) -> None:
        player = read_person(change.player)
        if change.is_director:
            self.directors[player.id] = player
            self.follow_ups.append(ListFor(player.id))
        else:
            self.directors.pop(player.id, None)

    def _set_venue(self, change: pb.VenueSet) -> None:
        if change.entrant:
            self.entrants[change.entrant].over_the_board = change.over_the_board
            return
        pairing = self.pairings[change.pairing_id]
        self._call_off(pairing, pairing.open_games)
        for game in pairing.open_games:
            game.reports.clear()
        pairing.over_the_board = change.over_the_board
        self._touch(pairing.round)

    def _take_result(self, stored: pb.GameResult) -> None:
        pairing = self.pairings[stored.pairing_id]
        game, result = pairing.games[stored.game - 1], read_result(stored)
        if stored.from_match:
            game.played_in = self.match_id(pairing, game)
        else:
            self._call_off(pairing, [game])
            if self.settings.rated:
                self.follow_ups.append(Rate(pairing, game))
        was_decided = pairing.is_decided
        pairing.set_result(game, result, self.settings.scoring)
        game.from_match = stored.from_match
        if pairing.is_decided and not was_decided:  # a knockout's pairing can end early
            self._call_off(pairing, [spare for spare in pairing.games if not spare.result])
        self._touch(pairing.round).begun |= bool(result and result.was_played)

    def _call_off(self, pairing: Pairing, games: list[Game]) -> None:
        """The online match of each of these games, if it has one, no longer counts."""
        for game in games:
            if not pairing.over_the_board and not game.result:
                self.follow_ups.append(CallOff(self.match_id(pairing, game)))
            game.revision += 1

    def _touch(self, changed: Round) -> Round:
        changed.version = self.version
        return changed


def read_person(stored: pb.Person) -> Player:
    return Player(stored.id, stored.name, stored.is_bot, stored.is_house)


def write_person(player: Player) -> pb.Person:
    return pb.Person(id=player.id, name=player.name, is_bot=player.is_bot, is_house=player.is_house)


def read_result(stored: pb.GameResult) -> Result | None:
    winner = stored.winner if stored.HasField("winner") else None
    return Result(How[stored.kind], winner, tuple(stored.scores)) if stored.kind else None


def write_result(
    pairing: Pairing, game: Game, result: Result | None, *, from_match: bool = False
) -> pb.GameResult:
    return pb.GameResult(
        pairing_id=pairing.id,
        game=game.number,
        kind=result.how.name if result else "",
        winner=result.winner if result else None,
        scores=result.scores if result else (),
        from_match=from_match,
        is_correction=game.result is not None,
    )
