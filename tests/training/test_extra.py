import subprocess
import sys

import pytest

from pegboard import training


@pytest.mark.parametrize("name", ["CribbageEnv", "CribbageVectorEnv"])
def test_without_the_extra_an_environment_says_what_to_install(monkeypatch, name):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(ModuleNotFoundError, match=r'pip install "\.\[training\]"'):
        getattr(training, name)


@pytest.mark.slow
def test_the_rest_needs_no_extra():
    program = (
        "import sys; sys.modules.update(pettingzoo=None, gymnasium=None)\n"
        "from pegboard.training import BatchedEnv; print(BatchedEnv(2).action_mask().sum())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "30\n"
