"""Ratings, for people and as JSON."""

from datetime import UTC

from pegboard.v1.player_pb2 import Rating
from pegboard.v1.rating_service_pb2 import DealAverages, RatedPlayer, RatingChange

PROVISIONAL = "? marks a rating with too few games behind it to say much."


def rating_text(rating: Rating) -> str:
    """With its 95% interval."""
    return f"{rating.rating:.0f}{'?' if rating.provisional else ' '} ±{2 * rating.deviation:3.0f}"


def rated_json(rated: RatedPlayer) -> dict[str, object]:
    return {
        "name": rated.player.name,
        **_rating_json(rated.rating),
        "wins": rated.wins,
        "losses": rated.losses,
        "skunks": rated.skunks,
        "skunked": rated.skunked,
        "mean_spread": rated.mean_spread,
        "as_dealer": _averages_json(rated.as_dealer),
        "as_pone": _averages_json(rated.as_pone),
    }


def change_json(change: RatingChange) -> dict[str, object]:
    return {
        "time": change.time.ToDatetime(UTC).isoformat(timespec="seconds"),
        "match": change.match_id or None,
        "opponent": change.opponent.name,
        "wins": change.wins,
        "losses": change.losses,
        **_rating_json(change.rating),
        "correction": change.is_correction,
    }


def _rating_json(rating: Rating) -> dict[str, object]:
    return {
        "rating": rating.rating,
        "deviation": rating.deviation,
        "provisional": rating.provisional,
    }


def _averages_json(mean: DealAverages) -> dict[str, object]:
    return {"deals": mean.deals, "hand": mean.hand, "crib": mean.crib, "play": mean.play}
