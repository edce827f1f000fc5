from dataclasses import replace

import pytest

from pegboard.engine import (
    DECK,
    Game,
    Length,
    ResignMatch,
    Rules,
    Secrets,
    Shuffle,
    Stacked,
    UnfairDeal,
    check_deals,
)
from pegboard.engine import events as ev
from pegboard.engine.views import event_for, finished_games
from tests.engine.kit import FIRST, SECOND, Room

RANDOMNESS = b"first", b"second"


def secrets_that_cut_twice():
    for attempt in range(1000):
        secrets = Secrets.ending_in(b"%d" % attempt, games=2)
        first, second = secrets.decks(1, RANDOMNESS).cut(1)
        if first.rank is second.rank:
            return secrets
    raise AssertionError("no cut was a tie")


SECRETS = secrets_that_cut_twice()
HONEST = Shuffle(SECRETS.chain[1], RANDOMNESS)


@pytest.fixture(scope="module")
def games():
    room = Room(secrets=SECRETS, games=2, length=Length.FIXED).start().finish_game().finish_game()
    return finished_games(room.events)


def check(events, viewer=FIRST):
    check_deals([event_for(event, viewer) for event in events], SECRETS.commitment, RANDOMNESS)


def caught(events, viewer=FIRST):
    with pytest.raises(UnfairDeal) as error:
        check(events, viewer)
    return str(error.value)


def find(events, kind, **fields):
    return next(
        event
        for event in events
        if isinstance(event, kind) and all(getattr(event, f) == v for f, v in fields.items())
    )


def altered(events, event, **fields):
    return [replace(each, **fields) if each is event else each for each in events]


def played_with(decks, dealer=None):
    """A game that keeps every rule, but for where its cards come from."""
    game, events = Game.start(Rules(), decks, dealer=dealer)
    while not game.result:
        game, happened = game.move(game.to_move[0], game.legal_moves(game.to_move[0])[0])
        events += happened
    return events


UNDEALT = HONEST.deal(1)[-1]


@pytest.mark.parametrize("viewer", [FIRST, SECOND, None])
def test_honest_games_pass_for_a_viewer_who_came_in_at_any_point(games, viewer):
    for game in games:
        for missed in [*range(30), *range(30, len(game), 17), len(game) - 1]:
            check(game[missed:], viewer)


def test_a_game_resigned_at_once_passes():
    (game,) = finished_games(Room(secrets=SECRETS).start().act(FIRST, ResignMatch()).events)
    check(game)


def test_a_game_still_going_cannot_be_checked(games):
    for events in ([], games[0][:-1]):
        with pytest.raises(ValueError, match="only once it has ended"):
            check(events)


def test_a_secret_other_than_the_one_committed_to():
    assert "not the one committed to" in caught(played_with(Shuffle(b"other", RANDOMNESS)))


def test_another_games_secret_from_the_same_chain():
    events = played_with(Shuffle(SECRETS.chain[2], RANDOMNESS))
    assert "not the one committed to" in caught(events)
    assert "with the secret of game 2" in caught(altered(events, events[-1], number=2))


@pytest.mark.parametrize("number", [0, 2**32 - 1])
def test_a_game_number_that_no_match_has(games, number):
    ended = replace(games[0][-1], number=number, secret=SECRETS.commitment)
    assert "not the one committed to" in caught([ended])


def test_a_shuffle_that_left_out_a_seats_randomness():
    events = played_with(Shuffle(HONEST.secret, (b"", b"second")), dealer=FIRST)
    assert "a hand of deal 1 had" in caught(events)


def test_a_rigged_cut():
    events = played_with(Stacked(cuts=[(DECK[0], DECK[-1])], rest=HONEST, secret=HONEST.secret))
    assert "the cut for deal had AC KS" in caught(events)


def test_the_deal_given_to_the_higher_cut(games):
    cuts = [event for event in games[0] if isinstance(event, ev.CutForDeal)]
    started, *rest = played_with(HONEST, dealer=cuts[-1].dealer.other)
    assert "did not go to the lower card" in caught([started, *cuts, *rest])


@pytest.mark.parametrize("viewer", [FIRST, SECOND, None])
@pytest.mark.parametrize(
    ("place", "what"), [(10, "a hand"), (11, "a hand"), (0, "a hand"), (12, "the starter")]
)
def test_one_card_swapped_in_a_later_deal(viewer, place, what):
    deck = list(HONEST.deal(2))
    deck[place] = deck[-1]
    decks = Stacked([HONEST.deal(1), tuple(deck)], rest=HONEST, secret=HONEST.secret)
    assert caught(played_with(decks), viewer).startswith(f"In game 1, {what} of deal 2 had")


def test_a_deal_that_the_server_did_not_like_and_skipped(games):
    second, third = (games[0].index(find(games[0], ev.Dealt, number=n)) for n in (2, 3))
    assert "deal 3 came in place of deal 2" in caught(games[0][:second] + games[0][third:])


def test_the_hands_swapped_by_naming_the_wrong_dealer(games):
    dealt = find(games[0], ev.Dealt, number=2)
    events = altered(games[0], dealt, dealer=dealt.dealer.other, hands=dealt.hands[::-1])
    assert "deal 2 was dealt out of turn" in caught(events)


def test_cards_shown_without_a_deal(games):
    events = [event for event in games[0] if not isinstance(event, ev.Dealt)]
    assert "before any were dealt" in caught(events)


def test_a_hand_with_a_card_twice(games):
    dealt = find(games[0], ev.Dealt)
    doubled = tuple((hand[1], *hand[1:]) for hand in dealt.hands)
    assert "a hand of deal 1" in caught(altered(games[0], dealt, hands=doubled))


@pytest.mark.parametrize("kind", [ev.HandShown, ev.HandCounted])
@pytest.mark.parametrize("is_crib", [False, True])
def test_a_card_slipped_into_the_show(games, kind, is_crib):
    hand = find(games[0], kind, is_crib=is_crib)
    assert UNDEALT.name in caught(altered(games[0], hand, cards=(UNDEALT, *hand.cards[1:])))


def test_a_hand_counted_with_another_starter(games):
    events = altered(games[0], find(games[0], ev.HandCounted), starter=UNDEALT)
    assert "the starter of deal 1" in caught(events)


def test_an_opponent_who_plays_a_card_that_they_laid_away(games):
    thrown = find(games[0], ev.Discarded, seat=SECOND).cards[0]
    events = altered(games[0], find(games[0], ev.CardPlayed, seat=SECOND), card=thrown)
    assert "kept more than four cards" in caught(events)


def test_a_crib_improved_with_a_card_from_a_hand(games):
    crib = find(games[0], ev.HandShown, is_crib=True)
    played = find(games[0], ev.CardPlayed).card
    events = altered(games[0], crib, cards=(played, *crib.cards[1:]))
    assert f"{played} was both in a hand and in the crib" in caught(events, viewer=None)
