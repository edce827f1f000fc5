import sys
from itertools import repeat

import numpy as np
import pytest

from pegboard.bots import Bot, BotError, respond
from pegboard.bots.driver import new_bot
from pegboard.engine import (
    CallMuggins,
    Card,
    Claim,
    Counting,
    Discard,
    PlayCard,
    Ready,
    Seat,
    update_for,
)
from pegboard.engine import events as ev
from tests.bots.kit import prompt
from tests.engine.kit import DEALER, PONE, Room, Table, cards, peg, up_to_the_show


class Lowball(Bot):
    def discard(self, view):
        return sorted(view.hand)[-2:]

    def play(self, view):
        return min(view.playable)


def answering(answer):
    class Stubborn(Bot):
        def discard(self, view):
            return answer

        def play(self, view):
            return answer

        def claim(self, view):
            return answer

    return Stubborn()


def complaint(bot, update):
    with pytest.raises(BotError) as raised:
        respond(bot, update)
    return str(raised.value)


def line_of(method, below=0):
    return f"test_driver.py, line {method.__code__.co_firstlineno + below}"


DISCARDING = prompt(Table("AC 2C 3C 4C", "5D 6D 7D 8D", crib="KH KS QH QS").game)
AT_26 = prompt(peg("KC AD 9H 6S", "QD 2C 5H KS", "KC QD 6S", starter="7C", scores=(10, 20)).game)
CLAIMING = prompt(up_to_the_show(counting=Counting.MUGGINS).game)


def test_a_bots_answers_become_actions():
    assert respond(Lowball(), DISCARDING) == Discard(cards("KH KS"))
    assert respond(Lowball(), AT_26) == PlayCard(Card("2C"))


def test_a_bot_is_ready_with_the_randomness_it_is_given():
    invitation = update_for(Room().match, Seat.FIRST)
    assert respond(Lowball(), invitation, randomness=b"salt") == Ready(b"salt")


def test_a_bot_that_is_not_asked_says_nothing():
    room = Room().start().move(Seat.FIRST)
    assert respond(Lowball(), update_for(room.match, Seat.FIRST)) is None


def test_a_bot_counts_and_calls_muggins_correctly_by_default():
    assert respond(Lowball(), CLAIMING) == Claim(6)
    for claim, call in [(2, 4), (6, 0)]:
        table = up_to_the_show(counting=Counting.MUGGINS).claim(PONE, claim)
        assert respond(Lowball(), prompt(table.game, DEALER)) == CallMuggins(call)


def test_an_illegal_card_is_reported_with_the_file_the_rule_and_the_position():
    bot = answering(Card("KS"))
    assert complaint(bot, AT_26) == (
        f"{line_of(bot.play)}: Stubborn.play returned KS. "
        "KS would take the count to 36. You can play 2C or 5H.\n"
        "Position: game 1, deal 1, dealer, score 20-10, holding 2C 5H KS, starter 7C, "
        "count 26 (KC QD 6S)."
    )


@pytest.mark.parametrize(
    ("update", "answer", "rule"),
    [
        (AT_26, Card("AS"), "AS is not in your hand"),
        (AT_26, "2C", "returned '2C'. It must return one Card"),
        (AT_26, None, "returned None. It must return one Card"),
        (DISCARDING, cards("AC 2C 3C"), "exactly two different cards"),
        (DISCARDING, [Card("AC")] * 2, "exactly two different cards"),
        (DISCARDING, repeat(Card("AC")), "exactly two different cards"),
        (DISCARDING, cards("AC 5D"), "5D is not in your hand"),
        (DISCARDING, Card("AC"), "It must return two Cards"),
        (DISCARDING, "AC 2C", "It must return two Cards"),
        (CLAIMING, 30, "Name a number from 0 to 29"),
        (CLAIMING, 6.0, "a whole number"),
        (CLAIMING, True, "a whole number"),
    ],
)
def test_every_wrong_answer_is_told_its_rule(update, answer, rule):
    message = complaint(answering(answer), update)
    assert message.startswith("test_driver.py, line ")
    assert rule in message
    assert "\nPosition: game 1, deal 1, " in message


def test_a_generator_and_a_numpy_number_are_good_answers():
    assert respond(answering(iter(cards("AC 2C"))), DISCARDING) == Discard(cards("AC 2C"))
    assert respond(answering(np.int64(4)), CLAIMING) == Claim(4)


def test_an_exception_is_reported_at_the_bots_own_line_and_keeps_its_cause():
    class Clumsy(Lowball):
        def play(self, view):
            return Card("eleven of cups")

    with pytest.raises(BotError) as raised:
        respond(Clumsy(), AT_26)
    assert str(raised.value).startswith(f"{line_of(Clumsy.play, 1)}: Clumsy.play raised CardError")
    assert "count 26 (KC QD 6S)" in str(raised.value)
    assert "is not a card" in str(raised.value.__cause__)


def test_an_exception_in_another_file_is_traced_back_to_the_bot_and_a_recursion_told_once():
    search = {}
    exec(compile("def best(view):\n    return best(view)", "search.py", "exec"), search)

    class Deep(Lowball):
        def play(self, view):
            return search["best"](view)

    fault, callers, _ = complaint(Deep(), AT_26).splitlines()
    assert fault.startswith("search.py, line 2: Deep.play raised RecursionError")
    assert callers == f"Called from {line_of(Deep.play, 1)}."


def test_a_fault_in_making_a_bot_names_its_line():
    class Unready(Lowball):
        def __init__(self):
            raise OSError("no weights")

    with pytest.raises(BotError) as raised:
        new_bot(Unready)
    where = line_of(Unready.__init__, 1)
    assert str(raised.value) == f"{where}: Making the bot raised OSError: no weights"


def test_a_bot_cannot_exit_the_program_but_ctrl_c_can():
    class Quitter(Lowball):
        def play(self, view):
            sys.exit(3)

        def discard(self, view):
            raise KeyboardInterrupt

    assert "Quitter.play raised SystemExit: 3" in complaint(Quitter(), AT_26)
    with pytest.raises(KeyboardInterrupt):
        respond(Quitter(), DISCARDING)


class Dicer(Lowball):
    def play(self, view):
        self.roll = self.random.random()
        return super().play(view)

    def deal_ended(self, deal, seat):
        self.random.random()


def roll(bot, update, seed):
    respond(bot, update, seed=seed)
    return bot.roll


def test_randomness_follows_from_the_seed_and_the_position_alone():
    veteran, elsewhere = Dicer(), prompt(peg("KC AD 9H 6S", "QD 2C 5H KS", "KC").game)
    first = roll(veteran, AT_26, "a")
    assert roll(veteran, elsewhere, "a") != first
    assert roll(veteran, AT_26, "b") != first
    assert roll(veteran, AT_26, "a") == roll(Dicer(), AT_26, "a") == first


def test_a_hook_that_rolls_does_not_change_the_next_decision():
    game, ended = peg("KC AD 9H 6S", "QD 2C 5H KS", "KC").game, up_to_the_show().last(ev.DealEnded)
    assert roll(Dicer(), prompt(game, events=[ended]), "a") == roll(Dicer(), prompt(game), "a")


def test_hooks_hear_of_each_deal_and_then_the_game():
    heard = []

    class Listener(Lowball):
        def deal_ended(self, deal, seat):
            heard.append((deal.number, seat))

        def game_ended(self, result, seat):
            heard.append((result, seat))

    room = Room().start().finish_game()
    assert respond(Listener(), update_for(room.match, Seat.SECOND, room.events)) is None
    happened = [*range(1, room.game.deal.number + 1), room.game.result]
    assert heard == [(each, Seat.SECOND) for each in happened]


def test_a_hook_that_raises_is_reported_like_a_move():
    class Sore(Lowball):
        def game_ended(self, result, seat):
            raise RuntimeError("unfair")

    room = Room().start().finish_game()
    message = complaint(Sore(), update_for(room.match, Seat.FIRST, room.events))
    assert f"{line_of(Sore.game_ended, 1)}: Sore.game_ended raised RuntimeError: unfair" in message
