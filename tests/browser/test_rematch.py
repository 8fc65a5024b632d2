"""What a finished table says of its rematch."""

import pytest
from playwright.sync_api import expect

from tests.support.games import dealt, seated

OVER_AT_THE_DEAL = dealt("8C 8D 8H 8S / 2C 3D 4H 5S", end="stock_or_hand")


@pytest.fixture
def game(ada, bo):
    return seated(ada, bo, **OVER_AT_THE_DEAL)


def test_a_cancelled_rematch_is_no_longer_open_and_another_can_be_offered(visit, ada, bo, game):
    visitor = visit(bo, game)
    rematch = ada.post(game, "rematch").ok
    expect(visitor.prompt).to_contain_text("A rematch is open.")
    assert ada.post(rematch, "leave").ok
    expect(visitor.button("Rematch")).to_be_visible()
    expect(visitor.page.get_by_text("A rematch is open")).to_have_count(0)

    visitor.button("Rematch").click()
    expect(visitor.page.locator(".waiting")).to_contain_text("Only those who are invited can sit here,")
    expect(visitor.button("Copy link")).to_have_count(0)
    visitor.page.go_back()
    visitor.page.get_by_role("link", name="Go to the rematch").click()
    assert visitor.game["id"] == ada.read(game)["rematch_id"] != rematch["id"]


@pytest.mark.parametrize("visibility", ["private", "unlisted"])
def test_a_rematch_that_began_without_me_says_so(visit, ada, bo, visibility):
    game = seated(ada, bo, visibility=visibility, **OVER_AT_THE_DEAL)
    rematch = ada.post(game, "rematch").ok
    visitor = visit(bo, game)
    visitor.expect_failed_requests("403")
    expect(visitor.button("Join the rematch")).to_be_visible()
    assert ada.post(rematch, "bots").ok
    expect(visitor.prompt).to_contain_text("The rematch has begun without you.")
    expect(visitor.prompt.get_by_role("button")).to_have_count(0)


def test_a_rematch_is_offered_in_the_lobby_and_stays_declined(visit, ada, bo, game):
    assert ada.post(game, "rematch").ok
    visitor = visit(bo)
    visitor.page.goto("/")
    expect(visitor.region("Invitations")).to_contain_text("Rematch")
    visitor.button("Decline").click()
    expect(visitor.region("Invitations")).to_have_count(0)
    expect(visitor.open(game).prompt).to_contain_text("You have declined the rematch")
    expect(visitor.prompt.get_by_role("button")).to_have_count(0)
