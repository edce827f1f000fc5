import json

from tests.arena.kit import write_bot

CLUMSY = """
from pegboard.bots import Bot

class Clumsy(Bot):
    def discard(self, view):
        return view.hand[:2]

    def play(self, view):
        return 1 / 0
"""


def results_in(text):
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def test_one_bot_waits_and_another_challenges_it_several_at_once(new_user, server_address):
    owner = new_user(server_address)
    waiting = owner.start("bot", "greedy")
    waiting.expect("greedy-bot is online")
    search = ("--challenge", "greedy-bot", "--matches", "7", "--at-once", "3", "--to", "61")
    results = results_in(owner.run("bot", "random", *search, "--seed", "s", "--json").stdout)
    assert len({result["id"] for result in results}) == 7
    assert len({str(result["games"]) for result in results}) > 1  # one seed, but other deals
    for _ in results:
        waiting.expect(r"(won|lost) \d+-\d+ against random-bot")
    assert waiting.stop() == 130
    lost = sum(result["outcome"] == "lost" for result in results)
    assert f"Played 7: won {lost}, lost {7 - lost}, drawn 0." in waiting.text


def test_two_bots_find_each_other_by_quick_pairing(new_user, server_address):
    owner = new_user(server_address)
    search = ("--quick", "--matches", "4", "--at-once", "2", "--to", "61", "--json")
    bots = [owner.start("bot", "random", "--name", name, *search) for name in ("Tik", "Tok")]
    assert [bot.finish() for bot in bots] == [0, 0]
    tiks, toks = ({result["id"] for result in results_in(bot.text)} for bot in bots)
    assert len(tiks) == 4
    assert tiks == toks


def test_a_bot_that_raises_is_told_where_and_stays_online(new_user, server_address, tmp_path):
    file = tmp_path / "clumsy.py"
    file.write_text(CLUMSY)
    done = new_user(server_address).run("bot", file, "--challenge", "random", "--matches", "2")
    assert done.stderr.count("clumsy.py, line 9: Clumsy.play raised ZeroDivisionError") == 2
    assert done.stdout.count("by resignation against random") == 2


def test_a_folder_is_the_bots_working_directory_as_in_the_arena(new_user, server_address, tmp_path):
    weigh = "os.stat('weights.json')"
    write_bot(tmp_path / "weighty" / "bot.py", top=weigh, play=weigh)
    (tmp_path / "weighty" / "weights.json").touch()
    search = "--challenge", "random", "--matches", "1", "--to", "61"
    done = new_user(server_address).run("bot", tmp_path / "weighty", *search)
    assert "weighty is online" in done.stderr
    assert "against random" in done.stdout
    assert "resignation" not in done.stdout


def test_a_bot_with_nobody_to_play_is_told_why(new_user, server_address):
    owner = new_user(server_address)
    assert "There is no bot called 'nope'" in owner.refused("bot", "nope")
    sentence = owner.refused("bot", "steady", "--challenge", "ghost")
    assert 'Nobody here is called "ghost"' in sentence
