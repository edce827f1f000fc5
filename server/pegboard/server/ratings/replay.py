"""Working every rating out again from the stored results, in the order in which they came."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from pegboard.server.ratings import form as forms
from pegboard.server.ratings.log_pb2 import Form, RatingEntry
from pegboard.server.ratings.rating_log import Results, add_result


def replay(logs: Mapping[str, Sequence[bytes]]) -> dict[str, Results]:
    """By player. It takes no rating from the logs, so to do it twice changes nothing."""
    players = {player_id: Results.of(player_id) for player_id in logs}
    before: dict[tuple[str, str, int], Form] = {}
    """By player, key and revision, while the opponent's side of that result is yet to come."""
    for _, player_id, data in heapq.merge(
        *[_in_order(*log) for log in logs.items()], key=lambda e: e[:2]
    ):
        stored, results = RatingEntry.FromString(data), players[player_id]
        result, time_ms = stored.result, stored.time_ms
        theirs = before.pop((result.opponent_id, result.key, result.revision), None)
        if theirs is None:
            opponent = players.get(result.opponent_id) or Results.of(result.opponent_id)
            theirs = opponent.form
            before[player_id, result.key, result.revision] = results.form
        forms.set_opponent(result, player_id, theirs, time_ms)
        if not (record := add_result(result, results, time_ms / 1000)):
            record = RatingEntry(time_ms=time_ms, result=result, after=results.form)
        results.add(record.SerializeToString())
    return players


def _in_order(player_id: str, log: Sequence[bytes]) -> Iterator[tuple[int, str, bytes]]:
    """A clock may have been set back, and a player's own order must stand."""
    times = accumulate((RatingEntry.FromString(data).time_ms for data in log), max)
    return ((time, player_id, data) for time, data in zip(times, log, strict=True))
