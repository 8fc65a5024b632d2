"""What the table says when somebody runs out of time, leaves or is deleted."""

import pytest
from playwright.sync_api import expect

from tests.support.clocks import NO_GRACE, make_overdue, sweep
from tests.support.games import dealt, seated, types
from tests.support.processes import Instance
from tests.support.waiting import eventually

HANDS = "8C 3C 3D KH / 8D 3H 5S JC"
FORFEIT = "If this time runs out, you forfeit the game."
STAND_IN = "If this time runs out, a stand-in takes your seat."


@pytest.fixture(scope="module")
def server(redis_server):
    with Instance(redis_url=redis_server.url, timers=NO_GRACE) as instance:
        yield instance


@pytest.fixture
def api(server, store):  # `store` empties Redis, which must happen before anybody signs up.
    return server.api


@pytest.fixture
def time_out(service):
    """Makes the running clock run out now. Returns the Game that follows, as this player sees it."""
    backend = service().send.backend

    def run_out(player, game):
        version = player.read(game)["version"]
        make_overdue(backend, game)
        sweep(backend)
        return eventually(lambda: (now := player.read(game))["version"] > version and now)

    return run_out


def warning(visitor, game):
    visitor.reach(game["version"])
    return "".join(visitor.prompt.locator(".warning").all_text_contents())


def test_the_third_time_out_in_a_row_is_warned_of_and_called_a_forfeit(visit, ada, time_out):
    game = ada.create(bots=["easy"], turn_seconds=600, practice={"seed": "absent"})
    visitor = visit(ada, game)
    assert [warning(visitor, time_out(ada, game)) for _ in range(2)] == ["", FORFEIT]
    visitor.page.locator(".rank").first.click()
    with visitor.page.expect_response("**/ask?*"):
        visitor.button("Ask Marlin").click()
    assert warning(visitor, ada.read(game)) == ""
    assert [warning(visitor, time_out(ada, game)) for _ in range(2)] == ["", FORFEIT]
    visitor.page.reload()
    assert warning(visitor, ada.read(game)) == FORFEIT
    assert time_out(ada, game)["result"]["reason"] == "abandoned"
    expect(visitor.prompt).to_contain_text("You ran out of time, and so forfeit the game.")


def test_cards_that_the_giving_setting_hands_over_do_not_count_as_a_move(visit, ada, bo, time_out):
    game = seated(ada, bo, turn_seconds=600, **dealt("2C 2D 2H / 8D 9D 10D", "8C 9C", hit_again=False))
    visitor = visit(ada, game)
    for rank in "89":
        assert time_out(ada, game)["turn"]["seat"] == 1
        assert types(bo.post(game, "ask", rank=rank).ok) == "asked received"
    assert warning(visitor, ada.read(game)) == STAND_IN


def test_a_quick_match_warns_of_its_first_time_out_until_the_player_has_shown_up(visit, ada, bo, time_out):
    # A hand of three holds no book, so every deal starts the same way.
    options = {"bots_after": 0, "rules": {"hand_size": 3}}
    game = [player.call("POST", "/v1/match", options).ok for player in (ada, bo)][-1]
    first, second = visit(ada, game), visit(bo, game)
    assert warning(first, game) == STAND_IN
    game = time_out(ada, game)
    assert game["seats"][0]["stand_in"]
    assert warning(second, game) == FORFEIT
    expect(first.log.filter(has_text="Your stand-in asks Bo").first).to_be_visible()

    first.button("Take my seat back").click()
    expect(second.prompt).to_contain_text(STAND_IN)
    while (game := bo.read(game))["turn"]["seat"] == 1:
        assert bo.post(game, "ask", rank=game["you"]["can"]["ask"]["ranks"][0]).ok
    assert warning(first, game) == ""


def test_a_giving_setting_that_is_changed_during_a_question_says_when_it_starts(visit, ada, bo):
    game = seated(bo, ada, **dealt("8C 3C 3D KH / 8D 8H 5S JC"))
    assert ada.set_policy(game, "decide").ok
    visitor = visit(ada, game)
    visitor.reach(bo.post(game, "ask", rank="8").ok["version"])
    remark = visitor.region("Settings").get_by_role("status")
    expect(remark).to_have_count(0)
    visitor.page.get_by_label("When I am asked for cards").select_option("one")
    expect(remark).to_contain_text("This starts with the next time that you are asked.")
    visitor.button("Give all 2").click()
    expect(remark).to_have_count(0)


def test_the_win_can_be_claimed_only_while_everybody_else_is_gone(visit, ada, bo):
    game = seated(ada, bo, **dealt(HANDS))
    visitor = visit(ada, game)
    for action, buttons in ("leave", 1), ("join", 0), ("leave", 1):
        visitor.reach(bo.post(game, action).ok["version"])
        expect(visitor.button("Claim the win")).to_have_count(buttons)
    visitor.button("Claim the win").click()
    expect(visitor.prompt).to_contain_text("You win!Everybody else has gone.")
    assert ada.read(game)["result"]["reason"] == "claimed"


def test_a_deleted_players_name_leaves_the_open_table_and_is_translated(visit, ada, bo):
    game = seated(ada, bo, **dealt(HANDS))
    visitor = visit(ada, game, locale="tr")
    visitor.reach(ada.post(game, "ask", rank="8").ok["version"])
    expect(visitor.log.last).to_contain_text("Bo")
    assert bo.call("DELETE", "/v1/players/me").status == 204
    expect(visitor.seat(1).locator(".name")).to_have_text("Silinmiş oyuncu")
    expect(visitor.log.filter(has_text="Silinmiş oyuncu sana bir sekizli verdi.")).to_have_count(1)
    for name in "Bo ", "Bo,", "Deleted":
        expect(visitor.page.locator(".table")).not_to_contain_text(name)

    visitor.button("Hükmen kazan").click()
    expect(visitor.prompt).to_contain_text("Silinmiş bir oyuncuyla rövanş yapılamaz.")
    expect(visitor.button("Rövanş")).to_have_count(0)


def test_no_rematch_is_opened_against_somebody_who_was_deleted_a_moment_ago(visit, ada, bo):
    game = seated(ada, bo, **dealt("8C 8D 8H 8S / 2C 3D 4H 5S", end="stock_or_hand"))
    visitor = visit(ada)
    visitor.page.route("**/*wait=*", lambda _: None)
    expect(visitor.open(game).button("Rematch")).to_be_visible()
    assert bo.call("DELETE", "/v1/players/me").status == 204
    eventually(lambda: ada.read(game)["seats"][1]["name"] == "Deleted player")
    visitor.button("Rematch").click()
    expect(visitor.prompt).to_contain_text("There is no rematch against a deleted player.")
    expect(visitor.log.nth(1)).to_have_text("Deleted player joins the table.")
    assert ada.read(game)["rematch_id"] is None
