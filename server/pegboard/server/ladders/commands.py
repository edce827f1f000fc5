"""The rules of a ladder. Each function gives the entry for a change, or None if it is made."""

from math import ceil

from pegboard.server.common.errors import Reason, Refusal, limit_reached
from pegboard.server.common.language import tr
from pegboard.server.ladders.ladder import Ladder, not_found
from pegboard.server.ladders.log_pb2 import LadderEntry, Reported, Settings, Submitted
from pegboard.server.players.names import tidy_name
from pegboard.server.players.player import Player
from pegboard.v1 import ladder_service_pb2 as pb

_MOST_ENTRANTS = 200
_MOST_DIRECTORS = 20
_MOST_VERSIONS = 2000
_MOST_MEGABYTES = 256
_DAY = 86_400
_NUMBERS = {
    "submissions_a_day": (1, 10, 100),
    "move_seconds": (0.05, 1, 30),
    "precision": (5, 15, 200),
}
"""The least, the default and the most."""


def read_settings(given: pb.LadderSettings) -> Settings:
    settings = Settings(name=tidy_name(given.name), club_id=given.club_id)
    for name, (least, usual, most) in _NUMBERS.items():
        if not least <= (value := getattr(given, name) or usual) <= most:
            sentence = tr(
                "{name} must be from {least} to {most}.", name=name, least=least, most=most
            )
            raise Refusal(Reason.BAD_SETTINGS, sentence, field=name)
        setattr(settings, name, value)
    if not 0 <= given.deadline.seconds < 2**33:
        raise Refusal(Reason.BAD_SETTINGS, tr("The deadline is no date."), field="deadline")
    settings.deadline_ms = given.deadline.seconds * 1000
    return settings


def freeze(ladder: Ladder, now: float) -> LadderEntry | None:
    entry = LadderEntry(settings=ladder.settings)
    entry.settings.deadline_ms = int(now) * 1000
    return None if ladder.is_frozen(now) else entry


def join(ladder: Ladder, now: float, player: Player) -> LadderEntry | None:
    if player.id in ladder.removed:
        raise Refusal(Reason.NOT_ENTERED, tr("A director has removed you from this ladder."))
    if player.id in ladder.entrants:
        return None
    _check_open(ladder, now)
    if len(ladder.entrants.keys() - ladder.removed) >= _MOST_ENTRANTS:
        sentence = tr("A ladder has room for {most} entrants.", most=_MOST_ENTRANTS)
        raise limit_reached("ladder_entrants", _MOST_ENTRANTS, sentence)
    return LadderEntry(joined=player.id)


def set_entered(ladder: Ladder, player: Player, *, is_entered: bool) -> LadderEntry | None:
    if player.id not in ladder.entrants:
        raise Refusal(Reason.NOT_ENTERED, tr("{name} is not in this ladder.", name=player.name))
    if ladder.has(player.id) == is_entered:
        return None
    return LadderEntry(joined=player.id) if is_entered else LadderEntry(removed=player.id)


def hand_over(ladder: Ladder, old: Player, new: Player) -> LadderEntry | None:
    if old.id == new.id:
        raise Refusal(Reason.BAD_REQUEST, tr("Name two different entrants."))
    if not ladder.has(new.id):
        sentence = tr("{name} must join the ladder first.", name=new.name)
        raise Refusal(Reason.NOT_ENTERED, sentence)
    if old.id not in ladder.entrants:
        raise Refusal(Reason.NOT_ENTERED, tr("{name} is not in this ladder.", name=old.name))
    if old.id in ladder.removed:
        if not ladder.entrants[old.id]:
            return None
        # An account that is being deleted is removed first, and its code may be gone already.
        sentence = tr("{name} has been removed. Bring them back first.", name=old.name)
        raise Refusal(Reason.NOT_ENTERED, sentence)
    return LadderEntry(removed=old.id, handed_over_to=new.id)


def set_director(ladder: Ladder, player: Player, *, is_director: bool) -> LadderEntry | None:
    if (player.id in ladder.directors) == is_director:
        return None
    if player.is_house or player.id == ladder.directors[0]:
        raise Refusal(
            Reason.BAD_REQUEST, tr("That cannot be changed for {name}.", name=player.name)
        )
    if not is_director:
        return LadderEntry(director_removed=player.id)
    if len(ladder.directors) >= _MOST_DIRECTORS:
        sentence = tr("A ladder has room for {most} directors.", most=_MOST_DIRECTORS)
        raise limit_reached("ladder_directors", _MOST_DIRECTORS, sentence)
    return LadderEntry(director_added=player.id)


def submit(ladder: Ladder, now: float, new: Submitted) -> LadderEntry | None:
    if new.id in ladder.versions:
        return None
    if not ladder.has(new.author):
        raise Refusal(Reason.NOT_ENTERED, tr("Only an entrant can submit. Join the ladder first."))
    _check_open(ladder, now)
    most = ladder.settings.submissions_a_day
    today = [each.time for each in ladder.entrants[new.author] if each.time > now - _DAY]
    if len(today) >= most:
        seconds = ceil(today[-most] + _DAY - now)
        sentence = tr(
            "You can submit {most} times in 24 hours. Try again in {minutes} minutes.",
            most=most,
            minutes=ceil(seconds / 60),
        )
        raise limit_reached("submissions_a_day", most, sentence)
    if len(ladder.versions) >= _MOST_VERSIONS or ladder.size + new.size > _MOST_MEGABYTES << 20:
        sentence = tr(
            "This ladder is full: it holds {most} versions or {megabytes} MB. Start another.",
            most=_MOST_VERSIONS,
            megabytes=_MOST_MEGABYTES,
        )
        raise limit_reached("ladder_versions", _MOST_VERSIONS, sentence)
    return LadderEntry(submitted=new)


def report(ladder: Ladder, request: pb.ReportBatchRequest) -> LadderEntry | None:
    if request.batch_id in ladder.reported:
        return None
    if request.batch_id not in ladder.leases:
        raise not_found()
    batch = ladder.leases[request.batch_id][0]
    wins, forfeits = [s.wins for s in request.sides], [s.forfeits for s in request.sides]
    rate, variance = request.adjusted_win_rate, request.variance
    could_be = len(wins) == 2 and 0 <= forfeits[0] <= wins[1] and 0 <= forfeits[1] <= wins[0]
    if not (could_be and sum(wins) <= batch.games and 0 <= rate <= 1 and 0 <= variance <= 1):
        raise Refusal(Reason.BAD_REQUEST, tr("That cannot be the result of this batch."))
    reported = Reported(id=batch.id, wins=wins, forfeits=forfeits, variance=variance)
    reported.adjusted_win_rate = rate
    reported.failure = request.sides[0].fault[:2000] if batch.is_trial else ""
    return LadderEntry(reported=reported)


def _check_open(ladder: Ladder, now: float) -> None:
    if ladder.is_frozen(now):
        raise Refusal(Reason.WRONG_STAGE, tr("The ladder's deadline has passed."))
