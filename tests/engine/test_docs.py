"""The examples and test vectors in the engine's pages are true."""

import re
import shutil
import subprocess
from hashlib import sha256

import pytest

from pegboard.engine import Counting, Phase, Secrets, format_cards
from tests.engine.kit import DEALER, PONE, peg
from tests.engine.pages import examples, page, run_session

FAIR_DEALS = page("fair-deals.md")
VECTORS = dict(re.findall(r"^\| `?(.+?)`? \| `([^`]+)` \|$", FAIR_DEALS, re.MULTILINE))
RANDOMNESS = bytes.fromhex("c0ffee"), b""
SECRETS = Secrets.ending_in(bytes(range(32)), games=2)


def test_the_library_examples():
    run_session(page("engine.md"))


def test_the_engine_gives_the_test_vectors():
    chain = [VECTORS[name] for name in ("Commitment", "Secret of game 1", "Secret of game 2")]
    assert [secret.hex() for secret in SECRETS.chain] == chain
    decks = SECRETS.decks(1, RANDOMNESS)
    assert format_cards(decks.cut(1)) == VECTORS["cut1"]
    assert format_cards(decks.deal(1)[:13]) == VECTORS["deal1"]
    assert format_cards(decks.deal(2)[:13]) == VECTORS["deal2"]
    assert format_cards(Secrets.from_seed("7").decks(1, (b"", b"")).deal(1)[:13]) == VECTORS["7"]


def test_so_does_the_pages_own_python():
    written = {}
    exec(*examples(FAIR_DEALS, "python"), written)
    first, second = (bytes.fromhex(VECTORS[f"Secret of game {n}"]) for n in (1, 2))
    assert written["commitment"](second, 2).hex() == VECTORS["Commitment"]
    for label in ("cut1", "deal1", "deal2"):
        assert " ".join(written["deck"](first, *RANDOMNESS, label)).startswith(VECTORS[label])
    line = f"{first.hex()}:c0ffee::deal1:AC".encode()
    assert sha256(line).hexdigest() == VECTORS["Hash of `AC` in `deal1` of game 1"]
    seeded = written["deck"](sha256(b"seed:7").digest(), b"", b"", "deal1")
    assert seeded[:13] == VECTORS["7"].split()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("sha256sum"), reason="needs sha256sum")
def test_and_its_bash():
    printed = subprocess.check_output(["bash", "-c", *examples(FAIR_DEALS, "bash")], text=True)
    assert printed.strip() == VECTORS["deal1"]


def test_the_table_of_claims_and_calls():
    rows = re.findall(r"^\| (\d+) \| (.+) \| (o.+) \|$", page("rules.md"), re.MULTILINE)
    assert len(rows) == 4
    for claim, called, pegged in rows:
        play = "KC QD 5H 6H 5D 8C 9D 3S"  # with the starter, pone holds three fifteens and a pair
        table = peg("KC 9D 5H 5D", "QD 8C 6H 3S", play, starter="6S", counting=Counting.MUGGINS)
        table.claim(PONE, int(claim))
        assert (table.game.phase is Phase.MUGGINS) == (called != "not asked")
        if called != "not asked":
            table.muggins(DEALER, 0 if called == "accepted" else int(called))
        who = {PONE: "owner", DEALER: "opponent"}
        assert ", ".join(f"{who[seat]} {points}" for seat, _, points in table.counted) == pegged
