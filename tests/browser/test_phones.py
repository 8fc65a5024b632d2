"""The table on screens of every size, measured box by box."""

import pytest
from playwright.sync_api import expect

from gofish.domain.engine.cards import RANKS
from tests.browser.layout import CLIPPED_FIELDS, LAYOUT_FAULTS
from tests.browser.playing import press
from tests.support.games import dealt, play_out, seated
from tests.support.marks import before_a_release

UPRIGHT = [(320, 553), (375, 553), (360, 640), (390, 720), (768, 1024)]
ON_ITS_SIDE = [(568, 320), (667, 375), (844, 390)]
WINDOWS = [(1024, 600), (1130, 645), (1280, 800), (1440, 870)]
SMALLEST = {"width": 320, "height": 553}
NAMES = ["W" * 32, "Wolfeschlegelsteinhausenberger J", "Maria Magdalena von Hohenzollern", "Gül Işık", "M" * 32, "Bo"]
LOCALES = ["en-GB", "tr"]


def fits_every_screen(visitor):
    faults = {}
    for width, height in UPRIGHT + ON_ITS_SIDE + WINDOWS:
        visitor.page.set_viewport_size({"width": width, "height": height})
        faults[f"{width}x{height}"] = visitor.page.evaluate(LAYOUT_FAULTS)
    assert {size: found for size, found in faults.items() if found} == {}


def crowded_table(api):
    """Six long names, and the first is to ask with a card of every rank, and with early books to lay."""
    players = [api.sign_up(name) for name in NAMES]
    mine, stock = [f"{rank}C" for rank in RANKS[:7]], [*(f"{rank}C" for rank in RANKS[7:]), "AD", "AH", "2D", "2H"]
    rest = [card for rank in RANKS for suit in "DHS" if (card := rank + suit) not in stock]
    hands = " / ".join(" ".join(hand) for hand in [mine, *(rest[seat::5] for seat in range(5))])
    options = dealt(hands, " ".join(stock), hit_again=False, early_books=True, end="all_books")
    game = seated(*players, turn_seconds=86400, **options)
    for player in players:
        assert player.set_policy(game, "one").ok
    while game["stock_count"] > 2 or game["turn"]["seat"] != 0:
        game = _feed_the_first_hand(players, game)
    return players, players[0].read(game)


def _feed_the_first_hand(players, game):
    """The first player always misses, and so draws. The others take from each other, and at last lay their pairs."""
    views = [player.read(game)["you"] for player in players]
    held = [[card[:-1] for card in view["hand"]] for view in views]
    seat = game["turn"]["seat"]
    can = views[seat]["can"]
    if seat and can["lay"] and game["stock_count"] == 2 and len(held[seat]) > 4:
        return players[seat].post(game, "lay", rank=can["lay"][0]["rank"]).ok
    asks = [(rank, target) for rank in can["ask"]["ranks"] for target in can["ask"]["targets"] if target]
    wanted = [(rank, target) for rank, target in asks if (rank in held[target]) == bool(seat)]
    # Spreading the cards evenly leaves everybody something to take.
    rank, target = min(wanted, key=lambda ask: held[seat].count(ask[0]) - held[ask[1]].count(ask[0]))
    return players[seat].post(game, "ask", rank=rank, target=target).ok


@pytest.mark.parametrize("locale", ["tr", *before_a_release("en-GB")])
def test_a_crowded_table_fits_in_every_state_of_the_prompt(visit, api, locale):
    (me, neighbour, *others), game = crowded_table(api)
    visitor = visit(me, game, locale=locale)
    page = visitor.page
    expect(page.locator(".rank")).to_have_count(13)
    fits_every_screen(visitor)

    press(visitor.rank("A"), until=page.locator('[data-action="ask"]'))
    expect(page.locator(".move")).to_have_count(5 + 2)
    fits_every_screen(visitor)

    visitor.reach(me.post(game, "lay", rank="A", count=2).ok["version"])
    press(page.locator(".hint"), until=page.locator(".why"))
    expect(page.locator(".move")).to_have_count(5)
    fits_every_screen(visitor)

    assert me.set_policy(game, "decide").ok
    visitor.reach(me.post(game, "ask", rank="K", target=1).ok["version"])
    expect(page.locator(".question")).to_contain_text(NAMES[1])
    fits_every_screen(visitor)

    visitor.reach(neighbour.post(game, "ask", rank="A", target=0).ok["version"])
    press(page.locator(".hint"), until=page.locator(".why"))
    expect(page.locator('[data-action="give"]').first).to_be_visible()
    fits_every_screen(visitor)

    game = play_out(game, me, neighbour, *others)
    assert neighbour.post(game, "rematch").ok
    expect(page.locator(".result .remark")).to_be_visible()
    fits_every_screen(visitor)


@pytest.mark.parametrize("seats", [2, 4, *before_a_release(3, 5)])
def test_fewer_seats_fit_with_a_hint_and_with_many_books(visit, api, seats):
    me = api.sign_up(NAMES[0])
    rules = {"book_size": 2, "hand_size": 10, "end": "all_books"}
    game = me.create(bots=["easy"] * (seats - 1), rules=rules, turn_seconds=600, practice={"seed": "phone"})
    visitor = visit(me, game, locale=LOCALES[seats % 2])
    press(visitor.page.locator(".hint"), until=visitor.page.locator(".why"))
    fits_every_screen(visitor)

    visitor.reach(play_out(game, me)["version"])
    expect(visitor.page.locator(".book")).to_have_count(26)
    fits_every_screen(visitor)


@pytest.mark.parametrize("seats", [2, 3, 6])
def test_short_names_can_be_read_in_the_result(visit, ada, seats):
    game = play_out(ada.create(bots=["easy"] * (seats - 1), practice={"seed": "phone"}), ada)
    visitor = visit(ada, game)
    visitor.reach(game["version"])
    fits_every_screen(visitor)


def test_the_hand_stays_put_when_a_rank_is_picked(visit, ada):
    game = ada.create(bots=["easy"] * 5, practice={"seed": "phone"})
    visitor = visit(ada, game, viewport=SMALLEST)
    visitor.reach(game["version"])
    hand = visitor.page.locator(".hand")
    before = hand.bounding_box()
    press(visitor.page.locator(".rank").first, until=visitor.page.locator(".move"))
    assert hand.bounding_box() == before


def test_the_table_opens_at_its_top_however_far_the_waiting_room_was_scrolled(visit, ada):
    game = ada.create(max_seats=6, bots=["easy"] * 4)
    visitor = visit(ada, game, viewport={"width": 390, "height": 720})
    visitor.reach(game["version"])
    visitor.page.evaluate("scrollTo(0, document.body.scrollHeight)")
    assert visitor.page.evaluate("scrollY") > 0
    visitor.reach(ada.post(game, "bots").ok["version"])
    assert visitor.page.evaluate("scrollY") == 0


@pytest.mark.parametrize("locale", LOCALES)
def test_no_field_is_clipped_on_the_narrowest_screen(visit, ada, locale):
    waiting, playing = ada.create(), ada.create(bots=["easy"], practice={"seed": "phone"})
    page = visit(ada, viewport=SMALLEST, locale=locale).page
    screens = {"": ".games", "new": ".fields", f"games/{waiting['id']}": "#link", f"games/{playing['id']}": ".felt"}
    for address, part in screens.items():
        page.goto(f"/#/{address}")
        page.wait_for_selector(part)
        assert page.evaluate(CLIPPED_FIELDS) == [], address
        assert page.evaluate("document.documentElement.scrollWidth") == SMALLEST["width"], address


def test_the_narrowest_screen_shows_the_opponents_name_whole(visit, api):
    me, rival = api.sign_up(NAMES[2]), api.sign_up("Gül Işık Karaosmanoğlu")
    game = seated(me, rival, practice={"seed": "phone"})
    page = visit(me, viewport=SMALLEST).page
    for address, part in ("", ".games"), (f"games/{game['id']}", '.seat[data-seat="1"]'):
        page.goto(f"/#/{address}")
        name = page.locator(f"{part} .name").first
        expect(name).to_have_text("Gül Işık Karaosmanoğlu")
        assert name.evaluate("name => name.scrollWidth <= name.clientWidth && name.scrollHeight <= name.clientHeight")
