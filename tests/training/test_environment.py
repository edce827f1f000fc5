import re
import subprocess
import sys
from random import Random

import pytest

pytest.importorskip("pettingzoo", reason="the slow tests install it")

import numpy as np
from pettingzoo.test import api_test, seed_test

from pegboard.bots import BotError, respond
from pegboard.engine import (
    Counting,
    Discard,
    IllegalMove,
    Rules,
    sample_game,
    set_up,
    update_for,
    view_for,
)
from pegboard.training import FEATURES, CribbageEnv, PolicyBot, action_for, move_for, observe
from tests.engine.kit import DEALER, PONE, Room, cards
from tests.engine.pages import ROOT

pytestmark = pytest.mark.slow


def at(game, **options):
    env = CribbageEnv(**options)
    env.reset(options={"game": game})
    return env


def allowed(observation):
    return np.flatnonzero(observation["action_mask"]).tolist()


@pytest.mark.filterwarnings("ignore:.*(not a NumPy array|probably should be|is all zeros)")
@pytest.mark.parametrize("reward", ["win", "points"])
@pytest.mark.parametrize("counting", Counting)
def test_it_passes_pettingzoos_own_tests(counting, reward):
    def make():
        return CribbageEnv(Rules(121, counting), reward=reward, render_mode="ansi")

    api_test(make(), num_cycles=1000)
    seed_test(make)


@pytest.mark.parametrize("counting", Counting)
@pytest.mark.parametrize("seed", range(10))
def test_the_mask_is_the_legal_moves_and_hidden_cards_change_no_observation(counting, seed):
    env, random = CribbageEnv(Rules(61, counting)), Random(seed)
    env.reset(seed=seed)
    while not any(env.terminations.values()):
        view, observation = env.view(env.agent_selection), env.last()[0]
        lookalike = sample_game(view, random)
        moves = [move_for(action, view) for action in allowed(observation)]
        assert moves == lookalike.legal_moves(view.seat)
        assert [action_for(move, view) for move in moves] == allowed(observation)
        other = at(lookalike)
        assert np.array_equal(other.last()[0]["observation"], observation["observation"])
        assert not allowed(env.observe(f"player_{view.seat.other:d}"))
        env.step(random.choice(allowed(observation)))


def test_an_observation_holds_what_the_seat_has_seen():
    hands = {"pone": "KC 5D 2H 4S", "dealer": "QD 8C 9H JS", "crib": "AC AD", "starter": "3C"}
    game = set_up(**hands, played="KC QD 5D", scores=(110, 99))
    vector = observe(view_for(game, PONE))["observation"]
    ones = {name: np.flatnonzero(vector[place]).tolist() for name, place in FEATURES.items()}
    seen = {"hand": "2H 4S", "discards": "AC AD", "starter": "3C", "i_played": "5D KC"}
    for name, text in (seen | {"opponent_played": "QD", "shown": ""}).items():
        assert ones[name] == [card.index for card in cards(text)]
    assert ones["pile"] == [4, 13 + 11, 26 + 12]
    assert ones["turns"] == [12, 14, 15 + 11, 30 + 4, 30 + 14, 45 + 13]
    assert vector[FEATURES["points_to_go"]] * 121 == pytest.approx([11, 22])
    assert vector[FEATURES["count"]] * 31 == pytest.approx([25])


@pytest.mark.parametrize(("reward", "worth"), [("win", 1), ("points", 2)])
def test_the_winners_reward_is_the_losers_loss(reward, worth):
    game = set_up(pone="KC 9D 7H 4S", dealer="5D 8C 6H 3S", played="KC", scores=(120, 119))
    env = at(game, reward=reward)
    env.step(cards("5D")[0].index)
    rewards = {}
    for agent in env.agent_iter():
        _, rewards[agent], terminated, _, _ = env.last()
        assert terminated
        env.step(None)
    assert rewards == {"player_0": -worth, "player_1": worth}
    with pytest.raises(ValueError, match=r"Call reset\(\)"):
        env.step(0)


def test_a_seed_gives_a_run_of_different_games():
    def hands(seed):
        env = CribbageEnv()
        env.reset(seed=seed)
        first = env.view("player_0").hand
        env.reset()
        return first, env.view("player_0").hand

    assert hands(1) == hands(np.int64(1))
    assert len({*hands(1), *hands(2)}) == 4


@pytest.mark.parametrize("action", [-1, 0, 67, 97])
def test_a_masked_action_is_refused_and_changes_nothing(action):
    env = at(set_up())
    before = env.view("player_0")
    with pytest.raises(IllegalMove, match=rf"Action {action} is not legal here.*\[52, 53,"):
        env.step(action)
    assert (env.agent_selection, env.view("player_0")) == ("player_0", before)


def test_options_that_make_no_sense_are_named():
    with pytest.raises(ValueError, match="not 'pegs'"):
        CribbageEnv(reward="pegs")
    with pytest.raises(ValueError, match="not 'rgb_array'"):
        CribbageEnv(render_mode="rgb_array")
    with pytest.raises(ValueError, match="That game is over"):
        at(set_up().concede(DEALER)[0])


def test_the_table_is_drawn_as_the_agent_to_move_sees_it(capsys):
    game = set_up(pone="KC 9D 7H 4S", dealer="5D 8C 6H 3S", starter="2C", scores=(3, 8))
    at(game, render_mode="human").step(cards("KC")[0].index)
    drawn = "player_1 (dealer), 8-3, play. Hand: 3S 5D 6H 8C. Starter: 2C. Count: 10 KC\n"
    assert capsys.readouterr().out == drawn


def test_a_policy_plays_a_match_as_any_bot_does():
    class Last(PolicyBot):
        def choose(self, observation):
            return np.flatnonzero(observation["action_mask"])[-1]

    room = Room(rules=Rules(61, Counting.MUGGINS)).start()
    hand = view_for(room.game, PONE).hand
    assert respond(Last(), update_for(room.match, PONE)) == Discard(hand[-2:])
    while seats := room.match.to_move:
        room.act(seats[0], respond(Last(), update_for(room.match, seats[0])))
    assert max(room.game.scores) == 61


def test_a_policy_that_ignores_the_mask_is_told_so():
    class Careless(PolicyBot):
        def choose(self, observation):
            return 0

    with pytest.raises(BotError, match="Action 0 is not legal here"):
        respond(Careless(), update_for(Room().start().match, PONE))


def test_the_example_improves_its_bot_beyond_doubt():
    example = ROOT / "examples" / "tune.py"
    printed = subprocess.check_output([sys.executable, example], text=True)
    (before, doubt), (after, more_doubt) = (
        map(int, found) for found in re.findall(r"wins (\d+)% \+/- (\d+)%", printed)
    )
    assert before + doubt < after - more_doubt
