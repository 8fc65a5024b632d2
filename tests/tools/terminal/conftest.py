import pytest

from tests.tools.terminal.players import Home


@pytest.fixture
def instance(instances):
    return instances[0]


@pytest.fixture
def home(tmp_path, instance):
    with Home(tmp_path, instance.url) as home:
        yield home
