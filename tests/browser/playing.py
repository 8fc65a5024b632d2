"""Pressing until it works: the page ignores a press on what has only just appeared or moved."""

from tests.support.waiting import eventually


def press(button, until):
    """Both are Playwright locators."""

    def has_worked():
        if not until.count():
            button.click()
        return until.count()

    eventually(has_worked, seconds=60)
