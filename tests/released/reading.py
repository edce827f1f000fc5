"""All that a club's server will say, as plain values, and whether it still says it."""

from google.protobuf.json_format import MessageToDict

from pegboard.engine.events import Scored
from pegboard.engine.record import parse_records, verify, write_record

_FREE_TO_CHANGE = ("description",)  # English, whose wording is not promised


async def everything(club, keys):
    """By the public protocol alone, so that it means the same in every release."""
    nobody = await club.client()
    players = {name: await club.client(token) for name, token in keys["tokens"].items()}
    for player in players.values():  # the lobby shows the seats of those who are online
        await player.get_player()
    accounts = [each async for each in players["Operator"].operator.players()]
    said = {
        "server id": (await nobody.get_server()).server_id,
        "accounts": accounts,
        "lobby": [match.id async for match in nobody.lobby()],
        "playing": [match.id async for match in nobody.watchable()],
        "tournaments": [each.id async for each in nobody.tournaments.all()],
        "people": [each async for each in nobody.ratings.leaderboard()],
        "bots": [each async for each in nobody.ratings.leaderboard(bots=True)],
    }
    for player in (account.player for account in accounts):
        said[f"{player.name}: rating"] = [each async for each in nobody.ratings.history(player.id)]
    for name, player in players.items():
        said[f"{name}: player"] = await player.get_player()
        said[f"{name}: tokens"] = await player.account.tokens()
        said[f"{name}: live"] = [match.id async for match in player.unfinished()]
        said[f"{name}: history"] = [match.id async for match in player.history()]
        said[f"{name}: tournaments"] = [each.id async for each in player.tournaments.all(mine=True)]
    for name, match_id in keys["matches"].items():
        first, second = (await nobody.get_match(match_id)).names
        whole = await players[first].get_match(match_id, with_events=True)
        said[f"{name}: seat 0"] = whole.message
        if second in players and not whole.result:
            said[f"{name}: seat 1"] = (await players[second].get_match(match_id)).message
        said[f"{name}: records"] = [*map(write_record, await nobody.records(match_id))]
    director = players["Ana"].tournaments
    for name, tournament in keys["tournaments"].items():
        said[f"{name}: state"] = state = await director.get(tournament)
        said[f"{name}: acts"] = [each async for each in director.acts(tournament)]
        said[f"{name}: codes"] = await director.codes(tournament)
    said["season"] = list((await director.season(state.tournament.season_id)).standings)
    if "ladders" in keys:  # 0.1.0 had none of these
        said |= await _clubs_talk_and_ladders(players, keys)
    return _plain(said)


async def _clubs_talk_and_ladders(players, keys):
    ana = players["Ana"]
    said = {"club": await ana.clubs.get(), "talk": await ana.social.talk(keys["matches"]["timed"])}
    for name, player in players.items():
        said[f"{name}: news"] = await player.social.news()
        said[f"{name}: blocked"] = await player.social.blocked()
    for name, ladder_id in keys["ladders"].items():
        said[f"{name}: ladder"] = ladder = await ana.ladders.get(ladder_id)
        said[f"{name}: versions"] = [
            await ana.ladders.version(ladder_id, version.id, with_code=True)
            for standing in ladder.standings
            for version in standing.versions
            if version.HasField("submit_time")
        ]
    return said


def games_in(records):
    games = []
    for record in parse_records(records):
        checked = verify(record)
        result = checked.game.result
        games.append(
            {
                "players": list(record.players),
                "tags": dict(record.tags),
                "result": [result.winner, result.ending.name, *result.scores],
                "deals checked": checked.deals_checked,
                "moves": len(checked.steps),
                "points": [event.points for event in checked.events if isinstance(event, Scored)],
            }
        )
    return games


def _plain(value):
    if hasattr(value, "DESCRIPTOR"):
        value = MessageToDict(value, True, preserving_proto_field_name=True)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items() if key not in _FREE_TO_CHANGE}
    if isinstance(value, float):
        return round(value, 6)  # the last bits of a logarithm differ between systems
    return [*map(_plain, value)] if isinstance(value, list) else value


def cut_to(value, written):
    """Without the fields that are newer than what was written down."""
    if isinstance(value, dict) and isinstance(written, dict):
        return {key: cut_to(value[key], written[key]) for key in written if key in value}
    if isinstance(value, list) and isinstance(written, list):
        return [*map(cut_to, value, written), *value[len(written) :]]
    return value
