"""A ladder's settings, and its runners' reports.

An input is a length, that many bytes of `LadderSettings`, and a `ReportBatchRequest`. The report is
made of each of several batches in turn.
"""

import math
import struct

from google.protobuf.message import DecodeError

from pegboard.server.common.errors import Refusal
from pegboard.server.ladders import commands, views
from pegboard.server.ladders.fitting import Fit, Games
from pegboard.server.ladders.ladder import Ladder
from pegboard.server.ladders.log_pb2 import LadderEntry, Reported, Submitted
from pegboard.server.ladders.scheduling import next_batch
from pegboard.server.players.player import Player
from pegboard.v1 import ladder_service_pb2 as pb
from tests.fuzz.kit import ODD_TEXT, check_is_fit_to_show

_PLAYERS = {name: Player(name, name) for name in ("Ana", "Bo", "Cy")}
_NUMBERS = [0, 1, 2, 4, 50, 99, 100, 101, -1, 2**31 - 1, -(2**31)]
_RATES = [0, 1, 0.5, 0.001, 5e-324, -0.0, 1.0001, math.nan, math.inf]

WORDS = [*[struct.pack("<d", rate) for rate in _RATES], b"\xff" * 9 + b"\x01", *ODD_TEXT]


def seeds():
    settings = pb.LadderSettings(name="Term", precision=15, move_seconds=1, deadline={"seconds": 9})
    for sides in (
        [{"wins": 60, "log": "hello"}, {"wins": 40, "lost_games": ["a record"]}],
        [{"forfeits": 4, "fault": "It did not load."}, {"wins": 4}],
    ):
        report = pb.ReportBatchRequest(sides=sides, adjusted_win_rate=0.55, variance=0.001)
        yield _written(settings, report)


def mutated(data, random):
    """Most changes of bytes leave no message at all. These leave one that is nearly right."""
    settings, report = _read(data) or _read(next(seeds()))
    report.adjusted_win_rate = random.choice([report.adjusted_win_rate, random.choice(_RATES)])
    report.variance = random.choice([report.variance, random.choice(_RATES)])
    for side in report.sides:
        if random.random() < 0.4:
            setattr(side, random.choice(["wins", "forfeits"]), random.choice(_NUMBERS))
    return _written(settings, report)


def check(data):
    if not (given := _read(data)):
        return
    settings, report = given
    ladder, fit = Ladder("a ladder", "CODE"), Fit()
    try:
        ladder.apply(LadderEntry(settings=commands.read_settings(settings)))
        for name in _PLAYERS:
            ladder.apply(LadderEntry(joined=name, submitted=Submitted(id=name, author=name)))
        for number in range(12):
            if not (batch := next_batch(ladder, fit, 10, ())):
                break
            batch.id = report.batch_id = str(number)
            ladder.apply(LadderEntry(leased=batch))
            if number < 2 or (batch.is_trial and sum(s.wins for s in report.sides) > batch.games):
                passed = Reported(id=batch.id, wins=[2, 2], forfeits=[0, 0])
                ladder.apply(LadderEntry(reported=passed))
                continue
            ladder.apply(commands.report(ladder, report))
            assert commands.report(ladder, report) is None, "A batch would count twice."
            fit = Games(ladder).fit(fit)
    except Refusal as refusal:
        check_is_fit_to_show(refusal.sentence, 800)
        return
    _check_shown(ladder, fit)


def _check_shown(ladder, fit):
    message = views.summary(ladder, None)
    views.add_results(message, ladder, fit, _PLAYERS)
    for bot in (each.current for each in message.standings):
        assert -2000 < bot.rating < 5000 and 0 <= bot.margin < 1000
        assert bot.wins >= 0 <= bot.forfeits <= bot.games - bot.wins
    assert len(list(views.marks(message))) == 1 + len(_PLAYERS)


def _read(data):
    end = 1 + (data or b"\0")[0]
    try:
        settings = pb.LadderSettings.FromString(data[1:end])
        return settings, pb.ReportBatchRequest.FromString(data[end:])
    except DecodeError:
        return None


def _written(settings, report):
    first = settings.SerializeToString()[:255]
    return bytes([len(first)]) + first + report.SerializeToString()
