"""Records that are well formed, and tell of a game that did or did not happen."""

from dataclasses import replace

import pytest

from pegboard.engine import DECK, Ending, Phase, Seat, UnfairDeal, events
from pegboard.engine.record import IllegalRecord, replay, verify
from pegboard.engine.record.model import Cut, Starter
from tests.engine.record.kit import MUGGINS, ONE_DEAL, WON, a_record, edited, read

NEXT_DEAL = "Deal 2\nPone AS 2S 3S 4S 5S 6S\nDealer AH 2H 3H 4H 5H 6H"
MANUAL = edited(MUGGINS, '"muggins"', '"manual"')
LED = ONE_DEAL[: ONE_DEAL.index(" QD 9D")] + "\n"


def test_an_unfinished_game_stops_where_its_record_does():
    replayed = replay(read(LED))
    assert (replayed.game.phase, replayed.game.to_move) == (Phase.PLAY, (Seat.FIRST,))
    assert [step.seat for step in replayed.steps] == [Seat.SECOND, Seat.FIRST, Seat.SECOND]


@pytest.mark.parametrize("result", ["", "Result Zoë resigns"])
def test_no_event_tells_of_a_deal_that_the_record_lacks(result):
    replayed = replay(read(ONE_DEAL + result))
    deals = [e for e in replayed.events if isinstance(e, events.Dealt | events.DealEnded)]
    assert [deal.number for deal in deals] == [1, 1]
    assert replayed.game.scores == (17, 2)


@pytest.mark.parametrize("result", ["", "Result 121-112", "Result Ana wins"])
def test_pegging_out_ends_the_game_whether_or_not_it_is_stated(result):
    won = replay(read(WON + result)).game.result
    assert (won.winner, won.ending, won.scores) == (Seat.FIRST, Ending.PEGGED_OUT, (121, 112))


def test_whoever_pegged_out_may_have_their_score_first():
    text = WON.replace("104-110", "0-119").partition("Show")[0] + "Result Zoë wins 121-4"
    assert replay(read(text)).game.scores == (4, 121)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("9S go (1)", "9S"),
        ("9S go (1)", "9S go"),
        ("9S go (1)", "9S (1)"),
        ("9S go (1)", "9S (1) go"),
        ("9S go (1)", "9S (0) go"),
        ("9S go (1)", "9S go go (1)"),
        ("QS (1)", "QS go (1)"),
        (", accepted", ""),
        (MUGGINS[MUGGINS.index("Show") :], "Show claims 3 muggins 2 claims 17 claims 6"),
    ],
)
def test_other_ways_to_tell_of_the_same_deal(old, new):
    assert replay(read(edited(MUGGINS, old, new))) == replay(read(MUGGINS))


def test_a_last_claim_with_no_answer_is_still_open():
    text = edited(MUGGINS, "claims 6\nScore 27-6", "claims 5")
    assert replay(read(text)).game.phase is Phase.MUGGINS
    assert replay(read(text + NEXT_DEAL)).game.deal.number == 2


def test_a_move_made_for_an_absent_player_says_so():
    last = replay(read(edited(LED, "Play KC", "Play KC timeout"))).steps[-1]
    assert last.events[0] == events.TimedOut(Seat.SECOND)


# fmt: off
@pytest.mark.parametrize(
    ("text", "old", "new", "line", "cause"),
    [
        (ONE_DEAL, "Cut 4D KS\nDeal 1 by First", "\nDeal", 4, "Nothing says who deals first"),
        (ONE_DEAL, "4D KS", "4D 4S", 3, "Equal ranks cut again"),
        (ONE_DEAL, "4D KS", "4D KS\nCut 2C 3C", 4, "settled the deal"),
        (ONE_DEAL, "4D KS", "KS AD", 4, "Second deals here, because the lower cut deals"),
        (ONE_DEAL, None, NEXT_DEAL.replace("Deal 2", "Deal 2 by Ana"), 12, "the deal alternates"),
        (ONE_DEAL, "5H 6H", "5H 3D", 6, "3D is in both hands"),
        (ONE_DEAL, "KC / 2C 3D", "KC 2C 3D / 2C AD", 5, "AD is not in your hand"),
        (ONE_DEAL, "Starter 5S", "Starter 5H", 7, "5H is the starter and also in a hand"),
        (ONE_DEAL, "Starter 5S", "Starter 5S (2)", 7, "Turning 5S scores 0, not 2"),
        (ONE_DEAL, "Starter 5S", "", 4, "Add a Starter line"),
        (ONE_DEAL, "/ 5H", "5H", 7, "the dealer has not laid away"),
        (ONE_DEAL, "KC QD", "QD KC", 8, "QD is out of turn. Here pone must play 4S, 7H, 9D or KC"),
        (ONE_DEAL, "Play KC", "Play 2C", 8, "by pone is illegal. 2C is not in your hand"),
        (ONE_DEAL, "9D 2S", "9D TC", 8, "TC would take the count to 39. You can play 2S"),
        (ONE_DEAL, "2S (2)", "2S (3)", 8, "2S scores 2, not 3: thirty-one for two"),
        (ONE_DEAL, "2S (2) = 31", "2S = 30", 8, "2S makes the count 31, not 30"),
        (ONE_DEAL, "9D 2S", "9D go 2S", 8, "no go after 9D: 2S can be played on 29"),
        (ONE_DEAL, "2S (2)", "2S go", 8, "2S makes 31, and no go follows"),
        (ONE_DEAL, " JH (2) = 31", "", 10, "the play is not over. Add JH"),
        (ONE_DEAL, "dealer 9", "dealer 8", 10, "2S TC JH QD with 5S is 9, not 8: fifteen two"),
        (ONE_DEAL, "pone 2", "pone claims 2", 10, 'Put [Counting "manual"]'),
        (ONE_DEAL, "17-2", "18-2", 11, "The score here is 17-2, not 18-2"),
        (ONE_DEAL, "17-2", "2-17", 11, "Put First's score first"),
        (ONE_DEAL, None, "Result Ana wins", 12, "Nobody has pegged out: the score is 17-2"),
        (ONE_DEAL, None, "Result Ana resigns 2-17", 12, "Put First's score first"),
        (LED, None, NEXT_DEAL, 9, "Deal 2 cannot start: the play is not over"),
        (LED, None, "Result Ana wins on time", 9, "Second is not to move"),
        (WON, "104-110", "119-110", 9, "7H cannot be played: the game ended at 121-110"),
        (WON, "104-110", "104-119", 10, "dealer's hand cannot be shown: the game ended at 108-121"),
        (WON, None, NEXT_DEAL, 12, "Deal 2 cannot start: the game ended"),
        (WON, None, "Result Zoë wins", 12, "First pegged out"),
        (WON, None, "Result Zoë resigns", 12, "First pegged out"),
        (WON, None, "Result 121-111", 12, "is 121-112, not 121-111"),
        (MUGGINS, "9S go (1)", "9S go (2)", 6, "The go after 9S scores 1, not 2"),
        (MUGGINS, "9S go (1)", "9S (1) go (1)", 6, "9S scores 0, not 1"),
        (MUGGINS, "QS (1)", "QS (0)", 8, "QS scores 1, not 0: last card for one"),
        (MUGGINS, "claims 3", "claims 30", 9, "No hand holds 30 points"),
        (MUGGINS, ", claims 3, muggins 2", "", 10, "there is no claim for pone's hand"),
        (MUGGINS, "claims 6", "claims 6, accepted", 11, "No call follows a claim that is too high"),
        (MANUAL, None, "", 9, 'Put [Counting "muggins"]'),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and "[" not in value else "",
)
def test_a_game_that_cannot_have_happened(text, old, new, line, cause):
    record = read(edited(text, old, new))
    with pytest.raises(IllegalRecord) as caught:
        replay(record)
    assert caught.value.line == line
    assert cause in caught.value.message


# fmt: on


def test_a_second_go_is_wrong_while_a_player_can_play_on():
    text = edited(LED, "Play KC", "Play KC QD 9D go go").replace("2S", "8S").replace("4S", "AS")
    assert replay(read(text.replace("go go", "go"))).game.to_move == (Seat.SECOND,)
    with pytest.raises(IllegalRecord, match="AS can be played on 29"):
        replay(read(text))


FAIR = a_record(seed=3)
OPENING = replace(FAIR, deals=(replace(FAIR.deals[0], play=(), show=(), score=None),), result=None)
"""With nothing played, so that a changed card breaks no rule and only the shuffle can tell."""


def test_only_verify_says_that_the_deals_were_checked():
    assert verify(FAIR).deals_checked
    assert verify(OPENING).deals_checked
    assert not replay(FAIR).deals_checked


@pytest.mark.parametrize("lacking", [["secret"], ["commitment"], ["secret", "commitment"]])
def test_half_a_proof_checks_nothing(lacking):
    assert not verify(replace(FAIR, **dict.fromkeys(lacking, b""))).deals_checked


@pytest.mark.parametrize(
    "change",
    [
        {"secret": bytes(32)},
        {"commitment": bytes(32)},
        {"number": 2},
        {"randomness": (b"other", FAIR.randomness[1])},
        {"randomness": (FAIR.randomness[0], b"other")},
    ],
)
def test_a_tampered_proof_fails(change):
    with pytest.raises(UnfairDeal):
        verify(replace(FAIR, **change))


def tampered_openings():
    (deal,) = OPENING.deals
    used = [deal.starter.card, *deal.hands[0].cards, *deal.hands[1].cards]
    spare = next(card for card in DECK if card not in used)
    yield replace(OPENING, deals=(replace(deal, starter=Starter(spare)),))
    yield replace(OPENING, cuts=(Cut(DECK[:2]), *OPENING.cuts))
    for hand, other in (deal.hands, deal.hands[::-1]):
        for card in hand.cards:
            cards, discards = [
                tuple(spare if each is card else each for each in held)
                for held in (hand.cards, hand.discards)
            ]
            hands = replace(hand, cards=cards, discards=discards), other
            yield replace(OPENING, deals=(replace(deal, hands=hands),))


@pytest.mark.parametrize("record", list(tampered_openings()))
def test_any_tampered_card_fails(record):
    replay(record)
    with pytest.raises(UnfairDeal, match="but the shuffle gives"):
        verify(record)
