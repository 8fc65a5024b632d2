"""Presses and drops that once did more, or less, than was meant. Time is stopped, as in test_presses.py."""

import re

from playwright.sync_api import expect

from tests.browser.test_own_actions import with_no_bots_soon
from tests.browser.test_presses import BRISK_PRESS_MS, SECOND_PRESS_MS, SLOW_SECOND_PRESS_MS, covers, middle, settled
from tests.browser.visitor import PHONE
from tests.support.games import dealt, seated

LATENCY_MS = 120


def test_a_double_tap_adds_one_bot_or_removes_one(visit, ada):
    game = ada.create(max_seats=4)
    host = visit(ada, settling=True, has_touch=True, viewport={"width": 360, "height": 1200}).stop_time().open(game)
    page, calls = host.page, host.requests(r"/(bots|remove)\?")

    def double_tap(name, gap_ms, then_under_finger):
        version, made = ada.read(game)["version"], len(calls)
        point = settled(host, host.button(name))
        page.touchscreen.tap(*point)
        host.reach(version + 1)
        page.clock.run_for(gap_ms)
        assert covers(host.button(then_under_finger), point)
        page.touchscreen.tap(*point)
        host.reach(version + 1)
        assert len(calls) == made + 1

    double_tap("+ Easy bot", SECOND_PRESS_MS, "+ Easy bot")
    # One more would start the game, so the guard is longer.
    double_tap("+ Easy bot", SLOW_SECOND_PRESS_MS, "+ Easy bot")
    double_tap("Remove Marlin", SLOW_SECOND_PRESS_MS, "Remove Pike")
    assert [seat["name"] for seat in ada.read(game)["seats"]] == ["Ada", "Pike"]


def test_brisk_gives_count_on_a_slow_connection(visit, ada, bo):
    game = seated(bo, ada, **dealt("2C 3C 4C KH / 2D 3D 4D 5S"))
    assert ada.set_policy(game, "decide").ok
    assert bo.post(game, "ask", rank="2").ok
    visitor = visit(ada, settling=True).stop_time().open(game)
    page, gives, give = visitor.page, visitor.holding(r"/give\?"), visitor.button("Hand it over")
    point = settled(visitor, give)
    for rank in "34":
        page.mouse.click(*point)
        page.clock.run_for(LATENCY_MS)
        version = ada.read(game)["version"]
        visitor.release(gives)
        visitor.reach(version + 1)
        visitor.reach(bo.post(game, "ask", rank=rank).ok["version"])
        assert covers(give, point)
        page.clock.run_for(BRISK_PRESS_MS - LATENCY_MS)
    page.mouse.click(*point)
    visitor.release(gives)
    expect(visitor.log.last).to_have_text("You give Bo a four.")


def test_rematch_takes_a_press_just_after_its_words_have_changed(visit, ada, bo):
    visitor = visit(ada, settling=True, has_touch=True, viewport=PHONE).stop_time()
    page = visitor.page
    for aim, press in (page.mouse.move, page.mouse.click), (lambda *_: page.tap(".felt"), page.touchscreen.tap):
        game = seated(ada, bo, **dealt("8C 8D 8H 8S / 2C 3D 4H 5S", end="stock_or_hand"))
        point = settled(visitor, visitor.open(game).button("Rematch"))
        aim(*point)
        page.clock.run_for(BRISK_PRESS_MS)
        rematch = bo.post(game, "rematch").ok
        expect(visitor.button("Join the rematch")).to_be_visible()
        press(*point)
        expect(page).to_have_url(re.compile(rematch["id"]))


def test_play_now_takes_a_press_just_after_back(visit, ada):
    visitor = with_no_bots_soon(visit(ada, settling=True, has_touch=True, viewport=PHONE)).stop_time()
    page = visitor.page
    page.goto("/")
    point = settled(visitor, visitor.button("Play now"))
    page.touchscreen.tap(*point)
    first = visitor.game
    page.go_back()
    expect(visitor.button("Play now")).to_be_visible()
    page.touchscreen.tap(*middle(visitor.button("Play now")))
    expect(page.locator(".waiting")).to_be_visible()
    assert visitor.game["id"] != first["id"]
    assert ada.post(visitor.game, "leave").ok


def test_a_hint_outlasts_a_press_on_its_card_and_a_table_outlasts_a_dropped_file(visit, ada, bo):
    game = seated(ada, bo, **dealt("8C 3C 3D KH / 8D 3H 5S JC"))
    visitor = visit(ada, game)
    page, hinted = visitor.page, visitor.rank(ada.get(game, "hint").ok["body"]["rank"])
    visitor.button("Hint").click()
    expect(hinted).to_have_attribute("aria-pressed", "true")
    page.mouse.click(*middle(hinted))
    visitor.drop("holiday.jpg", "not a record")
    expect(visitor.notices).to_contain_text("No file is opened here")
    expect(page.locator(".move[data-hinted]")).to_be_visible()
    expect(page.locator(".why")).to_be_visible()
    page.locator('.rank[aria-pressed="false"]').first.click()
    expect(page.locator(".why")).to_have_count(0)
