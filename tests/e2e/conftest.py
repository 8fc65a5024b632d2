import pytest


@pytest.fixture
def ada(instances):
    return instances[0].api.sign_up("Ada")


@pytest.fixture
def bo(instances):
    """At the other instance, so that the mover and the waiter never share a process."""
    return instances[1].api.sign_up("Bo")


@pytest.fixture
def cy(instances):
    return instances[1].api.sign_up("Cy")
