import sys
from importlib import import_module

import pytest


def test_without_the_extra_importing_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.delitem(sys.modules, "pegboard.training", raising=False)
    with pytest.raises(ModuleNotFoundError, match=r'pip install "\.\[training\]"'):
        import_module("pegboard.training")
