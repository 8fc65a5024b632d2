"""Looking back at a game."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_phones import LOCALES, NAMES, fits_every_screen
from tests.support.games import play_out, seated
from tests.support.marks import before_a_release


@pytest.fixture
def game(ada):
    return play_out(ada.create(bots=["medium", "easy"], practice={"seed": "replay"}), ada)


@pytest.fixture
def steps(ada, game):
    return ada.get(game, "replay", seat=0).ok["steps"]


def open_replay(visitor, game, query=""):
    visitor.page.goto(f"/#/games/{game['id']}/replay{query}")
    return visitor.page


def shows(page, steps, number):
    expect(page.locator(".replay")).to_have_attribute("data-step", str(number))
    hands = page.evaluate("""() => [...document.querySelectorAll(".open-hand")]
        .sort((a, b) => a.dataset.pile - b.dataset.pile)
        .map((hand) => [...hand.querySelectorAll(".card")].map((card) => card.dataset.card))""")
    assert hands == steps[number]["hands"]
    expect(page.locator(".log li")).to_have_count(steps[number]["version"])


def test_it_is_reached_from_the_result_and_stepped_by_buttons_keys_and_the_slider(visit, ada, game, steps):
    visitor = visit(ada, game)
    page, last = visitor.page, len(steps) - 1
    page.get_by_role("link", name="Replay").click()
    shows(page, steps, 0)
    for name, number in (("Step forward", 1), ("Step forward", 2), ("Step back", 1)):
        visitor.button(name).click()
        shows(page, steps, number)
    for key, number in (("ArrowRight", 2), ("End", last), ("ArrowRight", last), ("ArrowLeft", last - 1), ("Home", 0)):
        page.keyboard.press(key)
        shows(page, steps, number)
    page.get_by_role("slider").fill("9")
    shows(page, steps, 9)

    expect(page).to_have_url(re.compile(r"step=9$"))
    page.reload()
    shows(page, steps, 9)


def test_a_finished_row_of_the_lobby_leads_to_it(visit, ada, game, steps):
    page = visit(ada).page
    page.goto("/")
    page.get_by_role("link", name="Replay").click()
    shows(page, steps, 0)


def test_it_plays_by_itself_to_the_end_and_stops_when_asked(visit, ada, game, steps):
    visitor = visit(ada).stop_time()
    page = open_replay(visitor, game)
    visitor.button("Play").click()
    page.clock.run_for(5000)
    visitor.button("Pause").click()
    paused_at = int(page.locator(".replay").get_attribute("data-step"))
    page.clock.run_for(60_000)
    assert paused_at > 1
    shows(page, steps, paused_at)
    visitor.button("Play").click()
    page.clock.run_for(600_000)
    shows(page, steps, len(steps) - 1)
    expect(visitor.button("Play")).to_be_visible()


def test_it_jumps_to_each_turn_where_hard_would_have_differed_and_claims_no_mistake(visit, ada, game, steps):
    def differs(number):
        hint, ask = steps[number]["hint"], steps[number + 1]["events"][0]
        return hint and hint["body"] != {"rank": ask["rank"], "target": ask["target"]}

    differences = [number for number in range(1, len(steps) - 1) if differs(number)]
    assert len(differences) > 1
    visitor = visit(ada)
    page = open_replay(visitor, game)
    for number in differences:
        visitor.button("Next difference").click()
        shows(page, steps, number)
        expect(visitor.prompt).to_contain_text(re.compile("the hard bot would ask .*You asked "))
        expect(page.locator(".why")).to_have_text(steps[number]["hint"]["why"])
    assert not re.search("mistake|accura|blunder", page.inner_text("body"), re.IGNORECASE)


def test_a_stand_ins_move_is_not_called_the_players(visit, ada, bo):
    game = seated(ada, bo, practice={"seed": "replay"})
    ada.post(game, "leave")
    play_out(game, bo)
    visitor = visit(ada)
    open_replay(visitor, game)
    expect(visitor.prompt).to_contain_text("You made no move of your own here.")
    expect(visitor.button("Next difference")).to_have_count(0)


def test_the_record_is_saved_and_opened_again_by_picking_or_dropping(visit, ada, bo, game, steps, tmp_path):
    visitor = visit(ada)
    with open_replay(visitor, game).expect_download() as download:
        visitor.button("Save the record").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    assert json.loads(file.read_text()) == ada.get(game, "record").ok

    for give in (
        lambda other: other.page.get_by_label("Open a record").set_input_files(file),
        lambda other: other.drop(file.name, file.read_text()),
    ):
        other = visit(bo)
        page = other.page
        page.goto("/#/records")
        expect(page.get_by_role("heading", name="Replay a saved game")).to_be_visible()
        give(other)
        shows(page, steps, 0)
        page.get_by_label("In the place of").select_option("0")
        expect(page.locator(".why")).to_have_text(steps[0]["hint"]["why"])


def test_a_bad_file_says_why(visit, ada):
    visitor = visit(ada)
    visitor.expect_failed_requests("422")
    visitor.page.goto("/#/records")
    expect(visitor.page.get_by_label("Open a record")).to_be_attached()
    for text, why in (("", "is empty"), ("x" * (2**20 + 1), "over 1 MiB"), ("hello", "not the record of a game")):
        visitor.drop("game.json", text)
        expect(visitor.page.get_by_role("alert")).to_contain_text(re.compile(f"game.json.*cannot be replayed.*{why}"))


def test_a_game_that_cannot_be_replayed_says_why(visit, ada, bo, game):
    visitor = visit(bo)
    visitor.expect_failed_requests("40[349]")
    for other, why in ((game, "private"), ({"id": "0" * 12}, "too old"), (bo.create(bots=["easy"]), "has finished")):
        expect(open_replay(visitor, other).locator("main")).to_contain_text(why)


@pytest.mark.parametrize("seats", [3, 6, *before_a_release(2, 4, 5)])
def test_it_fits_every_screen(visit, api, seats):
    players = [api.sign_up(name) for name in NAMES[:seats]]
    game = play_out(seated(*players, practice={"seed": "phone"}), *players)
    visitor = visit(players[0], locale=LOCALES[seats % 2])
    page = open_replay(visitor, game)
    expect(page.locator(".why")).to_be_visible()
    fits_every_screen(visitor)
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    fits_every_screen(visitor)
