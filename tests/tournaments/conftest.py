import pytest

from tests.support.waiting import eventually
from tests.tournaments.clock import install
from tests.tournaments.room import Room


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROOM", str(tmp_path))
    room = Room(tmp_path)
    yield room
    eventually(lambda: not room.survivors(), seconds=10)


@pytest.fixture
def clock(room, monkeypatch):
    """For bots that the test's own process starts."""
    return install(monkeypatch.setattr)
