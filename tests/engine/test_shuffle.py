from collections import Counter
from hashlib import sha256

import pytest

from pegboard.engine import Card, CardError, Length, Ready, Secrets, Shuffle, Stacked, stack
from pegboard.engine import events as ev
from tests.engine.kit import FIRST, SECOND, Room, cards


def published_shuffle(secret, first, second, label):
    """The shuffle as anyone would write it from its description."""
    names = [rank + suit for rank in "A23456789TJQK" for suit in "CDHS"]
    prefix = f"{secret.hex()}:{first.hex()}:{second.hex()}:{label}:"
    return sorted(names, key=lambda name: sha256((prefix + name).encode()).hexdigest())


def names(deck):
    return [card.name for card in deck]


@pytest.mark.parametrize("randomness", [(b"", b""), (b"\x00\xff", b""), (b"a" * 64, b"b" * 64)])
@pytest.mark.parametrize("number", [1, 2, 17])
def test_the_deck_is_the_cards_sorted_by_a_hash(randomness, number):
    secret = bytes(range(32))
    shuffle = Shuffle(secret, randomness)
    assert names(shuffle.deal(number)) == published_shuffle(secret, *randomness, f"deal{number}")
    assert names(shuffle.cut(number)) == published_shuffle(secret, *randomness, f"cut{number}")[:2]


def test_a_whole_match_can_be_dealt_again_from_what_it_reveals():
    room = Room(games=2, length=Length.FIXED).start().finish_game().finish_game()
    secrets = iter(ended.secret for ended in room.all(ev.GameEnded))
    for event in room.events:
        if isinstance(event, ev.GameStarted):
            secret = next(secrets)
        elif isinstance(event, ev.Dealt):
            deck = published_shuffle(secret, b"first", b"second", f"deal{event.number}")
            assert set(names(event.hands[event.dealer.other])) == set(deck[0:12:2])
            assert set(names(event.hands[event.dealer])) == set(deck[1:12:2])
        elif isinstance(event, ev.StarterTurned):
            assert event.card.name == deck[12]


def test_each_seats_randomness_changes_the_deck_and_cannot_pass_for_the_others():
    pairs = [(b"", b""), (b"ab", b""), (b"a", b"b"), (b"b", b"a"), (b"", b"ab")]
    assert len({Shuffle(b"secret", pair).deal(1) for pair in pairs}) == len(pairs)


def test_every_card_is_as_likely_to_be_the_starter():
    turned = Counter(Shuffle(b"secret").deal(number)[12] for number in range(5200))
    chi_square = sum((times - 100) ** 2 / 100 for times in turned.values())
    assert len(turned) == 52
    assert chi_square < 88, "one fair shuffle in a thousand is above this"


def test_each_games_secret_hashes_to_the_one_before_and_the_first_to_the_commitment():
    room = Room(games=3, length=Length.FIXED)
    commitment = room.match.secrets.commitment
    room.start().finish_game().finish_game().finish_game()
    revealed = [ended.secret for ended in room.all(ev.GameEnded)]
    assert [sha256(secret).digest() for secret in revealed] == [commitment, *revealed[:2]]


def test_a_seeded_match_deals_from_its_seed_alone():
    def dealt(seed, randomness):
        room = Room(secrets=Secrets.from_seed(seed))
        room.act(FIRST, Ready(randomness)).act(SECOND, Ready())
        assert room.events[0] == ev.Readied(FIRST, b"")
        return room.last(ev.Dealt)

    assert dealt("7", b"one") == dealt("7", b"another") != dealt("8", b"one")


def test_a_stacked_deck_shuffles_once_its_chosen_deals_run_out():
    deck = stack(pone=cards("AC2C3C4C5C6C"), dealer=cards("AD2D3D4D5D6D"), starter=Card("KS"))
    decks = Stacked([deck], rest=Shuffle(b"rest"))
    assert (decks.deal(1), decks.deal(2)) == (deck, Shuffle(b"rest").deal(2))


def test_a_deck_cannot_be_stacked_with_a_card_twice():
    with pytest.raises(CardError, match="6C is there twice"):
        stack(pone=cards("AC2C3C4C5C6C"), dealer=cards("AD2D3D4D5D6D"), starter=Card("6C"))
