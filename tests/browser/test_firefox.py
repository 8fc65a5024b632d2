"""The table in a stock Firefox, which Playwright cannot drive."""

import json
import shutil
from contextlib import suppress
from dataclasses import replace

import pytest
from selenium import webdriver
from selenium.common import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from tests.browser.layout import LAYOUT_FAULTS
from tests.browser.playing import play_whole_game, short_game
from tests.browser.visitor import story
from tests.support.processes import ROOT
from tests.support.waiting import eventually

pytestmark = pytest.mark.release

NOT_CLICKABLE = (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)


class Firefox(webdriver.Firefox):
    def __init__(self):
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        driver = shutil.which("geckodriver") or shutil.which(ROOT / ".tools/geckodriver/bin/geckodriver")
        assert program and driver, "This test needs Firefox on the PATH, and geckodriver there or in .tools/."
        options = webdriver.FirefoxOptions()
        options.binary_location = program  # With both paths given, Selenium downloads nothing.
        options.enable_bidi = True
        options.add_argument("--headless")
        options.set_preference("intl.accept_languages", "en-GB")
        super().__init__(options, webdriver.FirefoxService(str(driver)))

    def one(self, selector):
        return eventually(lambda: self.find_elements(By.CSS_SELECTOR, selector), seconds=60)[0]

    def click(self, selector):
        with suppress(*NOT_CLICKABLE):
            self.find_element(By.CSS_SELECTOR, selector).click()

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"
        return self.execute_script(script, selector)

    def layout_faults(self, width, height):
        viewport = {"width": width, "height": height}
        self.browsing_context.set_viewport(context=self.current_window_handle, viewport=viewport)
        eventually(lambda: self.execute_script("return [innerWidth, innerHeight]") == [width, height])
        return self.execute_script(f"return ({LAYOUT_FAULTS})()")


@pytest.fixture
def firefox():
    """A script's error or a policy violation fails the test."""
    errors = []
    with Firefox() as browser:
        browser.script.add_javascript_error_handler(errors.append)
        yield browser
    assert errors == []


def sign_up(firefox, server, name):
    """At the front door. Returns the same player, for the test to act as."""
    firefox.get(server.url)
    firefox.one("[name=name]").send_keys(name)
    eventually(lambda: firefox.click("form button:not(.primary)") or firefox.texts(".lobby"), seconds=60)
    player = json.loads(firefox.execute_script("return localStorage['gofish.player']"))
    return replace(server.api, token=player["token"], id=player["id"])


def test_a_whole_game_in_firefox(firefox, server, bo):
    ada = sign_up(firefox, server, "Ada")
    game = short_game(ada, bo)
    firefox.get(f"{server.url}/#/games/{game['id']}")
    firefox.one(".table[data-version]")  # The deal has been played out, flying cards and all.
    Select(firefox.one(".sidebar select")).select_by_value("instant")
    firefox.execute_script("scrollTo(0, 0)")
    for size in (1280, 800), (568, 320), (320, 553):
        assert firefox.layout_faults(*size) == [], size

    game, actions = play_whole_game(game, ada, bo, firefox.click)

    assert actions == {"ask", "give"}
    firefox.one(f'.table[data-version="{game["version"]}"]')
    assert firefox.texts(".log li") == story(ada, game)
    assert len(firefox.texts(".book")) == sum(len(seat["books"]) for seat in game["seats"])
    assert len(firefox.texts(".standings [data-winner]")) == len(game["result"]["winners"])
    assert firefox.texts("#notices *") == []
    assert firefox.layout_faults(320, 553) == []
