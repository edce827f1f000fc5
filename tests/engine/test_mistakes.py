"""Mistakes that other cribbage programs, or their players, have made."""

import pytest

from pegboard.engine import (
    Card,
    Counting,
    Ending,
    Game,
    GameResult,
    Length,
    PlayCard,
    ResignGame,
    Rule,
    Rules,
    Skunk,
    Stacked,
    count_hand,
    score_hand,
    score_pile,
    total,
    update_for,
)
from pegboard.engine import events as ev
from tests.engine.kit import (
    DEALER,
    FIRST,
    PONE,
    SECOND,
    Room,
    Table,
    cards,
    outside_data,
    peg,
    refusal,
    up_to_the_show,
)

SHOWS = {
    "a jack turned up is not his nobs": ("2C 4D 6H 8S", "JH", False, 0),
    "two ranks side by side are no run": ("AC 2D 9H TS", "KC", False, 0),
    "a run of five holds no shorter runs": ("9C TD JC QD", "KH", False, 5),
    "a double run of four is not four of three": ("TC JD QH QS", "KC", False, 10),
    "a crib needs the starter for a flush": ("2D 4D 8D QD", "KS", True, 0),
    "the best hand is 29": ("5H 5C 5S JD", "5D", False, 29),
    "an ace does not follow a king": ("QC KD AH 2S", "7D", False, 0),
}

# Pone's cards / the dealer's / the order of play, and what pone and the dealer peg.
PLAYS = {
    "a run that makes 31 scores both": (
        "KC 5D 3H 9C / 9D 4S QH 7C / KC 9D 5D 4S 3H QH 9C 7C",
        (5, 1),
    ),
    "a card in between spoils a pair": (
        "6D 6C KH TD / 5S 5C QS 9H / 6D 5S 6C 5C 9H KH QS TD",
        (1, 2),
    ),
    "the dealer leads after pone's go": (
        "KC 9D 7H 4S / QD 8C 6H 3S / KC QD 9D 8C 7H 6H 4S 3S",
        (3, 4),
    ),
    "a last card that makes 31 is two": (
        "KC 9D 7H 4S / QD TC JH 2S / KC QD 9D 2S 7H TC 4S JH",
        (0, 4),
    ),
    "a player with no cards has no turn": (
        "KC 2D AH 5S / QD 9C 9H 8S / KC QD 5S 2D AH 9C 9H 8S",
        (1, 3),
    ),
    "6 7 8 6 is a run and then another": (
        "6C 8D KH 9C / 7H 6S QD 2C / 6C 7H 8D 6S 2C KH QD 9C",
        (4, 4),
    ),
    "no pair is made across a go": (
        "TC KD 7H 4S / QD KS 9C 6H / TC QD KD KS 7H 9C 4S 6H",
        (2, 1),
    ),
    "a last card that makes 15 is three": (
        "KC 9D AH 4S / QD 2S 3C 7C / KC QD 9D 2S AH 3C 4S 7C",
        (0, 5),
    ),
    "no pair is made across 31": (
        "KC 5D 6H 9S / QD 6C 8C 2S / KC QD 5D 6C 6H 8C 9S 2S",
        (0, 3),
    ),
}


@pytest.mark.parametrize(("hand", "starter", "is_crib", "points"), SHOWS.values(), ids=SHOWS)
def test_in_the_show(hand, starter, is_crib, points):
    assert score_hand(cards(hand), Card(starter), is_crib=is_crib) == points
    assert total(count_hand(cards(hand), Card(starter), is_crib=is_crib)) == points


@pytest.mark.parametrize(("deal", "points"), PLAYS.values(), ids=PLAYS)
def test_in_the_play(deal, points):
    table = peg(*deal.split("/"))
    assert (table.points_in_play(PONE), table.points_in_play(DEALER)) == points


def test_going_out_on_his_heels_is_a_win_like_any_other():
    table = Table("KC 9D 7H 4S", "QD TC 8H 2S", starter="JS", scores=(100, 119)).lay_away()
    won = GameResult(DEALER, Ending.PEGGED_OUT, (100, 121), 121, DEALER)
    assert table.game.result == table.last(ev.GameEnded).result == won


def test_his_heels_are_pegged_before_a_card_is_led():
    table = Table("KC 9D 7H 4S", "QD TC 8H 2S", starter="JS").lay_away()
    assert (table.game.scores, table.all(ev.CardPlayed)) == ((0, 2), [])


def test_nobody_may_take_the_count_past_31():
    table = peg("KC 9D 7H 4S", "QD TC JH 2S", "KC QD 9D")
    assert refusal(table.move, DEALER, PlayCard(Card("TC"))).rule is Rule.OVER_THIRTY_ONE


def test_a_double_skunk_is_not_taken_for_a_single():
    results = [GameResult(FIRST, Ending.PEGGED_OUT, (121, n), 121, FIRST) for n in (91, 90, 61, 60)]
    assert [r.skunk for r in results] == [Skunk.NONE, Skunk.SINGLE, Skunk.SINGLE, Skunk.DOUBLE]


def test_a_match_goes_to_whoever_won_more_games_not_to_whoever_won_the_last():
    room = Room(games=3, length=Length.FIXED).start()
    room.act(SECOND, ResignGame(1)).act(SECOND, ResignGame(2)).act(FIRST, ResignGame(3))
    assert room.match.results[-1].winner is SECOND
    assert (room.match.result.winner, room.match.result.wins) == (FIRST, (2, 1))


def test_an_over_claim_is_settled_before_the_next_hand_is_shown():
    table = up_to_the_show(counting=Counting.MANUAL).claim(PONE, 9)
    kinds = [type(event) for event in table.since(ev.Claimed)]
    assert kinds == [ev.HandCounted, ev.Scored, ev.Scored, ev.HandShown]
    assert table.counted == [(DEALER, "overclaim", 3), (PONE, "hand", 6)]


@pytest.mark.parametrize(
    ("cuts", "dealer"),
    [(["AS 2C"], FIRST), (["KC QS"], SECOND), (["7C 7S", "9C 3S"], SECOND)],
    ids=["an ace is low", "ranks count and values do not", "suits settle nothing"],
)
def test_the_lower_cut_deals(cuts, dealer):
    game, _ = Game.start(Rules(), Stacked(cuts=[cards(cut) for cut in cuts]))
    assert game.deal.dealer is dealer


def test_a_player_whose_cards_are_gone_still_gets_the_go_and_the_play_goes_on():
    table = peg("KC 2D AH 5S", "QD 9C 9H 8S", "KC QD 5S 2D AH")
    assert (table.pegged[-1], table.game.to_move) == ("pone AH: go 1", (DEALER,))


def test_nobody_is_ever_asked_to_say_go():
    table = peg("KC 9D 7H 4S", "QD 8C 6H 3S", "KC QD 9D")
    assert table.all(ev.SaidGo) == [ev.SaidGo(DEALER)]
    assert table.game.ask(DEALER).cards == cards("3S 6H 8C")


def test_a_winning_score_is_kept_as_121_and_the_spread_goes_by_that():
    table = up_to_the_show(scores=(116, 100))
    assert (table.game.result.scores, table.game.result.spread) == ((121, 101), 20)
    assert table.last(ev.Scored).points == 6


def test_a_client_that_lost_events_still_has_the_true_score_and_can_tell_what_it_lost():
    room = Room().start().finish_game()
    update = update_for(room.match, FIRST, room.events[-1:])
    assert update.last_event == len(room.events)
    pegs = {event.seat: event.pegs for event in room.all(ev.Scored)}
    assert update.view.pegs == (pegs[FIRST], pegs[SECOND])


def test_we_agree_with_what_other_programs_test():
    facts = outside_data("test-facts.json")
    assert facts["show"] and facts["pegging"]
    for fact in facts["show"]:
        hand, starter = cards(" ".join(fact["hand"])), Card(fact["starter"])
        assert score_hand(hand, starter, is_crib=fact["crib"]) == fact["points"], fact
        assert total(count_hand(hand, starter, is_crib=fact["crib"])) == fact["points"], fact
    for fact in facts["pegging"]:
        assert total(score_pile([Card(name) for name in fact["pile"]])) == fact["points"], fact
