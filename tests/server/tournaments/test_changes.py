"""A client that asks for changes ends up with the state that any other client is sent."""

import random

import pytest

from pegboard.client.tournaments import _apply, _with_every_round
from pegboard.server.tournaments.views.changes import Watcher
from pegboard.server.tournaments.views.messages import state_message
from pegboard.v1.tournament_pb2 import TournamentState
from tests.server.tournaments.evening import Evening
from tests.server.tournaments.test_any_evening import FORMATS, any_result, upset


@pytest.mark.parametrize("name", FORMATS)
def test_the_changes_add_up_to_the_state(name):
    chance = random.Random(name)
    evening = Evening(11, **FORMATS[name]).start()
    tournament, watcher = evening.tournament, Watcher(None, send_changes=True)
    state, changes = TournamentState(), 0
    while not evening.is_finished:
        if chance.random() < 0.1:
            upset(evening, chance)
        elif open_tables := [each for each in evening.tables if each.open_games]:
            pairing = chance.choice(open_tables)
            evening.result(pairing, pairing.open_games[0].number, **any_result(chance, pairing))
        if chance.random() < 0.3 or not (update := watcher.update(tournament)):
            continue  # a slow stream gets several entries in one update
        if update.HasField("change"):
            _apply(update.change, state)
            changes += 1
        else:
            state = _with_every_round(update.state, state)
        assert state == state_message(tournament, None)
    assert changes > 2


def test_one_result_in_a_large_event_is_a_small_change_only_for_those_who_ask():
    evening = Evening(400).start().play_round()
    watchers = [Watcher(None, send_changes=asks) for asks in (True, False)]
    for watcher in watchers:
        watcher.update(evening.tournament)
    evening.beat(evening.tables[0], evening.tables[0].entrants[1], 60)
    small, whole = (watcher.update(evening.tournament) for watcher in watchers)
    assert 0 < small.change.ByteSize() < 1000
    assert (len(whole.state.standings), len(whole.state.rounds)) == (400, 1)
