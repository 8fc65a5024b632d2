"""Sentences and lists that are true for the one who reads them."""

import json
import re

from playwright.sync_api import expect

from tests.browser.test_phones import SMALLEST
from tests.support.games import dealt, play_out, seated
from tests.support.results import results_of, won_by
from tests.support.waiting import eventually

CUT_NAMES = """() => [...document.querySelectorAll(".games .name, .standings .name")]
    .filter((name) => name.scrollWidth > name.clientWidth || name.scrollHeight > name.clientHeight + 1)
    .map((name) => name.textContent)"""


def test_a_link_teaches_no_rules_but_its_tables_and_a_dead_token_is_not_told_that_it_came_late(visit, ada, bo):
    game = seated(ada, bo, **dealt("8C 3C 3D KH / 8D 3H 5S JC", book_size=3))
    visitor = visit(ada)
    visitor.expect_failed_requests("401|403")
    assert ada.call("DELETE", "/v1/players/me").status == 204
    welcome = visitor.open(game).page.locator(".welcome")
    expect(welcome).to_contain_text(re.compile("A new player does not get it.*Each table has its own rules"))
    expect(welcome).not_to_contain_text("A book is")
    visitor.button("Go to the table").click()
    expect(visitor.page.get_by_role("alert")).to_contain_text(re.compile("Ada has no seat in it.*sign-in link"))


def test_the_help_tells_my_own_giving_setting_and_shows_that_more_lies_below(visit, ada, bo):
    game = seated(ada, bo, give_policy="decide", **dealt("8C 3C 3D KH / 8D 3H 5S JC"))
    visitor = visit(ada, game, viewport=SMALLEST)
    page, lessons, more = visitor.page, visitor.region("How to play"), visitor.page.get_by_text("More below")
    visitor.reach(game["version"])
    visitor.button("How to play").click()
    expect(lessons).to_contain_text("The table lets you choose each time")
    expect(more).to_be_in_viewport(ratio=1)
    more.click()
    assert lessons.evaluate("pages => pages.scrollTop") > 0
    lessons.evaluate("pages => pages.scrollTo(0, pages.scrollHeight)")
    expect(more).to_be_hidden()

    with page.expect_response(re.compile("/seats/me")):
        page.get_by_label("When I am asked for cards").select_option("one")
    expect(lessons).to_contain_text("The table gives just one for you")
    page.get_by_role("link", name="Lobby").click()
    expect(visitor.button("Play now")).to_be_visible()
    visitor.button("How to play").click()
    expect(lessons).to_contain_text("The table gives just one for you")


def test_results_pair_names_with_scores_tell_namesakes_apart_and_cut_no_name(visit, api, ada):
    rivals = [api.sign_up(name) for name in ("Christopher", "Gül Karaosmanoğlu", "Alexandra", "Mehmet Ali", "Bo")]
    game = play_out(seated(ada, *rivals, rules={"book_size": 2}), ada, *rivals)
    seats = game["seats"][1:]
    best_first = sorted(seats, key=lambda seat: -len(seat["books"]))
    assert best_first != seats
    eventually(lambda: results_of(ada))
    namesake = api.sign_up("Bo")
    won_by(ada, seated(ada, namesake), namesake)
    eventually(lambda: len(results_of(ada)) == 2)

    visitor = visit(ada, game, viewport=SMALLEST)
    page = visitor.page
    visitor.reach(game["version"])
    assert page.evaluate(CUT_NAMES) == []
    for address in "", "me":
        page.goto(f"/#/{address}")
        expect(page.locator(f'.games a[href*="{game["id"]}"]').first).to_be_visible()
        assert page.evaluate(CUT_NAMES) == []

    row = visitor.region("Results").locator("li").last
    names = ["Bo (2)" if seat["name"] == "Bo" else seat["name"] for seat in best_first]
    expect(row.locator(".name")).to_have_text(f"{', '.join(names[:-1])}, and {names[-1]}")
    scores = [str(len(seat["books"])) for seat in (game["seats"][0], *best_first)]
    expect(row.locator(".score small")).to_have_text("\N{EN DASH}".join(scores))
    against = page.get_by_role("combobox", name="Against")
    for label, player in ("Bo", namesake), ("Bo (2)", rivals[-1]):
        assert against.select_option(label=label) == [player.id]
        expect(page.get_by_role("status")).to_contain_text(f"Against {label}:")


def test_a_ladder_that_changes_between_pages_shows_nobody_twice_and_shares_ranks(visit, ada):
    def standing(rank, name, rating):
        totals = {"won": 1, "tied": 0, "lost": 0, "provisional": False}
        return {"rank": rank, "player_id": name, "name": name, "rating": rating} | totals

    pages = [
        {"standings": [standing(1, "Bo", 1520), standing(1, "Cy", 1520), standing(3, "Di", 1510)], "next_cursor": "2"},
        {"standings": [standing(3, "Ed", 1500), standing(4, "Di", 1490)], "next_cursor": None},
    ]
    visitor = visit(ada)
    ladder = {"ladder": "match", "size": 4, "you": None}
    visitor.page.route("**/v1/ladders/*", lambda route: route.fulfill(json=ladder | pages.pop(0)))
    visitor.page.goto("/#/ladders/match")
    visitor.button("Show more").click()
    expect(visitor.page.locator("tbody th")).to_have_text(["Bo", "Cy", "Ed", "Di"])
    expect(visitor.page.locator("tbody .place")).to_have_text(["1", "1", "3", "4"])


def test_a_steps_link_names_the_seat_and_a_bad_record_is_explained_in_my_language(visit, ada):
    game = play_out(ada.create(bots=["easy"], practice={"seed": "replay"}), ada)
    visitor = visit(ada, locale="tr")
    visitor.expect_failed_requests("422")
    page = visitor.page
    page.goto(f"/#/games/{game['id']}/replay?step=3")
    expect(page.locator("#link")).to_have_text(re.compile(r"/replay\?seat=0&step=3$"))
    page.get_by_label("Kimin yerinden").select_option("none")
    expect(page.locator("#link")).to_have_text(re.compile(r"/replay\?seat=none&step=3$"))

    record = ada.get(game, "record").ok
    for content, why, detail in (
        (record | {"seed": "other"}, "Değiştirilmiş ya da bozulmuş", ".deck"),
        (record | {"format": 99}, "daha yeni bir sürümünden", ".format"),
        (game, "bir oyun kaydı değil", "one player's view"),
    ):
        visitor.drop("game.json", json.dumps(content))
        expect(page.get_by_role("alert")).to_contain_text(why)
        expect(page.get_by_role("alert")).not_to_contain_text(detail)
        expect(page.locator("details [lang=en]")).to_contain_text(detail)
