"""Choosing house rules, and what a table says about itself before the deal."""

from playwright.sync_api import expect

from tests.support.games import seated

PRACTICE = {"seed": "house"}


def test_house_rules_list_only_what_has_an_effect(visit, ada):
    rules = {"lucky_draw": True, "steal_on_miss": True, "early_books": True, "book_size": 2}
    listed = visit(ada, ada.create(rules=rules, visibility="unlisted", hints=False)).page.locator("ul.rules")
    for sentence in "take a card from their hand", "Anybody with the link", "There are no hints":
        expect(listed).to_contain_text(sentence)
    for sentence in "the very rank", "as few as two", "left in a hand":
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


def test_house_rules_tell_of_leftovers_publicity_and_hints(visit, ada):
    game = ada.create(rules={"early_books": True}, visibility="public", hints=True)
    listed = visit(ada, game).page.locator("ul.rules")
    for sentence in "left in a hand are laid", "This table is public", "may ask for hints", "only bots, the game ends":
        expect(listed).to_contain_text(sentence)
    assert ada.post(game, "leave").ok


def test_a_lone_player_is_promised_no_stand_in(visit, ada):
    listed = visit(ada, ada.create(bots=["easy"], turn_seconds=600, practice=PRACTICE)).page.locator("ul.rules")
    expect(listed).to_contain_text("Miss three in a row, and you forfeit the game.")
    expect(listed).not_to_contain_text("stand-in")


def test_the_form_offers_no_rule_that_would_do_nothing(visit, ada):
    page = visit(ada).page
    page.goto("/#/new")
    page.get_by_label("Lucky draw").check()
    page.get_by_label("Early books").check()
    page.get_by_label("Fish from their hand").check()
    page.get_by_label("A book is").select_option("2")
    expect(page.locator(":is([name=lucky_draw], [name=early_books]):disabled:not(:checked)")).to_have_count(2)


def test_switching_language_keeps_what_was_entered(visit, ada):
    page = visit(ada).page
    page.goto("/#/new")
    page.get_by_label("Seats").select_option("6")
    page.get_by_label("Who may come").select_option("public")
    page.get_by_label("Hints").check()
    page.get_by_label("Fish from their hand").check()
    entered = "[...new FormData(document.querySelector('form'))]"
    before = page.evaluate(entered)
    page.get_by_label("Language").select_option("tr")
    expect(page.get_by_label("Şanslı çekiş")).to_be_disabled()
    assert page.evaluate(entered) == before

    page = visit().page
    page.goto("/")
    page.get_by_label("Your name").fill("Bo")
    page.get_by_label("Language").select_option("tr")
    expect(page.get_by_label("Adın")).to_have_value("Bo")


def test_only_the_guest_who_was_removed_is_offered_no_seat(visit, api, ada, bo):
    game = seated(ada, bo, max_seats=3, practice=PRACTICE)
    guest, namesake = visit(bo, game), visit(api.sign_up("Bo"))
    guest.expect_failed_requests("403")
    namesake.expect_failed_requests("409")
    guest.reach(game["version"])
    game = ada.post(game, "remove", target=1).ok
    for _ in "at once", "after a reload":
        expect(guest.page.locator(".waiting")).to_contain_text("You were removed from this table")
        expect(guest.button("Take a seat")).to_have_count(0)
        guest.page.reload()
    expect(namesake.open(game).button("Take a seat")).to_be_visible()
    assert ada.read(game)["version"] == game["version"]
    assert ada.post(game, "leave").ok
    expect(guest.page.get_by_role("heading", level=1)).to_have_text("This table closed before its game began.")


def test_a_table_for_the_invited_offers_nobody_else_a_seat(visit, ada, bo, cy):
    game = ada.create(invited=[bo.id], practice=PRACTICE)
    host, guest, stranger = visit(ada, game), visit(bo, game), visit(cy, game)
    expect(host.page.locator(".waiting")).to_contain_text("one of them is not at the table")
    expect(host.button("Copy link")).to_have_count(0)
    expect(stranger.page.locator(".waiting")).to_contain_text("only for those who are invited")
    expect(stranger.button("Take a seat")).to_have_count(0)
    guest.button("Decline").click()
    expect(host.page.locator(".waiting")).to_contain_text("none of them is still to come")
