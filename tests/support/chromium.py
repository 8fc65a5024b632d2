"""The Chromium that Playwright drives."""

import shutil
from contextlib import closing, contextmanager

from playwright.sync_api import sync_playwright

# The headless shell has the same engine, and without a window's own pages it takes half the time.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser")


@contextmanager
def running_chromium():
    program = next(filter(None, map(shutil.which, _NAMES)), None)
    assert program, f"These tests need one of {', '.join(_NAMES)} on the PATH."
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])) as browser,
    ):
        yield browser
