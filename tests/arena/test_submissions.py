"""Bots as pupils hand them in."""

import zipfile

import pytest

from pegboard.arena.submissions import submissions


def handed_in(tmp_path, *names):
    """What is found in a folder with these files. A name may lead into a .zip."""
    for name in names:
        archive, is_zipped, member = name.partition(".zip/")
        path = tmp_path / "class" / (f"{archive}.zip" if is_zipped else name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if is_zipped:
            with zipfile.ZipFile(path, "a") as opened:
                opened.writestr(member, "")
        else:
            path.touch()
    (tmp_path / "copies").mkdir()
    return submissions(tmp_path / "class", tmp_path / "copies", None)


@pytest.mark.parametrize(
    ("names", "source"),
    [
        (["Ana.zip/My bot/bot.py", "Ana.zip/__MACOSX/My bot/._bot.py"], "./bot.py"),
        (["Ana.zip/a\\Bot.py", "Ana.zip/a\\search.py", "Ana.zip/desktop.ini"], "./Bot.py"),
        (["Ana.zip/lowball.mjs", "Ana.zip/README.txt"], "cmd:node ./lowball.mjs"),
        (["Ana/Bot.js", "Ana/search.js"], "cmd:node ./Bot.js"),
        (["Ana/mine.py", "Ana/._mine.py", "Thumbs.db"], "./mine.py"),
        (["Ana/final.zip/bot.py", "Ana/final.zip/search.py"], "./bot.py"),
        (["Ana/final/bot.py", "Ana/.DS_Store"], "./bot.py"),
    ],
)
def test_the_bot_is_found(tmp_path, names, source):
    (entrant,), skipped = handed_in(tmp_path, *names)
    assert (entrant.name, entrant.source, skipped) == ("Ana", source, {})


@pytest.mark.parametrize(
    ("names", "advice"),
    [
        (["bot.py.txt"], "Rename bot.py.txt to bot.py"),
        (["Ana/mine.py", "Ana/search.py"], "(mine.py, search.py). Rename the one with the bot"),
        (["Ana/essay.pdf", "Ana/notes.txt"], "needs a bot.py or a command.txt"),
    ],
)
def test_the_author_is_told_what_to_change(tmp_path, names, advice):
    entrants, skipped = handed_in(tmp_path, *names)
    (reason,) = skipped.values()
    assert not entrants
    assert advice in reason


def test_a_pupils_folder_cannot_link_to_another_folder(tmp_path):
    (tmp_path / "class" / "Ivo").mkdir(parents=True)
    (tmp_path / "class" / "Ivo" / "mine").symlink_to(tmp_path / "class" / "Ana")
    _, skipped = handed_in(tmp_path, "Ana/bot.py")
    assert skipped == {"Ivo": "mine is a link. Submit the file itself."}
