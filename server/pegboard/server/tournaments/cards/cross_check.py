"""Comparing scorecards with each other, and settling them by the ACC's rule 12.2."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from pegboard.server.common.language import tr
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.cards.totals import card_of
from pegboard.server.tournaments.formats import format_of
from pegboard.server.tournaments.formats.rotation import Rotation
from pegboard.server.tournaments.scoring import UNPLAYED_SPREAD, Scoring
from pegboard.server.tournaments.tournament import Tournament

GRASS_ROOTS_CARD = 12
"""The game points from which a card counts in a Grass Roots season."""


class Claim(NamedTuple):
    won: bool
    spread: int
    """Below zero if it is in the minus column, and 0 if it is missing."""
    qualifies: bool = True


class Problem(NamedTuple):
    description: str
    entrants: tuple[int, ...] = ()
    settled: dict[tuple[int, int], pb.CardLine] | None = None
    """The lines that would settle it, by entrant and index."""


def settle(first: Claim, second: Claim) -> tuple[int, int] | None:
    """The spread that each gets, or None if neither card has one. It is above zero for a win."""
    if not (first.spread or second.spread):
        return None
    one, other = first.spread or -second.spread, second.spread or -first.spread
    if first.won != second.won:
        sign = 1 if first.won else -1
        one, other = sign * abs(one), -sign * abs(other)
    elif (one > 0) == (other > 0):
        return -abs(one), -abs(other)
    # A doubt goes against a qualifier. Between two of a kind, it goes against both.
    one, other = min(one, -other), min(other, -one)
    if first.qualifies == second.qualifies:
        return one, other
    return (one, -one) if first.qualifies else (-other, other)


def problems(tournament: Tournament) -> list[Problem]:
    if not tournament.cards:
        return []
    found = list(_disagreements(tournament))
    return found or list(_imbalances(tournament))


def settle_cards(tournament: Tournament, entrants: Collection[int]) -> pb.TournamentEntry | None:
    lines = {number: list(card.lines) for number, card in tournament.cards.items()}
    changed = set()
    for problem in _disagreements(tournament):
        if problem.settled and (not entrants or set(problem.entrants) == set(entrants)):
            for (number, index), line in problem.settled.items():
                lines[number][index] = line
                changed.add(number)
    cards = [card_of(number, lines[number]) for number in sorted(changed)]
    entered = pb.CardsEntered(cards=cards, by_cross_check=True)
    return pb.TournamentEntry(cards_entered=entered) if cards else None


def spoken(line: pb.CardLine) -> str:
    return f"{line.game_points} {line.spread:+}" if line.spread else f"{line.game_points} ?"


def _disagreements(tournament: Tournament) -> Iterator[Problem]:
    cards, scoring, qualifiers = (
        tournament.cards,
        tournament.settings.scoring,
        _qualifiers(tournament),
    )
    extra = Counter(
        (sum(p.entrants) - p.extra_for, p.extra_for)
        for each in tournament.rounds
        for p in each.pairings
        if p.extra_for
    )
    games: dict[tuple[int, int], list[int]] = {}  # the indexes of one's lines against the other
    for number, card in cards.items():
        for index, line in enumerate(card.lines):
            games.setdefault((number, line.opponent), []).append(index)

    for (one, other), indexes in games.items():
        name, opponent = tournament.entrants[one].name, tournament.entrants.get(other)
        theirs = games.get((other, one), [])
        for index, their_index in zip(indexes, theirs, strict=False):
            ours, yours = cards[one].lines[index], cards[other].lines[their_index]
            agree = _is_sound(ours) and _is_sound(yours) and ours.spread == -yours.spread
            if opponent and one < other and not agree and not (ours.settled and yours.settled):
                claims = [
                    Claim(e.game_points > 0, e.spread, n in qualifiers)
                    for n, e in ((one, ours), (other, yours))
                ]
                spreads = settle(*claims)
                settled = spreads and {
                    (one, index): _line(other, spreads[0], scoring),
                    (other, their_index): _line(one, spreads[1], scoring),
                }
                sentence = tr(
                    "{name} has {ours} against {other_name}, who has {yours}.",
                    name=name,
                    ours=spoken(ours),
                    other_name=opponent.name,
                    yours=spoken(yours),
                )
                yield Problem(sentence, (one, other), settled)
        unmatched = indexes[len(theirs) :]
        if (
            opponent
            and len(unmatched) > extra[one, other]
            and other in cards
            and cards[other].lines
        ):
            yield Problem(
                tr(
                    "{name} has a game against {other_name}, whose card lacks it.",
                    name=name,
                    other_name=opponent.name,
                ),
                (one, other),
            )
        for index in (index for index in unmatched if not _is_sound(cards[one].lines[index])):
            game = index + 1
            yield Problem(
                tr(
                    "{name}'s spread in game {game} is missing, or in the wrong column.",
                    name=name,
                    game=game,
                ),
                (one,),
            )


def _imbalances(tournament: Tournament) -> Iterator[Problem]:
    """Every game has one winner and no net spread, except a game that counts for one player."""
    rules = Rotation(tournament)
    if rules.awaited() or any(
        line.settled for card in tournament.cards.values() for line in card.lines
    ):
        return
    totals, pairings = rules.totals(), rules.counted_pairings()
    if any(not tally.wins + tally.losses for tally in totals.values()):
        return  # a dropout has not handed a card in
    byes = sum(len(p.games) for p in pairings if not p.table)
    unplayed = [
        line for card in tournament.cards.values() for line in card.lines if not line.opponent
    ]
    byes = max(byes, sum(line.game_points > 0 for line in unplayed))
    extra = sum(len(p.games) for p in pairings if p.extra_for)
    wins, losses = sum(t.wins for t in totals.values()), sum(t.losses for t in totals.values())
    spread, surplus = sum(t.spread for t in totals.values()), wins - byes - losses
    if abs(surplus) > extra or (surplus - extra) % 2:
        yield Problem(
            tr(
                "The cards have {wins} wins and {losses} losses in all, which does not balance.",
                wins=wins,
                losses=losses,
            )
        )
    left, target = spread - UNPLAYED_SPREAD * byes, tournament.settings.target
    is_explained = (
        0 < left * surplus <= target
        if extra == 1 and abs(surplus) == 1
        else abs(left) <= extra * target
    )
    if is_explained:
        return
    net = f"{spread:+}" if spread else "0"
    if extra or byes:
        sentence = tr(
            "The spreads add up to {net}. They should add up to the spread of the games that are "
            "on one card only: byes, and extra games.",
            net=net,
        )
    else:
        sentence = tr("The spreads add up to {net}, which does not balance.", net=net)
    yield Problem(sentence)


def _qualifiers(tournament: Tournament) -> set[int]:
    rules = format_of(tournament)
    if size := rules.playoff_places():
        return {line.who for line in rules.places() if line.place <= size}
    return {n for n, tally in rules.totals().items() if tally.game_points >= GRASS_ROOTS_CARD}


def _is_sound(line: pb.CardLine) -> bool:
    return line.spread > 0 if line.game_points else line.spread < 0


def _line(opponent: int, spread: int, scoring: Scoring) -> pb.CardLine:
    points = scoring.game(abs(spread), won=spread > 0).game_points
    return pb.CardLine(opponent=opponent, game_points=points, spread=spread, settled=True)
