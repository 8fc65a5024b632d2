"""Sign-in links, and renaming and deleting oneself."""

from playwright.sync_api import expect


def test_the_lobbys_link_signs_in_on_another_device(visit, ada):
    here, there = visit(ada).page, visit().page
    here.goto("/")
    here.get_by_text("Use on another device").click()
    expect(here.get_by_text("Keep this link private")).to_be_visible()
    sent = []
    there.on("request", lambda request: sent.append(request.url))
    there.goto(here.get_by_label("Open this link there").text_content())
    expect(there.get_by_role("heading", level=1)).to_have_text("Hello, Ada!")
    assert there.url.endswith("/#/")
    assert not [url for url in sent if ada.token in url.partition("#")[0]]


def test_a_link_that_is_opened_while_the_page_still_loads_signs_in(visit, ada):
    visitor, held = visit(), []
    visitor.page.route("**/site.json", lambda route: held.append(route))
    visitor.page.goto("/", wait_until="commit")
    visitor.until(lambda: held)
    visitor.page.evaluate("hash => { location.hash = hash }", f"#/sign-in?token={ada.token}")
    held[0].continue_()
    expect(visitor.page.get_by_role("heading", level=1)).to_have_text("Hello, Ada!")
    assert ada.token not in visitor.page.url


def test_a_link_to_a_game_asks_before_it_replaces_a_player(visit, ada, bo):
    game = ada.create(bots=["easy"], practice={"seed": "link"})
    visitor = visit(bo)
    visitor.page.goto(f"/#/sign-in?token={ada.token}")
    visitor.button("Stay as Bo").click()
    expect(visitor.page.get_by_role("heading", level=1)).to_have_text("Hello, Bo!")
    visitor.page.goto(f"/#/sign-in?token={ada.token}&game={game['id']}")
    expect(visitor.button("Switch to Ada")).to_be_visible()
    assert ada.token not in visitor.page.url
    visitor.button("Switch to Ada").click()
    visitor.shows(game)


def test_a_deleted_players_link_is_dead(visit, ada):
    visitor = visit(ada)
    visitor.expect_failed_requests("401")
    visitor.page.goto("/")
    visitor.button("Delete my player").click()
    visitor.button("Delete for good").click()
    expect(visitor.button("Play with friends")).to_be_visible()
    assert ada.call("GET", "/v1/players/me").status == 401
    visitor.page.goto(f"/#/sign-in?token={ada.token}")
    expect(visitor.page.get_by_role("alert")).to_contain_text("no longer works")


def test_a_player_changes_their_name(visit, ada):
    visitor = visit(ada)
    visitor.page.goto("/")
    visitor.page.get_by_text("Change name").click()
    visitor.page.get_by_label("Your name").fill("Ada L.")
    visitor.button("Save").click()
    expect(visitor.page.get_by_role("heading", level=1)).to_have_text("Hello, Ada L.!")
    assert ada.call("GET", "/v1/players/me").ok["name"] == "Ada L."


def test_the_link_is_copied_where_there_is_no_clipboard_api(visit, ada):
    visitor = visit(ada, permissions=["clipboard-read"])
    page = visitor.page
    page.add_init_script("window.clipboard = navigator.clipboard; delete Navigator.prototype.clipboard")
    page.goto("/")
    page.get_by_text("Use on another device").click()
    visitor.button("Copy link").click()
    expect(visitor.button("Copied")).to_be_visible()
    assert page.evaluate("clipboard.readText()").endswith(f"/#/sign-in?token={ada.token}")


def test_a_link_that_meets_a_fault_can_be_tried_again(visit, ada):
    visitor = visit()
    page = visitor.page
    visitor.expect_failed_requests("500")
    page.route("**/v1/players/me", lambda route: route.fulfill(status=500, json={}))
    page.goto(f"/#/sign-in?token={ada.token}")
    expect(visitor.button("Try again")).to_be_visible()
    page.unroute("**/v1/players/me")
    visitor.button("Try again").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Hello, Ada!")
