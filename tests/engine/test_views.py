from typing import get_args

import pytest

from pegboard.engine import (
    Card,
    Counting,
    Discard,
    Event,
    Length,
    Turn,
    update_for,
    view_for,
)
from pegboard.engine import events as ev
from pegboard.engine.views import _PUBLIC, event_for, finished_games
from tests.engine.kit import DEALER, PONE, Room, Table, cards, peg, up_to_the_show

ORDER = "KC QD 9D"


def in_the_play(dealer="QD 8C 6H 3S", crib="AC AD 2C 2D"):
    return peg("KC 9D 7H 4S", dealer, ORDER, crib=crib, starter="5H")


def seen_by(viewer, table):
    return view_for(table.game, viewer), [event_for(event, viewer) for event in table.events]


def test_a_seat_sees_its_own_cards_and_all_that_was_played_and_said():
    view = view_for(in_the_play().game, PONE)
    assert (view.hand, view.discards, view.starter) == (cards("4S 7H"), cards("AC AD"), Card("5H"))
    assert view.turns[-2:] == (Turn(PONE, Card("9D")), Turn(DEALER, None))
    assert (view.played_by(PONE), view.played_by(DEALER)) == (cards("KC 9D"), cards("QD"))
    assert (view.cards_held, view.pile, view.count) == ((2, 3), (), 0)
    assert (view.is_dealer, view.my_score, view.opponent_score) == (False, 1, 0)


def test_only_the_seat_to_play_has_playable_cards():
    game = in_the_play().game
    assert (view_for(game, PONE).playable, view_for(game, DEALER).playable) == ((), cards("3S6H8C"))


def test_the_unseen_cards_are_all_the_rest():
    unseen = view_for(in_the_play().game, PONE).unseen
    assert len(unseen) == 52 - 6 - 2
    assert set(cards("8C 6H 3S 2C 2D")) < set(unseen)


def test_a_spectator_has_no_cards_and_no_seat():
    view = view_for(in_the_play().game, None)
    assert view.hand == view.discards == view.playable == ()
    with pytest.raises(ValueError, match="A spectator has no seat"):
        _ = view.my_score


@pytest.mark.parametrize("viewer", [PONE, None])
def test_the_dealers_unplayed_cards_and_discards_change_nothing_that_others_see(viewer):
    other_cards = in_the_play(dealer="QD 5C 5D 5S", crib="AC AD JC JD")
    assert seen_by(viewer, in_the_play()) == seen_by(viewer, other_cards)
    assert seen_by(DEALER, in_the_play()) != seen_by(DEALER, other_cards)


@pytest.mark.parametrize("viewer", [PONE, DEALER, None])
def test_the_starter_is_face_down_until_both_have_laid_away(viewer):
    def half_laid_away(starter):
        table = Table("KC 9D 7H 4S", "QD 8C 6H 3S", crib="AC AD 2C 2D", starter=starter)
        return table.move(PONE, Discard(cards("AC AD")))

    assert seen_by(viewer, half_laid_away("JH")) == seen_by(viewer, half_laid_away("5H"))


def test_the_crib_is_face_down_even_to_the_dealer_until_its_turn_in_the_show():
    table = up_to_the_show(counting=Counting.MANUAL).claim(PONE, 6)
    assert set(cards("4D 4H")) < set(view_for(table.game, DEALER).unseen)
    table.claim(DEALER, 10)
    assert view_for(table.game, None).shown[-1].cards == cards("4D 4H 8C 8D")


def test_no_update_holds_a_games_secret_before_that_game_ends():
    room = Room(games=2, length=Length.FIXED).start()
    _, first, second = (repr(secret) for secret in room.match.secrets.chain)
    for viewer in (PONE, DEALER, None):
        assert first not in repr(update_for(room.match, viewer, room.events))
    room.finish_game()
    for viewer in (PONE, DEALER, None):
        told = repr(update_for(room.match, viewer, room.events))
        assert first in told
        assert second not in told


def test_a_prompt_goes_only_to_its_seat():
    match = Room().start().move(PONE).match
    prompts = [update_for(match, viewer).prompt for viewer in (PONE, DEALER, None)]
    assert [prompt is not None for prompt in prompts] == [False, True, False]


def test_a_new_kind_of_event_is_secret_until_the_projection_names_it():
    assert set(get_args(Event)) - _PUBLIC == {ev.Dealt, ev.Discarded}
    with pytest.raises(TypeError, match="does not say who may see"):
        event_for(object(), PONE)


def test_only_finished_games_are_opened_up():
    room = Room(games=3).start()
    assert finished_games(room.events) == []
    (game,) = finished_games(room.finish_game().events)
    assert (game[0], game[-1]) == (ev.GameStarted(1), room.last(ev.GameEnded))
