import copy
import dataclasses
import pickle

import pytest

from pegboard.engine.frozen import frozen


@frozen
class Peg:
    hole: int
    colour: str = "red"


def test_it_is_made_like_any_dataclass():
    assert Peg(3) == Peg(colour="red", hole=3) != Peg(3, "blue")
    assert type(Peg(3)) is Peg
    assert repr(Peg(3)) == "Peg(hole=3, colour='red')"
    assert dataclasses.replace(Peg(3), hole=4) == Peg(4)
    with pytest.raises(TypeError, match=r"Peg.__init__\(\) missing .* 'hole'"):
        Peg()


def test_it_cannot_be_changed():
    with pytest.raises(dataclasses.FrozenInstanceError):
        Peg(3).hole = 4


def test_it_can_be_hashed_copied_and_pickled():
    assert len({Peg(3), copy.deepcopy(Peg(3)), pickle.loads(pickle.dumps(Peg(3)))}) == 1
