"""The API reference at /docs."""

from playwright.sync_api import expect

from tests.browser.visitor import PHONE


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
