import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import PATIENCE_MS, Visitor
from tests.support.processes import Instance

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "These tests need chromium on the PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def server():
    with Instance() as instance:
        yield instance


@pytest.fixture
def api(server):
    """The real server, so that `ada`, `bo` and `cy` can be played in a browser or through the API."""
    return server.api


@pytest.fixture
def visit(chromium, server):
    """Opens a browser of its own for a player or a newcomer. Any error in any of them fails the test."""
    visitors = []

    def open_browser(player=None, game=None, at=server, **options):
        visitors.append(visitor := Visitor(chromium, at.url, player, **options))
        return visitor.open(game) if game else visitor

    yield open_browser
    for visitor in visitors:
        visitor.page.context.close()
    assert [error for visitor in visitors for error in visitor.errors] == []
