import pytest

from pegboard.engine import (
    DECK,
    AskDiscard,
    Card,
    Claim,
    Discard,
    Ending,
    Game,
    OptionsError,
    Pegs,
    Phase,
    PlayCard,
    Rule,
    Rules,
    Shuffle,
    Stacked,
)
from pegboard.engine import events as ev
from tests.engine.kit import DEALER, FIRST, PONE, SECOND, Table, cards, peg, refusal, up_to_the_show


def cutting(*cuts):
    return Game.start(Rules(), Stacked(cuts=[cards(cut) for cut in cuts]))


def test_a_game_is_to_121_unless_it_is_to_61():
    assert (Rules().target, Rules(61).target) == (121, 61)
    with pytest.raises(OptionsError, match="61 or 121, not to 100"):
        Rules(100)


@pytest.mark.parametrize(
    ("cut", "dealer"), [("3S 9C", FIRST), ("9C 3S", SECOND), ("KC AS", SECOND), ("TS JC", FIRST)]
)
def test_both_cuts_are_shown_and_the_lower_rank_deals(cut, dealer):
    game, events = cutting(cut)
    assert events[1] == ev.CutForDeal(cards(cut), dealer)
    assert game.deal.dealer is game.first_dealer is dealer


def test_equal_ranks_cut_again_whatever_their_suits():
    _, events = cutting("7C 7S", "QS QC", "8D 2H")
    assert [cut.dealer for cut in events[1:4]] == [None, None, SECOND]


def test_the_cut_takes_no_card_from_the_first_deal():
    cut_for, _ = Game.start(Rules(), Shuffle(b"any"))
    given, events = Game.start(Rules(), Shuffle(b"any"), dealer=cut_for.first_dealer)
    assert given.deal == cut_for.deal
    assert [type(event) for event in events] == [ev.GameStarted, ev.Dealt]


@pytest.mark.parametrize("dealer", [FIRST, SECOND])
def test_six_cards_each_are_dealt_one_at_a_time_pone_first(dealer):
    game, _ = Game.start(Rules(), Stacked([DECK]), dealer=dealer)
    assert game.ask(dealer.other) == AskDiscard(cards("AC AH 2C 2H 3C 3H"))
    assert game.ask(dealer) == AskDiscard(cards("AD AS 2D 2S 3D 3S"))


def test_the_deal_alternates():
    assert [(d.number, d.dealer) for d in up_to_the_show().all(ev.Dealt)] == [
        (1, DEALER),
        (2, PONE),
    ]


def new_deal(**table):
    return Table("KC 9D 7H 4S", "QD 8C 6H 3S", crib="AC AD 2C 2D", **table)


def test_they_lay_away_in_either_order_and_only_then_is_the_starter_turned():
    table = new_deal(starter="5H")
    assert table.game.to_move == (PONE, DEALER)
    table.move(DEALER, Discard(cards("2D 2C")))
    assert (table.game.to_move, table.all(ev.StarterTurned)) == ((PONE,), [])
    table.move(PONE, Discard(cards("AC AD")))
    assert table.events[-1] == ev.StarterTurned(Card("5H"))
    assert table.game.deal == new_deal(starter="5H").lay_away().game.deal


@pytest.mark.parametrize(
    ("thrown", "rule"),
    [
        ([], Rule.DISCARD_TWO),
        (["AC"], Rule.DISCARD_TWO),
        (["AC", "AC"], Rule.DISCARD_TWO),
        (["AC", "AD", "KC"], Rule.DISCARD_TWO),
        (["AC", "QD"], Rule.CARD_NOT_HELD),
    ],
)
def test_a_player_lays_away_two_cards_of_their_own(thrown, rule):
    assert refusal(new_deal().move, PONE, Discard(tuple(map(Card, thrown)))).rule is rule


def test_nobody_lays_away_twice_or_plays_before_the_starter():
    table = new_deal().move(PONE, Discard(cards("AC AD")))
    assert refusal(table.move, PONE, Discard(cards("KC 9D"))).rule is Rule.NOT_YOUR_TURN
    refused = refusal(table.move, DEALER, PlayCard(Card("QD")))
    assert (refused.rule, refused.facts) == (Rule.WRONG_ACTION, {"phase": "DISCARD"})
    assert "lay two cards away" in str(refused)


def test_a_jack_turned_gives_the_dealer_two_for_his_heels():
    assert new_deal(starter="JH").lay_away().counted == [(DEALER, "heels", 2)]
    assert new_deal(starter="QH").lay_away().counted == []


def test_the_show_is_pones_hand_then_the_dealers_then_the_dealers_crib():
    table = up_to_the_show()
    assert table.all(ev.HandShown) == [
        ev.HandShown(PONE, cards("6S 9D 9H KC"), is_crib=False),
        ev.HandShown(DEALER, cards("3S 5H QC QD"), is_crib=False),
        ev.HandShown(DEALER, cards("4D 4H 8C 8D"), is_crib=True),
    ]
    assert table.counted == [(PONE, "hand", 6), (DEALER, "hand", 10), (DEALER, "crib", 4)]


def test_every_count_comes_with_its_combinations_and_their_cards():
    counted = up_to_the_show().all(ev.HandCounted)[0]
    assert [c.cards for c in counted.combinations] == [cards(c) for c in ("6S9D", "6S9H", "9D9H")]


def test_the_end_of_a_deal_says_what_each_made_in_it():
    ended = up_to_the_show(scores=(40, 50)).last(ev.DealEnded)
    assert (ended.points, ended.scores, ended.starter) == ((8, 15), (48, 65), Card("2S"))


def test_a_game_ends_on_his_heels():
    table = new_deal(starter="JH", scores=(120, 119)).lay_away()
    assert (table.game.result.winner, table.game.result.ending) == (DEALER, Ending.PEGGED_OUT)
    assert (table.game.phase, table.game.to_move) == (Phase.OVER, ())
    assert refusal(table.play, "KC").rule is Rule.GAME_OVER


def test_a_game_ends_in_the_play_and_no_hand_is_shown():
    table = peg("KC 9D 7H 4S", "5D 8C 6H 3S", "KC 5D", scores=(120, 119))
    assert table.game.result.scores == (120, 121)
    assert [type(event) for event in table.since(ev.Scored)] == [ev.DealEnded, ev.GameEnded]


def test_a_card_that_wins_gets_no_go_on_top():
    table = peg("KC 9D 7H 4S", "9C 8C 6H 5S", "KC 9C 9D", scores=(119, 0))
    assert (table.pegged, table.all(ev.SaidGo)) == (["pone 9D: pair 2"], [])


def test_a_game_won_by_a_go_leaves_its_cards_on_the_table():
    table = peg("KC 9D 7H 4S", "QD 8C 6H 3S", "KC QD 9D", scores=(120, 0))
    play = table.game.deal.play
    assert table.game.result.winner is PONE
    assert (play.pile, play.count, play.turns[-1].card) == (cards("KC QD 9D"), 29, None)
    assert table.all(ev.CountEnded) == []


def test_pone_counts_first_and_goes_out_though_the_dealer_holds_more():
    table = up_to_the_show(scores=(113, 119))
    assert table.game.result.scores == (121, 120)
    assert len(table.all(ev.HandShown)) == 1


def test_a_dealer_who_goes_out_on_the_hand_never_shows_the_crib():
    table = up_to_the_show(scores=(0, 110))
    assert table.counted == [(PONE, "hand", 6), (DEALER, "hand", 10)]
    assert len(table.last(ev.DealEnded).shown) == 2


def test_after_a_win_on_the_crib_no_more_is_dealt():
    table = up_to_the_show(scores=(0, 106))
    assert (table.game.result.scores, len(table.all(ev.Dealt))) == ((8, 121), 1)


@pytest.mark.parametrize("target", [61, 121])
def test_the_score_stops_at_the_target_and_the_event_keeps_the_full_points(target):
    table = up_to_the_show(target=target, scores=(0, target - 3))
    scored = table.last(ev.Scored)
    assert (scored.points, scored.pegs) == (10, Pegs(target, target - 2))
    assert table.game.result.scores == (8, target)


def test_one_short_of_the_target_is_no_win():
    game = up_to_the_show(scores=(112, 105)).game
    assert (game.scores, game.result) == ((120, 120), None)


def test_a_game_cannot_start_already_won():
    with pytest.raises(OptionsError, match="cannot start from 61-0"):
        Game.start(Rules(61), Stacked(), scores=(61, 0))


def test_conceding_leaves_the_scores_as_they_stand_and_the_starter_face_down():
    game, (deal_ended, _) = new_deal(scores=(100, 40)).game.concede(PONE)
    assert (game.result.winner, game.result.ending) == (DEALER, Ending.RESIGNED)
    assert (game.result.scores, deal_ended.starter) == ((100, 40), None)
    assert refusal(game.concede, DEALER).rule is Rule.GAME_OVER


def test_a_move_leaves_the_position_it_was_made_from():
    before = new_deal().lay_away().game
    before.move(PONE, PlayCard(Card("KC")))
    refusal(before.move, PONE, Claim(3))
    assert before == new_deal().lay_away().game
