"""What the page could get wrong by guessing, and so takes from the server's fields."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.support.admin import ADMIN_KEY, delete, organize
from tests.support.clocks import NO_GRACE, make_overdue, sweep
from tests.support.games import dealt, seated
from tests.support.processes import Instance
from tests.support.results import results_of, won_by
from tests.support.tournaments import started
from tests.support.waiting import eventually

# A hand of three holds no book, so every deal starts the same way.
RATED = {"ladder": "club", "turn_seconds": 600, "rules": {"hand_size": 3}}


@pytest.fixture(scope="module")
def server(redis_server):
    with Instance(redis_url=redis_server.url, admin_key=ADMIN_KEY, timers=NO_GRACE) as instance:
        yield instance


@pytest.fixture
def api(server, store):  # `store` empties Redis, which must happen before anybody signs up.
    return server.api


@pytest.fixture
def admin(api):
    return replace(api, token=ADMIN_KEY)


def question_on_leaving(visitor):
    """Opens the question, reads it, and cancels."""
    visitor.button("Leave the table").click()
    question = visitor.page.locator("#question").text_content()
    visitor.button("Cancel").click()
    return question


def test_a_living_player_called_deleted_player_gets_a_rematch_and_keeps_the_name(visit, api, ada):
    joker = api.sign_up("Deleted player")
    game = seated(ada, joker, **dealt("8C 8D 8H 8S / 2C 3D 4H 5S", end="stock_or_hand"))
    visitor = visit(ada, game, locale="tr")
    expect(visitor.seat(1).locator(".name")).to_have_text("Deleted player")
    visitor.button("Rövanş").click()
    expect(visitor.page.locator(".waiting")).to_be_visible()
    assert joker.id in ada.read(visitor.game)["invited"]


def test_standings_translate_the_name_of_only_a_player_who_is_deleted(visit, api, admin, ada, bo):
    tournament = started(ada, api.sign_up("Deleted player"), bo, turn_seconds=3600)
    delete(admin, bo)
    page = visit(ada, locale="tr").page
    page.goto(f"/#/tournaments/{tournament['id']}")
    expect(page.locator(".figures bdi")).to_have_text(["Deleted player", "Silinmiş oyuncu"])


def test_a_result_leads_to_its_replay_for_just_as_long_as_its_game_is_kept(visit, store, ada, bo):
    expired, kept = (won_by(ada, seated(ada, bo), bo) for _ in range(2))
    eventually(lambda: len(results_of(ada)) == 2)
    assert bo.post(kept, "rematch").ok
    store.delete(*store.keys(f"*{expired['id']}*"))
    assert ada.get(expired).status == 404
    visitor = visit(ada)
    visitor.page.goto("/#/me")
    results = visitor.region("Results")
    expect(results.locator(f'li[data-key^="{expired["id"]}"]')).to_contain_text("Too old to replay")
    expect(results.get_by_role("link")).to_have_attribute("href", f"#/games/{kept['id']}/replay")
    results.get_by_role("link").click()
    expect(visitor.page.locator(".replay")).to_be_visible()


def test_a_rated_game_offers_two_returns_and_says_why_there_is_no_third(visit, admin, ada, bo):
    game = organize(admin, bo, ada, **RATED).ok
    visitor = visit(ada, game)
    assert re.search("rated.*twice.*claims the win.*lose rating", question_on_leaving(visitor))
    for _ in range(2):
        assert ada.post(game, "leave").ok
        visitor.button("Take my seat back").click()
        expect(visitor.prompt).to_contain_text("Bo is thinking…")
    assert ada.post(game, "leave").ok
    expect(visitor.prompt).to_contain_text("since you have taken it back twice already")
    expect(visitor.prompt.get_by_role("button")).to_have_count(0)

    assert bo.post(game, "claim").ok
    expect(visitor.prompt).to_contain_text("Bo wins!You had left the table, so the last player claimed the win.")


def test_the_last_time_out_and_the_question_on_leaving_speak_of_the_claim(visit, service, admin, ada, bo):
    game = organize(admin, ada, bo, **RATED).ok
    visitor, backend = visit(ada, game), service().send.backend
    visitor.expect_failed_requests("409")
    visitor.reach(bo.post(game, "leave").ok["version"])
    assert "If you leave instead, nobody wins" in question_on_leaving(visitor)

    assert ada.post(game, "ask", rank=ada.read(game)["you"]["can"]["ask"]["ranks"][0]).ok
    for left in 2, 1:
        make_overdue(backend, game)
        sweep(backend)
        eventually(lambda left=left: ada.read(game)["seats"][0]["timeouts_left"] == left)
    expect(visitor.prompt).to_contain_text("If this time runs out, the win is claimed for you.")

    # The rival returns while the question is open, so leaving would no longer do what it says.
    visitor.button("Leave the table").click()
    dialog = visitor.page.get_by_role("dialog")
    expect(dialog).to_contain_text("leaving claims the win for you")
    assert bo.post(game, "join").ok
    dialog.get_by_role("button", name="Leave the table").click()
    expect(visitor.notices).to_contain_text("Somebody is back at the table")

    visitor.reach(bo.post(game, "leave").ok["version"])
    visitor.button("Leave the table").click()
    dialog.get_by_role("button", name="Leave the table").click()
    expect(visitor.prompt).to_contain_text("You win!Everybody else has gone.")


def test_leaving_a_rated_game_against_a_bot_is_said_to_end_it(visit, admin, ada):
    game = organize(admin, ada, bots=["easy"], **RATED).ok
    assert "leaving ends it: you forfeit, and lose rating" in question_on_leaving(visit(ada, game))
