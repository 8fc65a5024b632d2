"""A press does only what was meant. Time is stopped here, so "0.6 s later" is exactly that."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.games import dealt, seated

PRACTICE = {"seed": "presses"}
SLOW_SECOND_PRESS_MS = 600
SETTLED_MS = 1000


@pytest.fixture
def careful(visit):
    """Opens a page whose controls take their time to settle."""
    return lambda player, **options: visit(player, settling=True, **options).stop_time()


def settled(visitor, control):
    """Wait until the control takes presses, and return its middle."""
    expect(control).to_be_visible()
    visitor.page.clock.run_for(SETTLED_MS)
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def covers(control, point):
    box = control.bounding_box()
    return 0 <= point[0] - box["x"] <= box["width"] and 0 <= point[1] - box["y"] <= box["height"]


def test_a_second_tap_on_remove_spares_the_friend_whose_row_moved_up(careful, ada, bo):
    game = seated(ada, bo, bots=["easy"], max_seats=4, practice=PRACTICE)
    host = careful(ada, has_touch=True).open(game)
    page = host.page
    point = settled(host, host.button("Remove Marlin"))
    page.touchscreen.tap(*point)
    host.reach(game["version"] + 1)
    page.clock.run_for(SLOW_SECOND_PRESS_MS)
    assert covers(host.button("Remove Bo"), point)
    page.mouse.click(*point)
    expect(page.get_by_role("dialog")).to_have_count(0)

    page.mouse.click(*settled(host, host.button("Remove Bo")))
    expect(page.get_by_role("dialog")).to_contain_text("Remove Bo?")
    assert len(ada.read(game)["seats"]) == 2
    page.mouse.click(*settled(host, host.button("Remove")))
    host.reach(game["version"] + 2)
    assert len(ada.read(game)["seats"]) == 1


def test_enter_meant_for_skip_gives_no_card_away(careful, ada, bo):
    game = seated(bo, ada, **dealt("8C 3C 3D KH / 8D 8H 5S JC"))
    assert ada.set_policy(game, "decide").ok
    assert bo.post(game, "ask", rank="3").ok
    assert ada.post(game, "ask", rank="5").ok
    visitor = careful(ada, pace="normal").open(game)
    page, gives = visitor.page, visitor.requests("/give")
    visitor.reach(ada.read(game)["version"])
    assert bo.post(game, "ask", rank="8").ok
    expect(visitor.button("Skip")).to_be_focused()
    page.clock.run_for(1300)
    expect(visitor.button("Give one")).to_be_focused()
    page.clock.run_for(SLOW_SECOND_PRESS_MS)
    for key in "Enter", "Space":
        page.keyboard.press(key)
    expect(visitor.prompt).to_have_attribute("aria-busy", "false")
    assert gives == []

    settled(visitor, visitor.button("Give one"))
    page.keyboard.press("Enter")
    expect(visitor.log.last).to_have_text("You give Bo an eight.")


def test_a_second_tap_on_the_last_skip_stays_at_the_table(careful, ada):
    game = ada.create(bots=["easy"], **dealt("8C 8D 8H / 8S 2D 2H", end="stock_or_hand"))
    visitor = careful(ada, pace="normal").open(game)
    page = visitor.page
    expect(visitor.button("Skip")).to_be_visible()
    page.keyboard.press("Escape")
    page.mouse.click(*settled(visitor, visitor.rank("8")))
    visitor.button("Ask Marlin").click()
    page.mouse.click(*settled(visitor, visitor.button("Skip")))
    way_out = page.get_by_role("link", name="Back to the lobby")
    expect(visitor.button("Rematch")).to_be_visible()
    page.clock.run_for(SLOW_SECOND_PRESS_MS)
    way_out.click(force=True)
    assert visitor.game["id"] == game["id"]

    page.mouse.click(*settled(visitor, way_out))
    expect(page).to_have_url(re.compile("#/$"))


def test_a_player_who_picks_a_rank_may_ask_at_once(careful, ada, bo):
    game = seated(ada, bo, **dealt("8C 3C 3D KH / 8D 3H 5S JC"))
    visitor = careful(ada).open(game)
    settled(visitor, visitor.rank("3"))
    for key in "Enter", "Enter":
        visitor.page.keyboard.press(key)
    expect(visitor.log.last).to_have_text("Bo gives you a three.")


def test_the_lobby_takes_no_press_while_its_rows_shift(careful, ada, bo):
    game = seated(bo, ada, **dealt("8C 3C 3D KH / 8D 3H 5S JC"))
    visitor = careful(ada)
    page, created = visitor.page, visitor.requests(r"/v1/games\?lang")
    page.goto("/")
    expect(visitor.region("My games").get_by_role("link")).to_be_visible()
    with page.expect_request(re.compile("wait=")):
        settled(visitor, visitor.button("Play a bot"))
    assert bo.post(game, "ask", rank="K").ok
    expect(visitor.region("Waiting for your move")).to_be_visible()
    visitor.button("Play a bot").click(force=True)
    page.mouse.click(*settled(visitor, visitor.region("Waiting for your move").get_by_role("link")))
    assert visitor.game["id"] == game["id"]
    assert created == []


def test_a_second_tap_on_a_dialog_presses_nothing_beneath_it(careful, ada):
    game = ada.create(max_seats=3, practice=PRACTICE)
    host = careful(ada).open(game)
    host.page.mouse.click(*settled(host, host.button("Leave the table")))
    host.page.mouse.click(*settled(host, host.button("Cancel")))
    expect(host.page.locator("dialog")).to_have_count(0)
    host.button("+ Easy bot").click(force=True)
    host.page.mouse.click(*settled(host, host.button("+ Hard bot")))
    host.reach(game["version"] + 1)
    assert [seat["bot"] for seat in ada.read(game)["seats"]] == [None, "hard"]


def test_closing_a_table_asks_first(visit, ada):
    game = ada.create()
    host = visit(ada, game)
    host.button("Leave the table").click()
    expect(host.page.get_by_role("dialog")).to_contain_text("leaving closes the table")
    assert ada.read(game)["status"] == "waiting"
    host.button("Close the table").click()
    expect(host.button("Play now")).to_be_visible()
    assert ada.read(game)["status"] == "cancelled"


def test_closing_a_table_does_not_forfeit_a_game_that_began_meanwhile(visit, ada, bo):
    game = ada.create(practice=PRACTICE)
    host = visit(ada, game)
    host.expect_failed_requests("409")
    host.button("Leave the table").click()
    assert bo.post(game, "join").ok
    host.button("Close the table").click()
    expect(host.notices).to_contain_text("The table changed")
    assert not ada.read(game)["seats"][0]["stand_in"]
