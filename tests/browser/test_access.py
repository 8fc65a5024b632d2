"""Keyboards, screen readers, phones, dark rooms and still screens."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import PHONE, story
from tests.support.games import dealt, seated

HANDS = "8C 3C 3D KH / 8D 8H 5S JC"


def test_a_whole_game_by_keyboard_alone(visit):
    visitor = visit()
    visitor.seed_new_games("keys", bots=["easy"] * 3, rules={"hand_size": 10})
    page, keys = visitor.page, visitor.page.keyboard
    page.goto("/")
    expect(page.get_by_label("Your name")).to_be_visible()
    for _ in range(3):
        keys.press("Tab")
    keys.type("Ada\n")

    ranks = page.locator(".rank")
    expect(ranks.first).to_be_focused()
    keys.press("ArrowRight")
    keys.press("Enter")
    expect(visitor.button("Ask Marlin")).to_be_focused()
    keys.press("Escape")
    expect(ranks.nth(1)).to_be_focused()

    while not page.locator(".result").count():
        version = page.locator(".table").get_attribute("data-version")
        expect(page.locator(".rank:focus")).to_be_enabled()
        keys.press("ArrowLeft")
        keys.press("Space")
        keys.press("Enter")
        page.wait_for_selector(f'.table[data-version]:not([data-version="{version}"]) [aria-busy="false"]')

    expect(visitor.button("Rematch")).to_be_focused()


def test_a_screen_reader_hears_each_event_and_can_name_every_card(visit, ada, bo):
    game = seated(ada, bo, **dealt(HANDS))
    visitor = visit(bo, game)
    visitor.reach(game["version"])
    assert ada.post(game, "ask", rank="K").ok
    spoken = visitor.page.locator('[aria-live="polite"] p')
    expect(spoken).to_have_text([*story(bo, game)[2:], "Your turn! Pick a card to ask for."])
    expect(visitor.button("Eights: eight of diamonds and eight of hearts")).to_be_enabled()
    expect(visitor.page).to_have_title("Your turn · Go Fish")
    shapes = visitor.page.locator(".hand .card").evaluate_all(
        "(cards) => cards.map((card) => card.querySelector('use').getAttribute('href'))"
    )
    assert shapes == ["#suit-S", "#suit-D", "#suit-H", "#suit-C"]


@pytest.mark.parametrize("bots", [1, 5])
def test_every_screen_fits_a_phone(visit, api, bots):
    player = api.sign_up("W" * 32)
    game = player.create(bots=["easy"] * bots, turn_seconds=86400, practice={"seed": "phone"})
    visitor = visit(player, game, viewport=PHONE, locale="tr", has_touch=True)
    page = visitor.page
    page.locator(".rank").first.tap()
    expect(page.locator(".move")).to_have_count(bots)
    for each in page.locator(".move, .seat").all():
        expect(each).to_be_in_viewport(ratio=0.99)
    waiting = player.create(practice={"seed": "phone"})
    screens = {f"games/{game['id']}": ".felt", f"games/{waiting['id']}": ".chairs", "": ".games", "new": ".fields"}
    for address, part in screens.items():
        page.goto(f"/#/{address}")
        page.wait_for_selector(part)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], address


def test_dark_mode_follows_the_device(visit):
    page = visit(color_scheme="dark").page
    page.goto("/")
    expect(page.locator("body")).to_have_css("background-color", "rgb(11, 24, 30)")
    page.emulate_media(color_scheme="light")
    expect(page.locator("body")).to_have_css("background-color", "rgb(248, 241, 227)")


def test_nothing_moves_under_reduced_motion(visit, ada, bo):
    game = seated(ada, bo, **dealt(HANDS))
    visitor = visit(ada, pace="fast", reduced_motion="reduce")
    visitor.page.add_init_script("""
        window.motions = 0;
        for (const type of ["animationstart", "transitionstart"]) addEventListener(type, () => motions++);
        const { animate } = Element.prototype;
        Element.prototype.animate = function (...frames) { motions++; return animate.apply(this, frames); };
    """)
    visitor.open(game).ask("K", "Bo")
    visitor.reach(game["version"] + 3)
    assert visitor.page.evaluate("motions") == 0


def test_the_keys_work_after_a_reload_and_after_a_click_on_nothing(visit, ada, bo):
    game = seated(ada, bo, **dealt(HANDS))
    visitor = visit(ada, game)
    page, keys = visitor.page, visitor.page.keyboard
    visitor.reach(game["version"])
    page.reload()
    expect(visitor.rank("3")).to_be_focused()
    page.locator(".stock").click()
    for key in "ArrowRight", "ArrowRight", "Enter", "Enter":
        keys.press(key)
    expect(visitor.log.last).to_have_text("Bo gives you two eights.")
