"""The checker catches a planted fault of each kind, and calls it by its name."""

import pytest

from pegboard.engine import Discard, PlayCard
from pegboard.engine.views import event_for
from pegboard.server.matches.log_pb2 import MatchEntry
from pegboard.server.matches.state.history import History
from tests.chaos.checker import check
from tests.chaos.ledger import Outage, Sent, Sighting
from tests.chaos.replay import Replay
from tests.chaos.report import report

_DEALT = 3
"""The entries of a match up to its first discard."""


@pytest.fixture
def match(run):
    return next(match for match, told in run.ledger.matches.items() if told.absentee is None)


@pytest.fixture
def timed_out(run):
    return next(match for match, told in run.ledger.matches.items() if told.absentee is not None)


@pytest.fixture
def sightings(run, match):
    return next(iter(run.ledger.matches[match].seen.values()))


def broken(run):
    return {breach.promise for breach in check(run).breaches}


def says(run, promise, words):
    return any(each.promise == promise and words in each.detail for each in check(run).breaches)


def rewrite(run, match, place, change):
    entry = run.archive.matches[match][place]
    change(record := MatchEntry.FromString(entry.data))
    run.archive.matches[match][place] = entry._replace(data=record.SerializeToString())


def another_discard(run, match):
    """The first seat is told of a discard that the log does not have."""
    log, told = run.archive.matches[match], run.ledger.matches[match]
    history = History(match, log[0])
    for entry in log[1:_DEALT]:
        history.replay(entry)
    real = next(each for each in told.sent if each.seat == 0 and isinstance(each.action, Discard))
    seat, now = real.seat, history.summary.created_at
    others = [card for card in history.match.ask(seat).cards if card not in real.action.cards]
    change = history.propose_action(seat, action := Discard(tuple(others[:2])), now)
    told.sent.append(Sent(seat, real.prompt_id, action, change.step.last_event))

    final = Replay(match, log)
    history.add(change)
    for viewer in told.seen:
        events = tuple(event_for(event, viewer.seat) for event in history.events)
        ahead = Sighting(history.point, len(events), events)
        back = Sighting(list(final.points)[-1], len(final.events), ())
        told.seen[viewer] = [ahead, back]


def test_a_sound_run_is_clean(run):
    verdict = check(run)
    assert verdict.breaches == []
    assert (verdict.counts["games"], verdict.counts["clocks that ran out"]) == (3, 1)
    assert "BROKEN" not in report(run, verdict)


def test_an_acknowledged_action_that_is_missing(run, match):
    another_discard(run, match)
    assert says(run, "actions", "was acknowledged as event")
    assert says(run, "events", "which the log has never been")


def test_a_viewer_who_is_taken_back_to_an_earlier_point(run, sightings):
    sightings.insert(-1, sightings[0]._replace(events=()))
    assert says(run, "events", "went from event")


def test_an_action_that_is_there_more_often_than_it_was_sent(run, match):
    sent = run.ledger.matches[match].sent
    sent.remove(next(each for each in sent if isinstance(each.action, PlayCard)))
    assert says(run, "actions", "did not answer prompt")


def test_a_match_that_is_missing(run, timed_out):
    del run.archive.matches[timed_out]
    assert says(run, "actions", "is not in the store")


def test_a_gap_in_a_viewers_events(run, sightings):
    sightings.remove(next(each for each in sightings[2:] if each.events))
    assert says(run, "events", "went from event")


def test_events_that_were_told_twice(run, sightings):
    sightings.append(sightings[-1])
    assert says(run, "events", "went from event")


def test_events_that_differ_from_the_logs(run, sightings):
    sightings[-1] = sightings[-1]._replace(events=sightings[-1].events[::-1])
    assert says(run, "events", "other events than the log has")


def test_a_viewer_who_never_hears_the_end(run, sightings):
    sightings.pop()
    assert says(run, "events", "never told how it ended")


def test_a_player_who_never_hears_of_a_match(run, match):
    run.ledger.matches[match].seen.popitem()
    assert says(run, "events", "never told of it")


def test_a_move_that_breaks_the_rules(run, match):
    log = run.archive.matches[match]
    log.insert(_DEALT, log[_DEALT])
    assert says(run, "rules", f"Entry {_DEALT + 2} of match {match} does not replay")


def test_an_outcome_that_the_moves_do_not_lead_to(run, match):
    def swap(record):
        record.match_outcome.winner = 1 - record.match_outcome.winner

    rewrite(run, match, -1, swap)
    assert says(run, "rules", "not the one that its moves lead to")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda log: log.append(log[-1]), "once too often"),
        (lambda log: log.pop(), "lacks"),
        (lambda log: log[-1].result.spreads.append(1), "once too often"),
        (lambda log: setattr(log[-1].after, "wins", 9), "wins, losses and spread"),
    ],
    ids=["twice", "never", "from another ending", "added up wrongly"],
)
def test_a_result_in_a_rating(run, spoil, words):
    spoil(next(iter(run.archive.ratings.values())))
    assert says(run, "results", words)


def test_a_history_that_lacks_a_match_or_has_anothers(run, timed_out, match):
    listed = next(each for each in run.archive.histories.values() if timed_out in each)
    listed[:] = [match]
    assert says(run, "results", f"lacks match {timed_out}")
    assert says(run, "results", f"has match {match}")


def test_standings_that_count_a_game_twice(run):
    run.ledger.tournament.standings[0].tally.wins += 1
    assert says(run, "results", "and by the matches")


def test_a_pairing_that_had_no_match(run):
    pairings = run.ledger.tournament.rounds[0].pairings
    pairings.append(pairings[0])
    assert says(run, "results", "Round 1")


@pytest.mark.parametrize("seconds", [0, 9], ids=["a kill", "a long one"])
def test_a_clock_that_ran_out_through_an_outage(run, timed_out, seconds):
    ((_, started_at, deadline),) = Replay(timed_out, run.archive.matches[timed_out]).clocks_run_out
    run.ledger.outages.append(Outage("Redis was down", started_at - 9, started_at))
    run.ledger.outages.append(Outage("Redis was down", deadline, deadline + 9))
    assert broken(run) == set()
    middle = (started_at + deadline) / 2
    run.ledger.outages.append(Outage("Redis was down", middle - seconds, middle + seconds))
    assert says(run, "clocks", "ran out of time while Redis was down")


def test_a_clock_that_ran_out_on_a_player_who_was_there(run, timed_out):
    run.ledger.matches[timed_out].absentee = None
    assert says(run, "clocks", "though it answers every prompt")


def test_a_game_that_never_finished(run, match):
    run.archive.matches[match].pop()
    assert says(run, "finish", "unfinished")


def test_a_match_that_still_owes_its_result(run, match):
    run.archive.unpacked.add(match)
    assert says(run, "finish", "never closed")


def test_a_fault_that_never_happened(run):
    run.kinds.append("fill_redis")
    assert says(run, "faults", "fill_redis never happened")


def test_an_error_that_a_client_met(run):
    run.ledger.complaints.append("Player 1 got UnfairDeal")
    assert says(run, "errors", "UnfairDeal")
    assert "BROKEN  No client or server" in report(run, check(run))
