"""What the player does shows at once, and is never dropped. Time is stopped, so no playback moves on by itself."""

import re

from playwright.sync_api import expect

from tests.browser.visitor import PHONE
from tests.support.games import dealt, seated, types
from tests.support.waiting import eventually

HANDS = "8C 3C 3D KH / 8D 3H 5S JC"
BUSY = "aria-busy", "true"


def confirm_leaving(visitor):
    visitor.button("Leave the table").click()
    visitor.page.get_by_role("dialog").get_by_role("button", name="Leave the table").click()


def with_no_bots_soon(visitor):
    visitor.page.context.route("**/v1/match?*", lambda route: route.continue_(post_data={"bots_after": 600}))
    return visitor


def waiting_games(player):
    return [game["id"] for game in player.call("GET", "/v1/games", status="waiting").ok["games"]]


def test_leaving_and_returning_skip_the_playback_and_a_leave_waits_for_a_pending_move(visit, ada, bo):
    game = seated(ada, bo, **dealt(HANDS))
    visitor = visit(ada, pace="slow", viewport=PHONE).stop_time().open(game)
    asks = visitor.holding(r"/ask\?")
    visitor.ask("8", "Bo")
    confirm_leaving(visitor)
    expect(visitor.prompt).to_contain_text("Leaving the table…")
    expect(visitor.button("Leave the table")).to_have_attribute(*BUSY)
    visitor.release(asks)
    expect(visitor.button("Take my seat back")).to_be_in_viewport()
    now = ada.read(game, after=game["version"])
    assert types(now).startswith("asked received left")
    visitor.shows(now)

    assert bo.post(game, "ask", rank=bo.read(game)["you"]["can"]["ask"]["ranks"][0]).ok
    expect(visitor.button("Skip")).to_be_visible()
    visitor.button("Take my seat back").click()
    expect(visitor.log.last).to_contain_text("seat back")
    visitor.shows(ada.read(game))

    # Nor is a leave dropped by going to the lobby before it could be sent.
    game = seated(ada, bo, **dealt(HANDS))
    visitor.open(game).page.wait_for_selector('.rank[data-rank="8"][aria-disabled="false"]')
    visitor.ask("8", "Bo")
    confirm_leaving(visitor)
    expect(visitor.prompt).to_contain_text("Leaving the table…")
    visitor.page.get_by_role("link", name="Lobby").click()
    visitor.until(lambda: ada.read(game)["seats"][0]["stand_in"])


def test_a_removal_that_is_confirmed_during_another_call_is_made(visit, ada, bo):
    game = seated(ada, bo, max_seats=4)
    host = visit(ada, game)
    bots = host.holding(r"/bots\?")
    host.button("+ Easy bot").click()
    expect(host.page.locator(".waiting")).to_have_attribute(*BUSY)
    host.button("Remove Bo").click()
    host.button("Remove").click()
    expect(host.page.locator("dialog")).to_have_count(0)
    host.release(bots)
    expect(host.page.locator(".chairs .name")).to_have_text(["Ada", "Marlin"])


def test_the_lobbys_buttons_are_busy_and_a_quick_match_survives_the_one_before_it(visit, ada, bo):
    bo.create(invited=[ada.id])
    visitor = with_no_bots_soon(visit(ada))
    page, declines, leaves = visitor.page, visitor.holding(r"/decline\?"), visitor.holding(r"/leave\?")
    page.goto("/")
    visitor.button("Decline").click()
    expect(visitor.button("Decline")).to_have_attribute(*BUSY)
    visitor.release(declines)
    expect(visitor.region("Invitations")).to_have_count(0)

    visitor.button("Play now").click()
    first = visitor.game
    page.go_back()
    visitor.button("Play now").click()
    expect(visitor.button("Play now")).to_have_attribute(*BUSY)
    visitor.release(leaves)
    expect(page.locator(".waiting")).to_be_visible()
    assert waiting_games(ada) == [visitor.game["id"]] != [first["id"]]
    assert ada.post(visitor.game, "leave").ok


def test_no_seat_at_a_quick_match_is_kept_without_its_page(visit, ada):
    visitor = with_no_bots_soon(visit(ada))
    page, matches = visitor.page, visitor.holding(r"/match\?")
    page.goto("/")
    visitor.button("Play now").click()
    page.get_by_role("link", name="My page").click()
    expect(page.locator(".my-page")).to_be_visible()
    with page.expect_response(re.compile(r"/leave\?")):
        visitor.release(matches)
    assert waiting_games(ada) == []

    page.go_back()
    visitor.button("Play now").click()
    visitor.release(matches)
    expect(page.locator(".waiting")).to_contain_text("or close this page")
    assert len(waiting_games(ada)) == 1
    # Playwright would hold the closing page's last request, for want of a page to route it through.
    page.unroute_all()
    page.context.unroute_all()
    page.close(run_before_unload=True)
    eventually(lambda: not waiting_games(ada))
