"""The API reference at /docs. Swagger UI is slow to load and rarely changes, so CI runs only one of these."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import PHONE


@pytest.mark.release
def test_the_lobby_links_to_a_reference_that_fits_a_phone_and_keeps_its_authorization(visit, ada):
    page = visit(ada, viewport=PHONE | {"width": 320}).page
    page.goto("/")
    page.get_by_role("link", name="Write your own player with the API").click()
    expect(page.locator(".note")).to_contain_text("An event stream cannot be tried")
    page.locator("button.authorize").click()
    page.locator(".auth-container input").first.fill(ada.token)
    page.locator(".auth-container button.authorize").first.click()
    expect(page.locator(".auth-container").first).to_contain_text("Authorized")
    page.reload()
    expect(page.locator("button.authorize.locked")).to_be_visible()
    page.locator(".opblock-post .opblock-summary-control").first.click()
    expect(page.locator(".responses-table")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def field_of(page, scheme):
    return page.locator(".auth-container", has=page.locator("h4 code", has_text=scheme)).locator("input")


def test_a_token_typed_straight_into_authorize_is_sent_as_the_bearer(visit, ada):
    page = visit().page
    page.goto("/docs")
    page.locator("button.authorize").click()
    expect(field_of(page, "token")).to_be_focused()
    page.keyboard.type(ada.token)
    page.keyboard.press("Enter")
    expect(page.locator(".auth-container").first).to_contain_text("Authorized")
    page.locator("button.btn-done").first.click()

    route = page.locator("#operations-Players-read_me")
    route.locator(".opblock-summary-control").click()
    route.get_by_role("button", name="Try it out").click()
    with page.expect_response("**/v1/players/me") as answer:
        route.get_by_role("button", name="Execute").click()
    assert answer.value.json()["id"] == ada.id
    assert "gofish-player" not in answer.value.request.headers

    page.locator("button.authorize").click()
    expect(page.locator("button.btn-done").first).to_be_focused()


@pytest.mark.release
@pytest.mark.parametrize(("route", "scheme"), [("Moves-ask", "token"), ("Admin-read_feed", "admin_key")])
def test_a_routes_padlock_puts_the_focus_on_the_bearer_that_it_takes(visit, route, scheme):
    page = visit().page
    page.goto("/docs")
    page.locator(f"#operations-{route} .authorization__btn").click()
    expect(field_of(page, scheme)).to_be_focused()
