import pytest

from pegboard.engine import AskPlay, Card, Phase, PlayCard, Rule, Turn, score_pile
from pegboard.engine import events as ev
from tests.engine.kit import DEALER, PONE, cards, peg, refusal


def test_pone_leads_and_the_players_alternate():
    table = peg("KC 9D 7H 4S", "QD 8C 6H 3S", "")
    assert refusal(table.play, "QD").rule is Rule.NOT_YOUR_TURN
    table.play("4S")
    assert refusal(table.play, "KC").rule is Rule.NOT_YOUR_TURN
    table.play("QD KC")
    assert [played.count for played in table.all(ev.CardPlayed)] == [4, 14, 24]


@pytest.mark.parametrize(
    ("pile", "scores"),
    [
        ("KC", []),
        ("KC 5D", ["FIFTEEN 2"]),
        ("2C KC 5D", []),
        ("KC QD 9H 2S", ["THIRTY_ONE 2"]),
        ("4C 4D", ["PAIR 2"]),
        ("4C 4D 4H", ["PAIR 6"]),
        ("4C 4D 4H 4S", ["PAIR 12"]),
        ("KC QD", []),
        ("4C 4D 9H 4S", []),
        ("5C 5D 5H", ["FIFTEEN 2", "PAIR 6"]),
        ("3C 7C 7D 7H 7S", ["THIRTY_ONE 2", "PAIR 12"]),
        ("2C 3D", []),
        ("2C 3D 4H", ["RUN 3"]),
        ("4H 2C 3D", ["RUN 3"]),
        ("JC KD QH", ["RUN 3"]),
        ("QC KD AH", []),
        ("KC AD 2H", []),
        ("2C 3D 4H 5S", ["RUN 4"]),
        ("3C 5D 2H 4S", ["RUN 4"]),
        ("2C 3D 3H 4S", []),
        ("2C 3D 4H 4S", ["PAIR 2"]),
        ("2C 3D 4H 2S", ["RUN 3"]),
        ("2C 3D 9H 4S", []),
        ("AC 5D 2H 4S 3C", ["FIFTEEN 2", "RUN 5"]),
        ("7C AD 6H 2S 5C 3D 4H", ["RUN 7"]),
    ],
)
def test_what_the_card_just_played_scores(pile, scores):
    assert [f"{c.kind.name} {c.points}" for c in score_pile(cards(pile))] == scores


def test_a_score_in_the_play_comes_with_its_cards():
    fifteen, run = score_pile(cards("6C 2D 4H 3S"))
    assert (fifteen.cards, run.cards) == (cards("6C 2D 4H 3S"), cards("2D 4H 3S"))


def test_31_is_two_with_no_go_on_top_and_nobody_says_go():
    table = peg("KC 9D 7H 4S", "QD TC JH 2S", "KC QD 9D 2S")
    assert table.pegged == ["dealer 2S: thirty_one 2"]
    assert table.all(ev.SaidGo) == []
    assert (table.game.to_move, table.game.deal.play.count) == ((PONE,), 0)


def test_last_card_making_31_scores_two_not_three():
    table = peg("KC 9D 7H 4S", "QD TC JH 2S", "KC QD 9D 2S 7H TC 4S JH")
    assert table.pegged[-1] == "dealer JH: thirty_one 2"


def test_last_card_making_15_scores_three():
    table = peg("KC 9D AH 4S", "QD 2S 3C 7C", "KC QD 9D 2S AH 3C 4S 7C")
    assert table.pegged[-1] == "dealer 7C: fifteen 2, last_card 1"


def test_the_last_of_all_eight_is_one_point_once():
    table = peg("AC AD 2C 2D", "3C 3D 4C 4D", "AC 3C AD 4C 2C 4D 2D 3D")
    assert table.pegged[-1] == "dealer 3D: run 3, last_card 1"
    assert not any("go" in line for line in table.pegged)


def test_go_is_said_for_a_player_who_cannot_play_and_nobody_is_asked():
    table = peg("KC 9D 7H 4S", "QD 8C 6H 3S", "KC QD 9D")
    said, scored, ended = table.since(ev.CardPlayed)
    assert (said, ended) == (ev.SaidGo(DEALER), ev.CountEnded())
    assert (scored.seat, scored.points) == (PONE, 1)


def test_after_a_go_the_other_plays_on_while_able_and_go_is_said_once():
    table = peg("KC 5D AH 2S", "QD 8C 9H 7S", "KC QD 5D")
    assert table.game.to_move == (PONE,)
    table.play("AH 2S")
    assert table.all(ev.SaidGo) == [ev.SaidGo(DEALER)]
    assert table.pegged == ["pone 2S: go 1"]
    assert table.game.deal.play.turns[2:5] == (
        Turn(PONE, Card("5D")),
        Turn(DEALER, None),
        Turn(PONE, Card("AH")),
    )


def test_playing_on_to_31_after_a_go_is_two_not_three():
    table = peg("KC 5D 6H 9S", "QD 8C 9H 7S", "KC QD 5D 6H")
    assert table.pegged == ["pone 6H: thirty_one 2"]


def test_playing_on_alone_still_makes_pairs():
    table = peg("KC 4D 3H 3S", "QD 8C 9H KS", "KC QD 4D 3H 3S")
    assert table.pegged == ["pone 3S: pair 2", "pone 3S: go 1"]


def test_go_is_said_again_in_the_next_count():
    table = peg("KC 9D 9H 6S", "QD QC 5H 3S", "KC QD 9D QC 9H 5H 6S")
    assert table.all(ev.SaidGo) == [ev.SaidGo(DEALER)] * 2


def test_a_player_with_no_cards_says_no_go():
    table = peg("AC AD 2H 2S", "KD QC 4H 9S", "AC KD AD QC 2H 4H 2S")
    assert table.all(ev.SaidGo) == [ev.SaidGo(DEALER)]
    table.play("9S")
    assert table.all(ev.SaidGo) == [ev.SaidGo(DEALER)]


def test_the_opponent_of_whoever_played_last_leads_from_0():
    table = peg("KC 9D 7H 4S", "QD 8C 6H 3S", "KC QD 9D 8C")
    assert table.last(ev.CardPlayed) == ev.CardPlayed(DEALER, Card("8C"), 8)


def test_whoever_took_the_go_leads_again_if_the_opponent_has_no_cards():
    table = peg("KC 2D AH 4S", "QD 9C 9H 8S", "KC QD 4S 2D AH 9C 9H")
    assert table.game.to_move == (DEALER,)


def test_nothing_carries_over_a_restart():
    table = peg("KC 8D JH 4S", "QD 9C 6H 7S", "KC QD 8D 9C JH")
    assert table.pegged == ["pone 8D: go 1"]
    table = peg("KC 9D 7H 4S", "QD 9C 6H 3S", "KC QD 9D 9C")
    assert table.pegged == ["pone 9D: go 1"]


def test_a_player_who_can_play_must_and_their_only_card_is_still_theirs_to_play():
    table = peg("KC 9D 7H 4S", "QD TC JH 2S", "KC QD 9D")
    assert table.game.phase is Phase.PLAY
    assert table.game.ask(DEALER) == AskPlay(cards("2S"))
    assert table.game.legal_moves(DEALER) == [PlayCard(Card("2S"))]


def test_a_card_past_31_is_refused_with_what_can_be_played():
    table = peg("KC 4S 7H 8S", "QD KH 4C 6D", "KC QD 4S")
    refused = refusal(table.play, "KH")
    assert refused.rule is Rule.OVER_THIRTY_ONE
    assert str(refused) == "KH would take the count to 34. You can play 4C or 6D."
    assert refused.facts == {"card": "KH", "count": "34", "playable": "4C 6D"}


def test_a_card_that_is_played_or_laid_away_cannot_be_played():
    table = peg("KC 4S 7H 8S", "QD KH 4C 6D", "KC QD", crib="AC AD AH AS")
    assert str(refusal(table.play, "KC")) == "KC is not in your hand. You hold 4S 7H 8S."
    assert refusal(table.play, "AC").rule is Rule.CARD_NOT_HELD
