"""Hands so large that a phone must make room for them."""

from playwright.sync_api import expect

from tests.browser.test_phones import SMALLEST, crowded_table, fits_every_screen
from tests.support.games import dealt, seated
from tests.support.results import won_by

THREE_TRIPLES = "AC AD AH 2C 2D 2H 3C 3D 3H 4C / KC KD KH QC QD QH JC JD JH 10C"


def at_the_last_time_out(visitor, player, game):
    """The page is given this Game as it would be after two time-outs, which would have changed the hand."""
    shown = player.read(game, after=0)
    shown["seats"][0]["timeouts_left"] = 1
    visitor.page.route(f"**/{game['id']}?*", lambda route: route.fulfill(json=shown))
    visitor.page.route("**/stream?*", lambda _: None)
    return visitor.open(game)


def test_hint_and_the_clock_stay_in_view_with_many_ways_to_lay(visit, ada, bo):
    game = seated(ada, bo, turn_seconds=600, **dealt(THREE_TRIPLES, early_books=True))
    visitor = at_the_last_time_out(visit(ada, locale="tr"), ada, game)
    page = visitor.page
    expect(page.locator(".question")).to_contain_text("ya da açacağın kartı seç")
    expect(page.locator(".move")).to_have_count(0)
    visitor.rank("3").click()
    expect(page.locator('[data-action="lay"]')).to_have_count(2)
    fits_every_screen(visitor)
    page.locator(".hint").click()
    expect(page.locator(".move[data-hinted]")).to_be_visible()
    expect(page.locator(".warning")).to_be_visible()
    fits_every_screen(visitor)


def test_a_crowded_table_has_room_for_a_hint_beside_the_last_warning(visit, api):
    (me, *_), game = crowded_table(api)
    visitor = at_the_last_time_out(visit(me, locale="tr"), me, game)
    visitor.page.locator(".hint").click()
    expect(visitor.page.locator(".warning + .why")).to_be_visible()
    # Pressing the hinted rank keeps the hint, and adds five asks to its two lays.
    visitor.rank("A").click()
    expect(visitor.page.locator(".move")).to_have_count(5 + 2)
    expect(visitor.page.locator(".why")).to_be_visible()
    fits_every_screen(visitor)


def test_a_replay_draws_my_cards_large_enough_to_read(visit, ada, bo):
    stock = "4D 10D 4H 10H 5C 9C 5D 9D 5H 9H 6C 8C 6D 8D 6H 8H 7C 7H 7D 7S"
    game = seated(ada, bo, **dealt(THREE_TRIPLES, stock))
    for player, rank in [(ada, "A"), (bo, "K")] * 10:
        assert player.post(game, "ask", rank=rank).ok
    won_by(ada, game, bo)
    page = visit(ada, viewport=SMALLEST).page
    page.goto(f"/#/games/{game['id']}/replay?step=99")
    cards = page.locator(".felt > .open-hand .card")
    expect(cards).to_have_count(20)
    assert min(cards.evaluate_all("cards => cards.map((card) => card.offsetWidth)")) >= 24
    assert page.evaluate("document.documentElement.scrollWidth") == SMALLEST["width"]
