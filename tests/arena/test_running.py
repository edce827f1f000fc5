import json
from xml.etree import ElementTree

import pytest

from pegboard.arena import ArenaError, Entrant, Sprt, run_arena
from pegboard.bots import Greedy
from pegboard.engine import Counting, Rules, Skunk
from pegboard.engine import events as ev
from pegboard.engine.record import parse_records, verify
from tests.arena.kit import EXAMPLES, write_bot, write_program


def saved_games(folder):
    return parse_records((folder / "games.crib").read_bytes())


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    out = tmp_path_factory.mktemp("duel")
    return run_arena("greedy", "random", games=21, seed=7, jobs=1, output=out), out


def test_the_same_seed_gives_the_same_games_on_any_number_of_cores(duel):
    result, _ = duel
    again = run_arena("greedy", "random", games=21, seed="7", jobs=3)
    assert (again.games, again.wins, again.digest) == (21, result.wins, result.digest)


def test_without_a_seed_each_run_has_its_own_which_repeats_it():
    one, other = [run_arena("random", "random", games=1, jobs=1) for _ in range(2)]
    assert one.digest != other.digest
    assert run_arena("random", "random", games=1, jobs=1, seed=one.seed).digest == one.digest


def test_a_pair_has_the_same_cards_with_the_seats_swapped(duel):
    first, second, third, *_ = saved_games(duel[1])
    assert (first.players, second.players) == (("greedy", "random"), ("random", "greedy"))
    cards = [[set(hand.cards) for hand in game.deals[0].hands] for game in (first, second, third)]
    assert cards[0] == cards[1] != cards[2]


def test_so_a_bot_splits_every_pair_with_itself_unless_the_deals_are_independent():
    assert run_arena("random", "random", games=40, seed=1, jobs=1).pairings[0].pairs == (0, 20, 0)
    apart = run_arena("random", "random", games=40, seed=1, jobs=1, duplicate=False)
    assert apart.pairings[0].pairs.split < 16


def test_the_figures_are_those_of_the_saved_records(duel):
    result, out = duel
    greedy = result.standings[0]
    spreads, skunks, cribs, plays = [], 0, [], []
    for record in saved_games(out):
        seat, replayed = record.players.index("greedy"), verify(record)
        assert replayed.deals_checked
        end = replayed.game.result
        spreads.append(end.scores[seat] - end.scores[1 - seat])
        skunks += end.winner == seat and end.skunk is not Skunk.NONE
        ends = [event for event in replayed.events if isinstance(event, ev.DealEnded)]
        for deal, ended in zip(record.deals, ends, strict=True):
            if len(deal.show) == 3 and deal.dealer == seat:
                cribs.append(deal.show[2].points)
            elif len(deal.show) == 3:
                plays.append(ended.points[seat] - deal.show[0].points)
    assert greedy.wins == sum(spread > 0 for spread in spreads)
    assert (greedy.spread, greedy.skunks) == (pytest.approx(sum(spreads) / 21), skunks)
    assert greedy.as_dealer.crib == pytest.approx(sum(cribs) / len(cribs))
    assert greedy.as_pone.play == pytest.approx(sum(plays) / len(plays))
    assert 0 < greedy.mean_decision_ms <= greedy.longest_decision_ms
    assert json.loads((out / "result.json").read_text())["digest"] == result.digest


def test_a_saved_games_seed_plays_it_again(duel, tmp_path):
    game = saved_games(duel[1])[13]
    run_arena("greedy", "random", games=1, seed=game.tags["Seed"], jobs=1, output=tmp_path)
    assert saved_games(tmp_path) == [game]


def test_an_earlier_result_is_never_overwritten(duel):
    with pytest.raises(ArenaError, match=r"games\.crib is there already"):
        run_arena("greedy", "random", output=duel[1])


def test_a_name_stays_text_in_the_plot(tmp_path):
    run_arena(Entrant("greedy", name="<b>&\x1b"), "random", games=6, jobs=1, output=tmp_path)
    title = ElementTree.parse(tmp_path / "plot.svg").getroot()[0].text
    assert title == r"Win rate of <b>&\u{1b} against random"


def test_three_play_a_round_robin_or_a_gauntlet():
    bots = "random", "greedy", EXAMPLES / "lowball.py"
    everyone = run_arena(*bots, games=30, seed=1, jobs=1)
    assert [(s.name, s.games, s.rank) for s in everyone.standings] == [
        ("random", 60, 3),
        ("greedy", 60, 1),
        ("lowball", 60, 2),
    ]
    gauntlet = run_arena(*bots, games=2, gauntlet=True, jobs=1)
    assert [p.names for p in gauntlet.pairings] == [("random", "greedy"), ("random", "lowball")]


def test_a_bot_plays_the_same_in_a_shared_worker_in_its_own_process_and_as_a_program(tmp_path):
    write_bot(tmp_path / "mine" / "bot.py")
    forms = EXAMPLES / "lowball.py", tmp_path / "mine", write_program(tmp_path / "program.py")
    assert len({run_arena(bot, "random", games=3, seed=1, jobs=1).digest for bot in forms}) == 1


def test_a_class_is_an_entrant(duel):
    assert run_arena(Greedy, "random", games=21, seed=7, jobs=1).digest == duel[0].digest


def test_a_bot_that_uses_the_random_module_or_a_set_repeats_too(tmp_path):
    bot = write_bot(
        tmp_path / "bot.py",
        top="import random",
        discard="return [view.hand['ABCDEF'.index(x)] for x in list(set('ABCDEF'))[:2]]",
        play="return random.choice(view.playable)",
    )
    assert len({run_arena(bot, "random", games=8, seed=1, jobs=n).digest for n in (1, 2)}) == 1


def test_parameters_reach_the_bot_which_loads_once_in_each_worker(tmp_path, capfd):
    bot = write_bot(
        tmp_path / "bot.py",
        top="print('loading')",
        more="def __init__(self, depth=0, style=''): print(repr(depth), repr(style))",
    )
    result = run_arena(f"{bot},depth=3,style=wild", f"old={bot}", games=6, jobs=1)
    assert [standing.name for standing in result.standings] == ["bot,depth=3,style=wild", "old"]
    printed = capfd.readouterr().err.splitlines()
    assert printed.count("loading") == 1
    assert set(printed) == {"loading", "3 'wild'", "0 ''"}


def test_two_versions_keep_their_own_modules_of_the_same_name(tmp_path):
    bots = []
    for version in ("old", "new"):
        check = f"import settings; assert settings.VERSION == {version!r}"
        bots.append(write_bot(tmp_path / version / "bot.py", play=check))
        (tmp_path / version / "settings.py").write_text(f"VERSION = {version!r}")
    assert run_arena(*bots, games=2, jobs=1).faults == ()


def test_a_bots_seed_does_not_give_away_the_deals(tmp_path, capfd):
    bot = write_bot(tmp_path / "bot.py", discard="print(self._seed)")
    run_arena(bot, "random", games=1, seed="sesame", jobs=1, output=tmp_path / "out")
    (game,) = saved_games(tmp_path / "out")
    assert set(capfd.readouterr().err.split()) == {f"|{game.commitment.hex()}"}  # which is public


def test_it_plays_by_the_rules_that_it_is_given(tmp_path):
    rules = Rules(61, Counting.MUGGINS)
    run_arena("random", "greedy", games=2, rules=rules, jobs=1, output=tmp_path)
    assert [game.rules for game in saved_games(tmp_path)] == [rules, rules]


@pytest.mark.parametrize(
    ("bots", "settings", "advice"),
    [
        (["greedy"], {}, "It takes two bots"),
        (["greedy", ""], {}, "has no name"),
        (["stedy", "greedy"], {}, "no bot called 'stedy'"),
        (["missing.py", "greedy"], {}, "no file missing.py"),
        (["steady,depth=3", "greedy"], {}, "Steady takes no parameters"),
        (["cmd:./missing", "greedy"], {}, "./missing cannot be run"),
        (["cmd:", "greedy"], {}, "Put a program after cmd:"),
        (["cmd:'open", "greedy"], {}, "quote that is not closed"),
        (["greedy", Greedy()], {}, "not an instance"),
        (["greedy", type("Local", (Greedy,), {"__qualname__": "f.Local"})], {}, "top level"),
        (["greedy", "@ana"], {}, "Say which, with --server"),
        (["@ivo", "@ana"], {"server": "localhost:1"}, "both online"),
        (["greedy"] * 3, {"sprt": Sprt()}, "compares two bots, not 3"),
        (["greedy"] * 2, {"games": 0}, "at least one game"),
        (["greedy"] * 2, {"jobs": 0}, "from 1 to"),
        (["greedy"] * 2, {"move_time": float("nan")}, "more than 0 seconds"),
        (["greedy"] * 2, {"seed": "a\nb"}, "A seed is"),
    ],
)
def test_a_mistake_gets_advice(bots, settings, advice):
    with pytest.raises(ArenaError, match=advice):
        run_arena(*bots, **{"jobs": 1, **settings})


def test_a_file_that_starts_the_arena_when_imported_does_not_start_it_for_ever(tmp_path):
    top = "from pegboard.arena import run_arena; run_arena(__file__, 'random')"
    with pytest.raises(ArenaError, match="__main__"):
        run_arena(write_bot(tmp_path / "bot.py", top=top), "random", jobs=1)


@pytest.mark.slow
def test_duplicate_deals_about_halve_the_variance():
    def variance(duplicate):
        result = run_arena("steady", "greedy", games=3000, seed=1, duplicate=duplicate)
        low, high = result.pairings[0].interval
        return (high - low) ** 2

    paired, apart = variance(True), variance(False)
    assert paired / apart < 0.65
