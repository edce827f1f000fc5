from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from pegboard.engine import (
    Card,
    Counting,
    Discard,
    Game,
    PlayCard,
    Rules,
    Shuffle,
    sample_game,
    set_up,
    view_for,
)
from tests.engine.kit import DEALER, PONE


def dealers_hands(game, times=400):
    """What pone might suppose that the dealer still holds."""
    view, random = view_for(game, PONE), Random(1)
    return [sample_game(view, random).deal.play.hands[DEALER] for _ in range(times)]


def lowest_value(hands):
    return min(card.value for hand in hands for card in hand)


def played_again(sample):
    """The sample's deal as real moves make it, which they do only if its cards fit every go."""
    deal = sample.deal
    pone, dealer = deal.dealt[deal.pone], deal.dealt[deal.dealer]
    game = set_up(pone=pone, dealer=dealer, starter=deal.starter, rules=Rules(121, Counting.MANUAL))
    seats = {deal.pone: PONE, deal.dealer: DEALER}
    moves = [(seat, Discard(deal.discards[seat])) for seat in seats if deal.discards[seat]]
    moves += [(seat, PlayCard(card)) for seat, card in deal.play.turns if card]
    for seat, move in moves:
        game, _ = game.move(seats[seat], move)
    assert game.deal.play.turns == tuple((seats[seat], card) for seat, card in deal.play.turns)
    assert game.deal.play.turn is seats[deal.play.turn]
    return game.deal.play


@pytest.mark.parametrize("counting", Counting)
@pytest.mark.parametrize("seed", range(4))
def test_at_every_point_of_a_game_a_sample_could_have_led_to_the_same_view(counting, seed):
    random = Random(seed)
    game, _ = Game.start(Rules(121, counting), Shuffle(bytes([seed])))
    while game.to_move:
        for viewer in (PONE, DEALER, None):
            view = view_for(game, viewer)
            sample = sample_game(view, random)
            deal = sample.deal
            assert (view_for(sample, viewer), sample.first_dealer) == (view, game.first_dealer)
            assert len({*deal.dealt[0], *deal.dealt[1], deal.starter}) == 13
            assert played_again(sample)[2:5] == deal.play[2:5] == game.deal.play[2:5]
            if len(deal.shown) == 3:
                assert {*deal.discards[0], *deal.discards[1]} == set(deal.shown[2].cards)
        seat = random.choice(game.to_move)
        game, _ = game.move(seat, random.choice(game.legal_moves(seat)[:15]))


def test_a_go_at_25_rules_out_six_and_below():
    game = set_up(pone="KC 5D 2H 4S", dealer="QD 8C 9H JS", played="KC QD 5D")
    assert lowest_value(dealers_hands(game)) == 7


@pytest.mark.parametrize("since", ["", "9C", "9C 8C"])
def test_so_does_taking_the_go_without_playing_on(since):
    game = set_up(pone="5C TD 9C KS", dealer="QD AH 8C JS", played=f"5C QD TD AH {since}")
    assert lowest_value(dealers_hands(game)) == 6


def test_31_rules_nothing_out():
    game = set_up(pone="KC 5D 9H 4S", dealer="QD 6C 9S JS", played="KC QD 5D 6C")
    assert lowest_value(dealers_hands(game)) == 1


def test_an_opponent_who_has_the_turn_at_30_holds_an_ace():
    game = set_up(pone="KC TD 9H 4S", dealer="QD AC 9S JS", played="KC QD TD")
    assert {hand[0].value for hand in dealers_hands(game)} == {1}


def test_every_card_that_fits_is_as_likely():
    game = set_up(
        pone="KC 5D 2H 4S", dealer="QD 8C 9H JS", crib="AC AD", starter="AH", played="KC QD 5D"
    )
    held = Counter(card for hand in dealers_hands(game, 2600) for card in hand)
    assert len(held) == 26, "the sevens to the kings, but for the two played"
    chi_square = sum((times - 300) ** 2 / 300 for times in held.values())
    assert chi_square < 53, "one fair draw in a thousand is above this"


def test_the_starter_and_later_deals_are_drawn_afresh():
    game, _ = Game.start(Rules(), Shuffle(b"the true secret"))
    random = Random(1)
    samples = [sample_game(view_for(game, PONE), random) for _ in range(500)]
    assert len({sample.deal.starter for sample in samples}) == 46
    assert len({each.decks.deal(2) for each in [game, *samples]}) == 501


def test_a_sample_can_be_played_to_the_end():
    game = set_up(pone="KC 5D 2H 4S", dealer="QD 8C 9H JS", played="KC QD 5D", scores=(90, 95))
    game = sample_game(view_for(game, PONE), Random(1))
    while seats := game.to_move:
        game, _ = game.move(seats[0], game.legal_moves(seats[0])[0])
    assert max(game.scores) == 121
    with pytest.raises(ValueError, match="The game is over"):
        sample_game(view_for(game, PONE), Random(1))


def test_a_view_that_no_game_gives_is_refused():
    game = set_up(pone="KC TD AH AS", dealer="QD AC 9S JS", crib="AD", played="KC QD TD")
    with pytest.raises(ValueError, match="No cards fit"):
        sample_game(replace(view_for(game, PONE), starter=Card("AC")), Random(1))
