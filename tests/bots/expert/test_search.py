"""The expert's own picture of the game agrees with the engine's."""

from random import Random

import numpy as np
import pytest

from pegboard.bots import RandomBot
from pegboard.bots.expert.beliefs import infer, moves_so_far
from pegboard.bots.expert.holdings import COUNTS, holding
from pegboard.bots.expert.lines import Lines, Player
from pegboard.bots.expert.piles import EMPTY
from pegboard.bots.expert.tables import shipped
from pegboard.engine import DECK, Phase, Play, Rank, Seat, total
from tests.bots.kit import Played, to_move
from tests.engine.kit import peg


@pytest.mark.parametrize("highest", [4, 7, 13])
def test_the_tables_peg_as_the_engine_does(highest):
    """Low cards make the long runs and the pairs royal."""
    random, piles = Random(highest), shipped().habits.piles
    for _ in range(300):
        eight = random.sample(DECK[: 4 * highest], 8)
        play, pegged = Play((tuple(eight[:4]), tuple(eight[4:])), Seat.FIRST), [0, 0]
        lines = Lines.of(EMPTY, Player(holding(eight[:4]), 99), Player(holding(eight[4:]), 99))
        seat = Seat.FIRST
        while not lines.are_over():
            move = 0
            if play.turn is seat and play.playable(seat) and piles.counts[lines.pile] == play.count:
                card = random.choice(play.playable(seat))
                play, scored = play.lay(card)
                play, handover = play.pass_turn()
                pegged[seat] += total(scored) + total(handover.go)
                move = card.rank
            lines, seat = lines.after(piles, np.array([move])), seat.other
        assert [99 - lines.need[0], 99 - lines.other_need[0]] == [pegged[seat], pegged[seat.other]]


def test_the_true_holding_is_never_ruled_out_however_oddly_it_is_played():
    for seed in range(6):
        for game, view, _ in Played(RandomBot, RandomBot, seed).turns:
            if view.phase is Phase.PLAY:
                belief, opponent = infer(view), view.seat.other
                (truth,) = np.flatnonzero(belief.kept == holding(game.deal.kept(opponent)))
                assert belief.chances[truth] > 0
                assert belief.held[truth] == holding(game.deal.play.hands[opponent])
                assert shipped().habits.piles.counts[belief.pile] == view.count


def chance_of(rank, table):
    belief = infer(to_move(table))
    return belief.chances @ (COUNTS[belief.held, rank] > 0)


def test_a_go_rules_out_every_card_that_would_have_fitted():
    table = peg("KC 5D AH 2S", "QD 9C 8H 7S", "KC QD 5D")
    assert [rank for rank in Rank if chance_of(rank, table) == 0] == [1, 2, 3, 4, 5, 6]


def test_whoever_passes_up_fifteen_is_unlikely_to_hold_a_five():
    hands = "KC 3D AH 2S", "QD 9C 8H 7S"
    assert chance_of(Rank.FIVE, peg(*hands, "")) > 0.35
    assert chance_of(Rank.FIVE, peg(*hands, "KC 9C")) < 0.1


def test_the_cards_that_we_threw_cannot_be_in_the_opponents_hand():
    table = peg("7C 3D AH 2S", "QD 9C 8H KS", "", crib="7D 7H 4C 4D", starter="7S")
    assert chance_of(Rank.SEVEN, table) == 0


def test_a_view_that_contradicts_itself_is_refused():
    view = to_move(peg("KC 5D AH 2S", "QD 9C 8H 7S", "KC QD"))
    fields = {name: getattr(view, name) for name in type(view).__annotations__}
    with pytest.raises(ValueError, match="does not follow from its turns"):
        moves_so_far(type(view)(**fields | {"count": 7}), shipped().habits.piles)
