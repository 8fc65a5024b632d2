"""Signing up, and following a link to a table."""

import re
from random import Random

from playwright.sync_api import expect

from tests.support.games import move_once, seated
from tests.support.processes import Instance

PRACTICE = {"seed": "arriving"}


def test_a_newcomer_is_playing_a_bot_in_two_clicks(visit):
    visitor = visit()
    visitor.seed_new_games(**PRACTICE)
    visitor.page.goto("/")
    visitor.page.get_by_label("Your name").click()
    visitor.page.keyboard.type("Ada")
    visitor.button("Play a bot").click()
    expect(visitor.prompt).to_contain_text("Your turn")
    expect(visitor.seat(0)).to_contain_text("Ada")
    expect(visitor.seat(1)).to_contain_text("Medium bot")


def test_a_host_sets_house_rules_and_a_newcomer_follows_the_link(visit, ada):
    host, guest = visit(ada, permissions=["clipboard-read", "clipboard-write"]), visit()
    host.seed_new_games(**PRACTICE)
    guest.expect_failed_requests("401")
    host.page.goto("/")
    host.page.get_by_role("link", name="Open a table").click()
    host.page.get_by_label("Cards dealt to each").select_option("10")
    host.page.get_by_label("Seats").select_option("6")
    host.page.get_by_label("Time for each move").select_option(label="10 minutes")
    host.page.get_by_label("Lucky draw").check()
    host.page.get_by_role("checkbox", name="Ask again If you get").uncheck()
    host.button("Open the table").click()
    game = ada.read(host.game)
    assert (game["max_seats"], game["turn_seconds"]) == (6, 600)
    assert [game["rules"][name] for name in ("hand_size", "lucky_draw", "hit_again")] == [8, True, False]

    host.button("Copy link").click()
    expect(host.button("Copied")).to_be_visible()
    guest.page.goto(host.page.evaluate("navigator.clipboard.readText()"))
    guest.page.get_by_label("Your name").fill("Bo")
    guest.button("Go to the table").click()
    expect(guest.button("Take a seat")).to_be_visible()
    assert len(ada.read(game)["seats"]) == 1
    guest.button("Take a seat").click()
    expect(guest.page.get_by_text("The turn passes even if you get what you asked for.")).to_be_visible()
    expect(guest.button("+ Easy bot")).to_have_count(0)

    host.reach(2)
    for version, press in enumerate(["+ Easy bot", "+ Hard bot", "Remove Marlin"], 3):
        host.button(press).click()
        host.reach(version)
    host.button("Start now").click()
    for each in host, guest:
        expect(each.page.locator(".seat")).to_have_count(3)
        expect(each.seat(2)).to_contain_text("Hard bot")


def test_a_server_with_a_sign_up_key_asks_for_it(visit):
    key = "open-sesame-open-sesame"
    with Instance(signup_key=key) as server:
        visitor = visit(at=server)
        visitor.expect_failed_requests("401|422")
        page = visitor.page
        page.goto("/")
        page.get_by_label("Your name").fill("A" * 33)
        visitor.button("Play with friends").click()
        for typed, complaint in ("şifre", "That is not the sign-up key"), (key, "A name has 1 to 32"):
            page.get_by_label("sign-up key").fill(typed)
            visitor.button("Play with friends").click()
            expect(visitor.notices).to_contain_text(complaint)
        page.get_by_label("Your name").fill("Ada")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text("Hello, Ada!")
        page.close()


def test_a_dead_token_leads_back_to_the_door(visit, ada, bo):
    game = seated(ada, bo, practice=PRACTICE, visibility="unlisted")
    visitor = visit(ada, game)
    visitor.expect_failed_requests("401")
    visitor.reach(game["version"])
    assert ada.call("DELETE", "/v1/players/me").status == 204
    move_once(game, [bo], Random(0))  # Wakes the stream, which would otherwise find out at its next heartbeat.
    expect(visitor.page.get_by_role("alert")).to_contain_text("The server no longer knows you")
    expect(visitor.page.get_by_label("Your name")).to_have_value("Ada")
    visitor.button("Just watch").click()
    expect(visitor.prompt).to_contain_text("You are watching.")


def test_a_failed_first_game_signs_up_nobody_else(visit):
    visitor = visit()
    page, sign_ups = visitor.page, visitor.requests("/v1/players$")
    visitor.expect_failed_requests("409")
    page.route("**/v1/games?*", lambda route: route.fulfill(status=409, json={"code": "too_many_games"}), times=1)
    page.goto("/")
    page.get_by_label("Your name").fill("Ada")
    visitor.button("Play a bot").click()
    expect(visitor.notices).to_contain_text("too many")
    page.get_by_label("Your name").fill("Ada L.")
    visitor.button("Play a bot").click()
    expect(visitor.seat(0)).to_contain_text("Ada L.")
    assert len(sign_ups) == 1


def test_a_link_that_leads_nowhere_says_so(visit, ada):
    visitor = visit()
    visitor.expect_failed_requests("401|403|404")
    visitor.open(ada.create(bots=["easy"], practice=PRACTICE))
    visitor.page.get_by_label("Your name").fill("Bo")
    visitor.button("Go to the table").click()
    expect(visitor.page.get_by_role("alert")).to_contain_text("This game is private, and Bo has no seat in it.")
    for game_id in "0" * 12, "cut":
        with visitor.page.expect_response(re.compile(f"/v1/games/{game_id}")):
            visitor.open({"id": game_id})
        expect(visitor.page.get_by_role("alert")).to_contain_text("There is no such table")


def test_nobody_is_dealt_in_against_their_old_self(visit, ada):
    game = ada.create(practice=PRACTICE)
    visitor = visit(ada, game)
    page = visitor.page
    visitor.reach(game["version"])
    visitor.expect_failed_requests("401")
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.locator(".door")).to_contain_text("This browser has no saved player")
    expect(page.locator(".door")).not_to_contain_text("invited")
    page.get_by_label("Your name").fill("Ada")
    visitor.button("Go to the table").click()
    expect(visitor.button("Take a seat")).to_be_visible()
    expect(page.locator(".waiting")).to_contain_text("Another player called Ada sits here")
    expect(page.locator(".waiting")).to_contain_text("without a seat you cannot watch")
    assert ada.read(game)["version"] == game["version"]


def test_a_visitor_who_takes_no_seat_watches(visit, ada, bo, cy):
    game = ada.create(visibility="unlisted", practice=PRACTICE)
    visitor = visit(cy, game)
    expect(visitor.page.locator(".waiting")).to_contain_text("you can stay and watch")
    assert bo.post(game, "join").ok
    expect(visitor.prompt).to_contain_text("You are watching.")


def test_blocked_storage_is_explained_and_the_page_still_works(visit):
    visitor = visit()
    page = visitor.page
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError') } })"
    )
    page.goto("/")
    expect(page.locator(".door")).to_contain_text("This browser blocks storage")
    page.get_by_label("Your name").fill("Ada")
    visitor.button("Play with friends").click()
    expect(page.locator(".lobby")).to_contain_text("This browser blocks storage")
