"""Why a match was not played. This is apart from `results`, which must load without protobuf."""

from pegboard.cli.words import word
from pegboard.v1 import game_pb2, match_pb2


def word_unplayed(match: match_pb2.Match) -> str:
    """For a match that was declined, lapsed or was called off."""
    names = [seat.player.name for seat in match.seats]
    if match.HasField("gone"):
        return word("result.gone", name=names[match.gone])
    if match.HasField("declined_by"):
        is_sender = match.declined_by == 0 and not match.rematch_of
        said = word(
            "result.withdrawn" if is_sender else "result.declined_by", name=names[match.declined_by]
        )
        return f"{said} {match.decline_reason}".strip()
    return word(
        f"result.{game_pb2.Ending.Name(match.result.ending).removeprefix('ENDING_').lower()}"
    )
