"""Entering scorecards. One that no player could have is refused."""

from collections.abc import Iterable

from pegboard.engine.results import SKUNK_SPREAD
from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.common.language import tr
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.cards.totals import card_of
from pegboard.server.tournaments.lookups import find_entrant, wrong_stage
from pegboard.server.tournaments.scoring import Scoring
from pegboard.server.tournaments.settings import FormatName
from pegboard.server.tournaments.tournament import Tournament
from pegboard.v1.tournament_pb2 import Scorecard


class Impossible(Exception):
    """Why no player could have a card."""


def check_takes_cards(tournament: Tournament) -> None:
    if tournament.settings.format is not FormatName.ROTATION:
        raise wrong_stage(tr("Scorecards are for a rotation, such as the preset grass-roots."))


def enter_cards(tournament: Tournament, given: Iterable[Scorecard]) -> pb.TournamentEntry | None:
    check_takes_cards(tournament)
    if not tournament.rounds:
        raise wrong_stage(tr("Start the tournament first."))
    opponents, cards = scheduled_opponents(tournament), {}
    for each in given:
        name = find_entrant(tournament, each.entrant).name
        try:
            if each.entrant in cards:
                raise Impossible(tr("The card is given twice."))
            cards[each.entrant] = _read(tournament, each, opponents.get(each.entrant, []))
        except Impossible as cause:
            raise Refusal(Reason.BAD_SCORECARD, f"{name}: {cause}", entrant=each.entrant) from None
    new = [c for n, c in cards.items() if c != tournament.cards.get(n, pb.Card(entrant=n))]
    return pb.TournamentEntry(cards_entered=pb.CardsEntered(cards=new)) if new else None


def scheduled_opponents(tournament: Tournament) -> dict[int, list[int]]:
    """For each entrant, the opponent of each game that counts for them. A bye's is 0."""
    opponents: dict[int, list[int]] = {}
    for pairing in (p for each in tournament.rounds if each.is_qualifying for p in each.pairings):
        for number in set(pairing.entrants) - {pairing.extra_for}:
            opponents.setdefault(number, []).extend(
                [sum(pairing.entrants) - number] * len(pairing.games)
            )
    return opponents


def _read(tournament: Tournament, given: Scorecard, opponents: list[int]) -> pb.Card:
    totals = {
        name: getattr(given, name)
        for name in ("game_points", "wins", "spread")
        if given.HasField(name)
    }
    if not totals and not given.lines:
        return pb.Card(entrant=given.entrant)
    games, most = len(given.lines) or given.games or len(opponents), len(opponents)
    if not most:
        raise Impossible(tr("They are in no round. Pair the rounds again, from their first game."))
    if not 0 < games <= most:
        raise Impossible(
            tr(
                "The card has {games} games, and they were paired for {most}.",
                games=games,
                most=most,
            )
        )
    if given.lines:
        lines = [_read_line(tournament, given, n, opponents[n]) for n in range(games)]
        card = card_of(given.entrant, lines)
        if any(getattr(card, name) != total for name, total in totals.items()):
            spoken = f"{card.game_points}/{card.wins} {card.spread:+}"
            raise Impossible(
                tr("The lines add up to {spoken}, and not to the totals.", spoken=spoken)
            )
        return card
    if len(totals) < 3:
        raise Impossible(tr("Give the game points, the wins and the spread."))
    _check_totals(given, games, tournament.settings.scoring)
    return pb.Card(entrant=given.entrant, games=games, plus_spread=given.plus_spread, **totals)


def _read_line(tournament: Tournament, card: Scorecard, index: int, scheduled: int) -> pb.CardLine:
    """A spread in the wrong column is taken as written. The cross-check points it out."""
    line, game, scoring = card.lines[index], index + 1, tournament.settings.scoring
    opponent = line.opponent if line.HasField("opponent") else scheduled
    points, spread = line.game_points, abs(line.spread)
    if opponent and (opponent == card.entrant or opponent not in tournament.entrants):
        raise Impossible(
            tr("The opponent in game {game} is none of the other entrants.", game=game)
        )
    if points not in (0, 2, scoring.skunk_points):
        raise Impossible(
            tr("No game gives {points} game points, as game {game} has.", points=points, game=game)
        )
    if spread > scoring.target:
        raise Impossible(
            tr("No game has a spread of {spread}, as game {game} has.", spread=spread, game=game)
        )
    if points and spread and points != (worth := scoring.game(spread, won=True).game_points):
        raise Impossible(
            tr(
                "Game {game} was won by {spread}, which is {worth} game points.",
                game=game,
                spread=spread,
                worth=worth,
            )
        )
    stored = tournament.cards.get(card.entrant, pb.Card()).lines[index : index + 1]
    new = pb.CardLine(opponent=opponent, game_points=points, spread=line.spread, settled=True)
    new.settled = new in stored
    return new


def _check_totals(card: Scorecard, games: int, scoring: Scoring) -> None:
    points, wins, spread, bonus = card.game_points, card.wins, card.spread, scoring.skunk_points - 2
    if not 0 <= wins <= games:
        raise Impossible(tr("Nobody has {wins} wins in {games} games.", wins=wins, games=games))
    counts = [skunks for skunks in range(wins + 1) if 2 * wins + bonus * skunks == points]
    if not counts:
        raise Impossible(
            tr("{wins} wins cannot give {points} game points.", wins=wins, points=points)
        )
    least_plus = SKUNK_SPREAD * counts[0] + wins - counts[0]
    most_plus = scoring.target * counts[-1] + (SKUNK_SPREAD - 1) * (wins - counts[-1])
    if card.plus_spread:
        if not least_plus <= card.plus_spread <= most_plus:
            raise Impossible(
                tr(
                    "A card of {points}/{wins} has a plus spread from {least_plus} to {most_plus}.",
                    points=points,
                    wins=wins,
                    least_plus=least_plus,
                    most_plus=most_plus,
                )
            )
        least_plus = most_plus = card.plus_spread
    least, most = least_plus - scoring.target * (games - wins), most_plus - (games - wins)
    if not least <= spread <= most:
        raise Impossible(
            tr(
                "A card of {points}/{wins} has a spread from {least} to {most}, and not {spread}.",
                points=points,
                wins=wins,
                least=least,
                most=most,
                spread=spread,
            )
        )
