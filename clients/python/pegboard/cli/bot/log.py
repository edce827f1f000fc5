"""A bot's log: results on standard output, one to a line, and all else on standard error."""

from collections import Counter

from pegboard.cli.errors import sentence_for
from pegboard.cli.output import print_json, say_unbroken, warn
from pegboard.cli.reports.matches import match_json
from pegboard.cli.words import word
from pegboard.cli.words.unplayed import word_unplayed
from pegboard.client import MatchUpdate
from pegboard.engine import Ending


class BotLog:
    def __init__(self, *, as_json: bool) -> None:
        self._as_json = as_json
        self._outcomes: Counter[str] = Counter(won=0, lost=0, drawn=0)

    @property
    def played(self) -> int:
        return self._outcomes.total()

    def open(self, name: str, address: str) -> None:
        warn(f"{name} is online at {address}. Ctrl-C stops it.")

    def connection(self, is_back: bool) -> None:
        warn(word("news.back" if is_back else "news.lost"))

    def error(self, error: Exception) -> None:
        warn(sentence_for(error) or str(error))

    def result(self, last: MatchUpdate) -> None:
        seat, result, match = last.seat, last.result, last.engine.match
        assert seat is not None and result
        game = last.message.match.tournament
        which = last.match_id + f"  round {game.round}, table {game.table}:" * bool(game.round)
        if not last.view or result.ending is Ending.CALLED_OFF:
            warn(f"{which}  {word_unplayed(last.message.match)}")
            return
        outcome = {seat: "won", seat.other: "lost", None: "drawn"}[result.winner]
        self._outcomes[outcome] += 1
        if self._as_json:
            print_json({"outcome": outcome, "seat": int(seat), **match_json(last.message.match)})
            return
        score = match.results[0].scores if match.options.games == 1 else result.wins
        how = {Ending.RESIGNED: " by resignation", Ending.OUT_OF_TIME: " on time"}
        say_unbroken(
            f"{which}  {outcome} {score[seat]}-{score[seat.other]}"
            f"{how.get(result.ending, '')} against {last.names[seat.other]}"
        )

    def close(self) -> None:
        counts = ", ".join(f"{outcome} {count}" for outcome, count in self._outcomes.items())
        warn(f"Played {self.played}: {counts}.")
