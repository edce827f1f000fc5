"""The entries of the log as sentences, which say who did what."""

import json
from dataclasses import asdict

from pegboard.server.common.language import tr
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.lookups import reported_scores, where
from pegboard.server.tournaments.rounds import Pairing
from pegboard.server.tournaments.scoring import How, Result
from pegboard.server.tournaments.settings import from_json
from pegboard.server.tournaments.tournament import Tournament, read_result

_MOST_LISTED = 50


def is_listed(entry: pb.TournamentEntry) -> bool:
    return entry.HasField("actor") or entry.HasField("paired") or entry.started


def describe(tournament: Tournament, place: int) -> str:
    """What the entry at that place in the log did."""
    entry = tournament.log[place]
    sentences = [_describe_kind(tournament, entry, place)]
    for stored in entry.results[:_MOST_LISTED]:
        pairing = tournament.pairings[stored.pairing_id]
        result = _describe_result(tournament, pairing, read_result(stored))
        game = where(pairing, pairing.games[stored.game - 1])
        game = tr("Corrected {game}", game=game.lower()) if stored.is_correction else game
        sentences.append(f"{game}: {result}.")
    if len(entry.results) > _MOST_LISTED:
        sentences.append(tr("And {count} more results.", count=len(entry.results) - _MOST_LISTED))
    return " ".join(filter(None, sentences))


def _describe_kind(tournament: Tournament, entry: pb.TournamentEntry, place: int) -> str:
    def name(number: int) -> str:
        return tournament.entrants[number].name

    match entry.WhichOneof("kind"):
        case "created":
            return tr("Created the tournament.")
        case "settings_changed":
            return tr("Changed {changes}.", changes=_changes(tournament, place))
        case "entered":
            names = _listed([new.name for new in entry.entered.entrants])
            return tr("Entered {names}.", names=names)
        case "withdrawn":
            return tr("Withdrew {name}.", name=name(entry.withdrawn.entrant))
        case "reinstated":
            return tr("Brought {name} back.", name=name(entry.reinstated))
        case "started":
            return tr("Started the tournament.")
        case "paired":
            return tr("Paired round {number}.", number=_round_at(tournament, place))
        case "begun":
            return tr("Started round {number}.", number=_round_at(tournament, place))
        case "unpaired":
            return tr(
                "Asked for round {number} to be paired again.",
                number=_round_at(tournament, place) + 1,
            )
        case "reported":
            report, pairing = entry.reported, tournament.pairings[entry.reported.pairing_id]
            said = reported_scores(tournament, pairing, report.scores)
            return (
                tr("Confirmed.")
                if entry.results
                else tr("Reported {place}: {said}.", place=where(pairing).lower(), said=said)
            )
        case "announced" if entry.announced:
            return tr("Announced: {text}", text=entry.announced)
        case "announced":
            return tr("Took the announcement down.")
        case "paused":
            return tr("Paused every clock.") if entry.paused else tr("Started the clocks again.")
        case "director_set":
            who = entry.director_set.player.name
            return (
                tr("Named {who} a director.", who=who)
                if entry.director_set.is_director
                else tr("Removed {who}.", who=who)
            )
        case "venue_set":
            change = entry.venue_set
            what = (
                name(change.entrant)
                if change.entrant
                else where(tournament.pairings[change.pairing_id]).lower()
            )
            return (
                tr("Moved {what} to real cards.", what=what)
                if change.over_the_board
                else tr("Moved {what} online.", what=what)
            )
        case "anchor_set":
            who = name(entry.anchor_set.entrant)
            return (
                tr("Made {who} an anchor.", who=who)
                if entry.anchor_set.is_anchor
                else tr("Let {who} move.", who=who)
            )
        case "cards_entered":
            cards = _listed(
                [f"{name(card.entrant)} {_spoken(card)}" for card in entry.cards_entered.cards]
            )
            if entry.cards_entered.by_cross_check:
                return tr("Settled by cross-checking: {cards}.", cards=cards)
            return tr("Entered cards: {cards}.", cards=cards)
        case "consolation_made":
            return tr("Made a consolation.")
        case "code_issued":
            return tr("Gave {name} a new code.", name=name(entry.code_issued))
        case "director_code_issued":
            return tr("Gave the director {name} a new code.", name=entry.director_code_issued.name)
        case "finished":
            return (
                tr("Ended the tournament.")
                if entry.finished
                else tr("Took the tournament up again.")
            )
    return ""


def _describe_result(tournament: Tournament, pairing: Pairing, result: Result | None) -> str:
    if result is None:
        return tr("no result yet")
    names = [tournament.entrants[number].name for number in pairing.entrants]
    ending = {
        How.RESIGNED: tr(" by resignation"),
        How.OUT_OF_TIME: tr(" on time"),
        How.NO_SHOW: tr(" by a no-show"),
        How.FORFEIT: tr(" by forfeit"),
    }.get(result.how, "")
    if result.winner is None:
        return tr("{first} and {second} both lost", first=names[0], second=names[1]) + ending
    sides = result.winner, 1 - result.winner
    scores = " " + "-".join(str(result.scores[side]) for side in sides) if result.scores else ""
    return (
        tr("{winner} beat {loser}", winner=names[sides[0]], loser=names[sides[1]]) + scores + ending
    )


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (tr(" and {more} more", more=more) if more > 0 else "")


def _spoken(card: pb.Card) -> str:
    return f"{card.game_points}/{card.wins} {card.spread:+}" if card.games else tr("(taken away)")


def _round_at(tournament: Tournament, place: int) -> int:
    so_far = tournament.log[: place + 1]
    return sum(
        e.HasField("paired")
        + e.restores_round
        - e.HasField("unpaired")
        - e.unpaired.earlier_rounds
        - e.drops_round
        for e in so_far
    )


def _changes(tournament: Tournament, place: int) -> str:
    texts = [e.settings_changed or e.created.settings for e in tournament.log[: place + 1]]
    old, new = (asdict(from_json(text)) for text in list(filter(None, texts))[-2:])
    return ", ".join(
        tr("{name} to {value}", name=name, value=json.dumps(value, ensure_ascii=False))
        for name, value in new.items()
        if value != old.get(name)
    )
