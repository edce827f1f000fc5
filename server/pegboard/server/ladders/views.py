"""A ladder as its callers see it, and as a sheet of marks."""

from collections.abc import Iterator, Mapping

from pegboard.server.common.ids import as_printed
from pegboard.server.common.spreadsheets import Row
from pegboard.server.ladders.fitting import Fit
from pegboard.server.ladders.ladder import Ladder, Version
from pegboard.server.ladders.scheduling import next_batch
from pegboard.server.players.player import HOUSE, Player
from pegboard.v1 import ladder_service_pb2 as pb

_STATES = {
    None: pb.BOT_VERSION_STATE_WAITING,
    True: pb.BOT_VERSION_STATE_WORKS,
    False: pb.BOT_VERSION_STATE_FAILED,
}


def summary(ladder: Ladder, caller: Player | None) -> pb.Ladder:
    message = pb.Ladder(id=ladder.id, games=ladder.games.total() // 2)
    for name in ("name", "club_id", "submissions_a_day", "move_seconds", "precision"):
        setattr(message.settings, name, getattr(ladder.settings, name))
    if ladder.settings.deadline_ms:
        message.settings.deadline.FromMilliseconds(ladder.settings.deadline_ms)
    if ladder.run_time:
        message.run_time.FromSeconds(int(ladder.run_time))
    message.you_direct = ladder.may_direct(caller)
    message.you_have_joined = bool(caller and ladder.has(caller.id))
    if message.you_direct and not ladder.settings.club_id:
        message.entry_code = as_printed(ladder.code)
    return message


def stage(ladder: Ladder, fit: Fit, now: float) -> pb.LadderStage.ValueType:
    has_work = next_batch(ladder, fit, now, leased=()) is not None
    if ladder.is_frozen(now):
        return pb.LADDER_STAGE_FINAL_RUN if has_work else pb.LADDER_STAGE_FINISHED
    return pb.LADDER_STAGE_PLAYING if has_work else pb.LADDER_STAGE_RESTING


def add_results(
    message: pb.Ladder, ladder: Ladder, fit: Fit, players: Mapping[str, Player]
) -> None:
    current = ladder.current()
    standings = [
        pb.LadderStanding(
            player=players[author].message(),
            current=version_message(ladder, fit, current[author]) if author in current else None,
            versions=[version_message(ladder, fit, each) for each in own],
        )
        for author, own in ladder.entrants.items()
        if author in players and ladder.has(author)
    ]
    standings += [
        pb.LadderStanding(player=bot.message(), current=_results(ladder, fit, name))
        for name, bot in HOUSE.items()
    ]
    standings.sort(key=lambda each: (not each.current.HasField("rating"), -each.current.rating))
    ranked = [each for each in standings if each.versions and each.current.HasField("rating")]
    for rank, each in enumerate(ranked, 1):
        each.rank = rank
    message.standings.extend(standings)
    message.directors.extend(players[id_].message() for id_ in ladder.directors if id_ in players)
    shown = {each.current.id for each in standings}
    for sides, met in ladder.meetings.items():
        if shown.issuperset(sides):
            message.meetings.add(version_ids=sides, wins=[met.wins, met.games - met.wins])


def version_message(ladder: Ladder, fit: Fit, version: Version) -> pb.BotVersion:
    message = _results(ladder, fit, version.id)
    message.number, message.state = version.number, _STATES[version.works]
    message.submit_time.FromSeconds(int(version.time))
    return message


def _results(ladder: Ladder, fit: Fit, side: str) -> pb.BotVersion:
    return pb.BotVersion(
        id=side,
        state=pb.BOT_VERSION_STATE_WORKS,
        rating=fit.ratings.get(side),
        margin=fit.margin(side),
        games=ladder.games[side],
        wins=ladder.wins[side],
        forfeits=ladder.forfeits[side],
    )


def marks(ladder: pb.Ladder) -> Iterator[Row]:
    """`beats` is the best house bot whose rating lies below the entrant's whole interval."""
    columns = "rank name rating low high beats games wins forfeits version submissions final"
    yield columns.split()
    house = [each for each in ladder.standings if each.current.id in HOUSE]
    is_final = "yes" if ladder.stage == pb.LADDER_STAGE_FINISHED else "no"
    for each in (standing for standing in ladder.standings if standing not in house):
        bot, rated = each.current, [""] * 4
        if each.rank:
            low, high = bot.rating - bot.margin, bot.rating + bot.margin
            beats = next((other.player.name for other in house if other.current.rating < low), "")
            rated = [*[f"{rating:.0f}" for rating in (bot.rating, low, high)], beats]
        results = bot.games, bot.wins, bot.forfeits, bot.number or "", len(each.versions)
        yield [each.rank or "", each.player.name, *rated, *results, is_final]
