"""My page, the ladder, and a rated game's result."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.browser.layout import CLIPPED_FIELDS
from tests.browser.test_phones import LOCALES, NAMES, SMALLEST
from tests.support.admin import ADMIN_KEY
from tests.support.games import seated
from tests.support.processes import Instance
from tests.support.results import rated_win, results_of, stats_of, won_by
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
def server(redis_server):
    with Instance(redis_url=redis_server.url, admin_key=ADMIN_KEY) as instance:
        yield instance


@pytest.fixture
def api(server, store):  # `store` empties Redis, since these tests would otherwise share their ladders.
    return server.api


@pytest.fixture
def admin(api):
    return replace(api, token=ADMIN_KEY)


def unrated_win(winner, loser):
    return won_by(winner, seated(winner, loser), loser)


def wait_for_results(player, count):
    eventually(lambda: stats_of(player)["games"] == count)


def at(visitor, address):
    visitor.page.goto(f"/#/{address}")
    return visitor.page


def test_a_rated_game_says_so_before_it_starts_and_its_result_shows_the_change(visit, ada, bo):
    visitor = visit(ada, ada.call("POST", "/v1/match", {"bots_after": 0}).ok)
    page = visitor.page
    expect(page.locator("main")).to_contain_text(re.compile("rated", re.IGNORECASE))
    bo.post(bo.call("POST", "/v1/match").ok, "leave")
    visitor.button("Claim the win").click()
    expect(page.locator(".rating-line")).to_have_text("Your rating 1500 → 1520 +20")
    page.get_by_role("link", name="Your rating").click()
    expect(page.locator("main")).to_contain_text("You are number 1 of 2, rated 1520.")


def test_a_newcomers_page_and_an_empty_ladder_say_what_to_do(visit, ada):
    page = at(visit(ada), "")
    page.get_by_role("link", name="My page").click()
    expect(page.locator("main")).to_contain_text(re.compile("quick match to get a rating.*finish from now on"))
    page.get_by_role("link", name="Ladder").click()
    expect(page.locator("main")).to_contain_text("Finish a quick match to be the first")


def test_my_page_has_totals_records_a_rating_and_results(visit, admin, ada, bo, cy):
    rated_win(admin, ada, bo)
    wait_for_results(ada, 1)
    rated_win(admin, bo, ada)
    unrated_win(ada, cy)
    ada.post(ada.create(bots=["hard"]), "leave")
    wait_for_results(ada, 4)
    visitor = visit(ada)
    page = at(visitor, "me")
    expect(page.locator(".totals dd")).to_have_text(["4", "2", "0", "2"])
    expect(page.locator('[data-key="bots"] tbody tr').last.locator("td")).to_have_text(["0", "0", "1"])
    expect(page.locator(".rating strong")).to_have_text("1498")
    expect(page.locator("figcaption")).to_have_text(
        "From 1500 to 1498 in your last 2 games. Lowest 1498, highest 1520."
    )
    rows = visitor.region("Results").locator("li")
    expected = ("Marlin.*Lost", "Cy.*Won", "Bo.*Lost.*\N{MINUS SIGN}22", r"Bo.*\+20")
    expect(rows).to_have_text([re.compile(each) for each in expected])
    page.get_by_role("combobox", name="Against").select_option(label="Bo")
    expect(page.get_by_role("status")).to_have_text("Against Bo: 1 won, 0 tied, 1 lost.")
    expect(rows).to_have_count(2)


def test_my_page_keeps_its_place_after_a_replay(visit, ada, bo):
    for _ in range(30):
        unrated_win(ada, bo)
    wait_for_results(ada, 30)
    visitor = visit(ada)
    page = at(visitor, "me")
    page.get_by_role("combobox", name="Against").select_option(label="Bo")
    expect(page.get_by_role("status")).to_be_visible()
    visitor.region("Results").get_by_role("button").click()
    row = page.locator(f'a[href*="{results_of(ada)[25]["game_id"]}"]')
    row.scroll_into_view_if_needed()
    top = row.bounding_box()["y"]
    row.click()
    expect(page.locator(".replay")).to_be_visible()
    unrated_win(ada, bo)
    wait_for_results(ada, 31)
    page.go_back()
    expect(row).to_be_focused()
    assert row.bounding_box()["y"] == pytest.approx(top, abs=2)
    expect(page.get_by_role("combobox", name="Against")).to_have_value(bo.id)


def test_the_ladder_marks_me_even_far_down_and_is_closed_to_outsiders(visit, api, admin, ada, cy):
    for number in range(30):
        rated_win(admin, api.sign_up(f"Rival {number}"), ada)
    wait_for_results(ada, 30)
    page = at(visit(ada), "ladders/Club")
    mine = page.locator('tr[aria-current="true"]')
    expect(mine).to_contain_text(re.compile(r"^31Ada"))
    expect(page.locator("tbody tr")).to_have_count(25)
    page.locator(".ladder").get_by_role("button").click()
    expect(page.locator("tbody tr")).to_have_count(31)
    expect(mine).to_have_count(1)
    expect(at(visit(cy), "ladders/club").locator("main")).to_contain_text("Only those who have finished a game")


@pytest.mark.parametrize("locale", LOCALES)
def test_they_fit_the_narrowest_screen(visit, api, admin, locale):
    me, *others = (api.sign_up(name) for name in NAMES)
    rated_win(admin, me, *others, ladder="w" * 40)
    wait_for_results(me, 1)
    visitor = visit(me, viewport=SMALLEST, locale=locale)
    for address, part in (("me", ".chart"), (f"ladders/{'w' * 40}", ".ladder"), ("records", ".drop-zone")):
        page = at(visitor, address)
        page.wait_for_selector(part)
        assert page.evaluate("document.documentElement.scrollWidth") == SMALLEST["width"], address
        assert [each for each in page.evaluate(CLIPPED_FIELDS) if len(each) != len(me.id)] == []  # Names may be cut.
