import pytest

from pegboard.cli.words import choose_language
from tests.cli.kit import User


@pytest.fixture
def new_user(tmp_path):
    """Makes users, and ends whatever they leave running."""
    users = []

    def make(server=None, name=None):
        users.append(User(tmp_path / f"home-{len(users)}", server, name))
        return users[-1]

    yield make
    for user in users:
        for running in user.started:
            running.close()


@pytest.fixture
def user(new_user):
    """One who has named no server."""
    return new_user()


@pytest.fixture
def croatian():
    choose_language("hr")
    yield
    choose_language("en")
