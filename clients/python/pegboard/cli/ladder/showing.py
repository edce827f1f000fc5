"""A ladder, for a person or a program to read."""

from datetime import datetime
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message

from pegboard.cli.output import plain, say, table
from pegboard.v1 import ladder_service_pb2 as pb

STAGES = {
    pb.LADDER_STAGE_PLAYING: "It has games to play, which takes `pegboard ladder run`.",
    pb.LADDER_STAGE_RESTING: "The order is settled, until the next submission.",
    pb.LADDER_STAGE_FINAL_RUN: "The deadline has passed. The final run is not over.",
    pb.LADDER_STAGE_FINISHED: "The ladder is finished. `pegboard ladder export` gives the marks.",
}
STATES = {
    pb.BOT_VERSION_STATE_WAITING: "is waiting for a runner",
    pb.BOT_VERSION_STATE_WORKS: "works",
    pb.BOT_VERSION_STATE_FAILED: "failed",
}


def as_json(message: Message) -> dict[str, Any]:
    return json_format.MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def show_standings(ladder: pb.Ladder) -> None:
    say(f"{ladder.settings.name}: {ladder.games:,} games", "bold underline")
    numbers = "Rating", "Games", "Forfeits", "Version"
    rows = table("#", "Bot", *numbers, "", right=("#", *numbers))
    for each in ladder.standings:
        bot, latest = each.current, each.versions[-1] if each.versions else each.current
        note = f"version {latest.number} {STATES[latest.state]}" if latest != bot else ""
        name = plain(each.player.name, "dim" if bot.id and not each.versions else "")
        counts = f"{bot.games:,}", f"{bot.forfeits:,}", str(bot.number or "")
        rows.add_row(str(each.rank or ""), name, _rating(bot), *counts, note)
    say(rows)
    say(STAGES[ladder.stage])
    if ladder.settings.HasField("deadline"):
        deadline = datetime.fromtimestamp(ladder.settings.deadline.seconds).astimezone()
        say(f"Deadline: {deadline:%Y-%m-%d %H:%M %Z}")
    if ladder.entry_code:
        say(f"Entry code: {ladder.entry_code}")


def show_versions(entrant: pb.LadderStanding) -> None:
    numbers = "Version", "Rating", "Games", "Forfeits"
    rows = table(*numbers, "", right=numbers)
    for each in entrant.versions:
        counts = f"{each.games:,}", f"{each.forfeits:,}"
        rows.add_row(str(each.number), _rating(each), *counts, STATES[each.state])
    say(rows)


def _rating(bot: pb.BotVersion) -> str:
    margin = f" ±{bot.margin:.0f}" if bot.margin else ""
    return f"{bot.rating:.0f}{margin}" if bot.HasField("rating") else ""
