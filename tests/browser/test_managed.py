"""Players and tables that a backend runs with the admin key."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.support.admin import ADMIN_KEY, managed, organize, suspend
from tests.support.games import dealt
from tests.support.processes import Instance


@pytest.fixture(scope="module")
def backend_server(redis_server):
    with Instance(redis_url=redis_server.url, admin_key=ADMIN_KEY) as instance:
        yield instance


@pytest.fixture
def admin(backend_server):
    return replace(backend_server.api, token=ADMIN_KEY)


@pytest.fixture
def send(visit, backend_server):
    """Opens the link with which a backend sends its user to a game."""

    def follow_link(player, game):
        visitor = visit(at=backend_server)
        visitor.page.goto(f"/#/sign-in?token={player.token}&game={game['id']}")
        return visitor

    return follow_link


def test_the_first_seat_has_no_powers_and_cannot_change_its_player(send, admin):
    player = managed(admin, "Di")
    visitor = send(player, organize(admin, player, bots=["easy"], max_seats=3).ok)
    room = visitor.page.locator(".waiting")
    expect(room.get_by_role("button")).to_have_text(["Copy link", "Leave the table"])
    expect(room).not_to_contain_text(re.compile("host", re.IGNORECASE))
    assert player.token not in visitor.page.url
    visitor.page.get_by_role("link", name="Lobby").click()
    expect(visitor.page.locator(".account").locator("summary, .danger")).to_have_text(["Use on another device"])


def test_a_removed_player_is_offered_neither_the_seat_nor_a_rematch(send, admin):
    players = managed(admin, "Ed"), managed(admin, "Flo")
    game = organize(admin, *players, **dealt("8C 3C 3D KH / 8D 3H 5S JC")).ok
    staying, removed = (send(player, game) for player in players)
    assert admin.post(game, "remove", target=1).ok
    expect(removed.prompt).to_contain_text("You were removed from this game")
    expect(removed.prompt.get_by_role("button")).to_have_count(0)
    assert admin.call("POST", f"/v1/admin/games/{game['id']}/end").ok
    for visitor in staying, removed:
        expect(visitor.prompt).to_contain_text("The game was stopped early.")
        expect(visitor.prompt.get_by_role("button")).to_have_count(0)


def test_a_suspended_player_is_told_so(send, admin):
    player = managed(admin, "Gus")
    game = organize(admin, player, bots=["easy"], practice={"seed": "suspended"}).ok
    visitor = send(player, game)
    visitor.expect_failed_requests("403")
    visitor.reach(player.read(game)["version"])
    assert suspend(admin, player).ok
    visitor.page.reload()
    expect(visitor.page.get_by_role("alert")).to_contain_text("Your player is suspended.")


def test_the_lobby_goes_on_once_a_suspension_is_lifted(visit, backend_server, admin):
    player = managed(admin, "Hal")
    visitor = visit(player, at=backend_server)
    visitor.expect_failed_requests("403")
    assert suspend(admin, player).ok
    visitor.page.clock.install()
    visitor.page.goto("/")
    expect(visitor.notices).to_contain_text("Your player is suspended.")

    assert suspend(admin, player, False).ok
    assert organize(admin, player, bots=["easy"], practice={"seed": "suspended"}).ok
    visitor.until(lambda: visitor.page.clock.run_for(1000) or visitor.page.title() == "Your turn · Go Fish")
    expect(visitor.notices).to_be_empty()


def test_the_lobby_learns_of_a_new_name(visit, backend_server, admin):
    player = managed(admin, "Ida")
    visitor = visit(player, at=backend_server)
    assert admin.call("PATCH", f"/v1/admin/players/{player.id}", {"name": "Idun"}).ok
    visitor.page.goto("/")
    expect(visitor.page.get_by_role("heading", level=1)).to_have_text("Hello, Idun!")


def test_a_removed_player_is_told_before_the_stand_in_moves(visit, backend_server, admin):
    players = managed(admin, "Jo"), managed(admin, "Kit")
    game = organize(admin, *players, practice={"seed": "removed"}).ok
    mover = players[game["turn"]["seat"]]
    visitor = visit(mover, at=backend_server, pace="normal").stop_time().open(game)
    visitor.button("Skip").click()
    visitor.reach(game["version"])

    assert len(admin.post(game, "remove", target=mover.id).ok["events"]) > 1
    expect(visitor.prompt).to_contain_text("You were removed from this game")
    expect(visitor.button("Skip")).to_be_visible()
