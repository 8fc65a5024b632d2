"""What a table says about itself, and what its host can do before the deal."""

from playwright.sync_api import expect

from tests.support.games import seated

PRACTICE = {"seed": "house"}


def test_house_rules_list_only_what_has_an_effect(visit, ada):
    rules = {"lucky_draw": True, "steal_on_miss": True, "early_books": True, "book_size": 2}
    listed = visit(ada, ada.create(rules=rules, visibility="unlisted", hints=False)).page.locator("ul.rules")
    for sentence in "take a card from their hand", "Anybody with the link", "There are no hints":
        expect(listed).to_contain_text(sentence)
    for sentence in "the very rank", "lay two or three":
        expect(listed).not_to_contain_text(sentence)


def test_a_new_table_has_a_clock_and_visibility_undoes_no_choice(visit, ada):
    host = visit(ada)
    host.page.goto("/")
    host.page.get_by_role("link", name="Open a table").click()
    visibility, clock, hints = (host.page.locator(f"[name={name}]") for name in ("visibility", "turn_seconds", "hints"))
    expect(clock).to_have_value("120")
    clock.select_option("0")
    visibility.select_option("public")
    expect(hints).not_to_be_checked()
    visibility.select_option("private")
    expect(hints).to_be_checked()
    expect(clock).to_have_value("0")


def test_removing_a_person_asks_first(visit, ada, bo):
    game = seated(ada, bo, max_seats=3, practice=PRACTICE)
    host = visit(ada, game)
    host.button("Remove Bo").click()
    expect(host.page.get_by_role("dialog")).to_contain_text("Remove Bo?")
    assert len(ada.read(game)["seats"]) == 2
    host.button("Remove").click()
    host.reach(game["version"] + 1)
    assert len(ada.read(game)["seats"]) == 1


def test_the_table_opens_at_its_top(visit, ada):
    game = ada.create(max_seats=6, bots=["easy"] * 4, practice=PRACTICE)
    host = visit(ada, game, viewport={"width": 390, "height": 720})
    host.reach(game["version"])
    host.page.locator("ul.rules li").last.scroll_into_view_if_needed()
    host.button("Start now").click()
    expect(host.prompt).to_contain_text("Your turn")
    assert host.page.evaluate("scrollY") == 0


def test_closing_a_table_asks_first(visit, ada):
    game = ada.create()
    host = visit(ada, game)
    host.button("Leave the table").click()
    expect(host.page.get_by_role("dialog")).to_contain_text("leaving closes the table")
    assert ada.read(game)["status"] == "waiting"
    with host.page.expect_response(lambda response: "/leave" in response.url) as left:
        host.button("Close the table").click()
    assert left.value.json()["status"] == "cancelled"
