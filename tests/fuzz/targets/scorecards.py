"""Files of scorecards: read, entered in a night of five players, and cross-checked."""

import asyncio

from pegboard.server.common.errors import Refusal
from pegboard.server.tournaments.cards.cross_check import problems
from pegboard.server.tournaments.cards.entering import enter_cards
from pegboard.server.tournaments.cards.file import read_cards
from pegboard.server.tournaments.rosters.lines import Question
from pegboard.server.tournaments.rosters.sheet import SheetReader
from pegboard.server.tournaments.views.messages import state_message
from tests.fuzz.kit import check_is_fit_to_show, stretched
from tests.fuzz.targets import rosters
from tests.server.tournaments.evening import Evening

_PLAYERS, _GAMES = 5, 4

WORDS = [
    *("Game points", "Wins", "Spread", "Plus", "Games", "Partner", "Status", "(7)", "−", "+ 7"),
    *("7.00", "9999", "-1", *rosters.WORDS),
]


def seeds():
    texts = [
        "Name,Game points,Wins,Spread\nAna,9,4,+74\nBo,6,3,10\nCy,4,2,0\nDi,2,1,-20\nEd,0,0,-64\n",
        "Week 3\n\nPlayer;ID;GP;W;Net;Plus;Games\nAna;7;4;2;(5);20;3\nBo;8;;;;;\nTotal;;4;2;-5\n",
    ]
    return [*map(str.encode, texts), texts[0].replace(",", "\t").encode("utf-16")]


def check(data):
    if data.startswith((b"PK", b"\xd0\xcf")):  # `workbooks` has those
        return
    try:
        rows = read_cards(asyncio.run(SheetReader().read(stretched(data, 30_000), "", "")).lines)
    except Question as question:
        check_is_fit_to_show(question.refusal("cards").sentence, 600)
        return
    evening = Evening(_PLAYERS, format="rotation", rounds=_GAMES).start()
    for number, (who, card) in enumerate(rows[:_PLAYERS], 1):
        assert who.name
        card.entrant = number
        try:
            evening.do(enter_cards(evening.tournament, [card]))
        except Refusal as refusal:
            check_is_fit_to_show(refusal.sentence)
        else:
            _check_could_be(evening.tally(number), card)
    for problem in problems(evening.tournament):
        check_is_fit_to_show(problem.description)
    state_message(evening.tournament, None)


def _check_could_be(tally, card):
    points, wins, spread, _, losses, skunks, _ = tally
    assert (points, wins, spread) == (card.game_points, card.wins, card.spread)
    assert 0 <= skunks <= wins <= wins + losses <= _GAMES and points == 2 * wins + skunks
    assert wins + 30 * skunks - 121 * losses <= spread <= 30 * wins + 91 * skunks - losses
