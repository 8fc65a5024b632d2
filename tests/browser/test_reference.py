"""The API reference at /docs."""

from playwright.sync_api import expect

from tests.browser.visitor import PHONE


def test_the_reference_fits_a_phone_and_keeps_its_authorization(visit, ada):
    page = visit(viewport=PHONE).page
    page.goto("/docs")
    expect(page.locator(".note")).to_contain_text("An event stream cannot be tried")
    page.locator("button.authorize").click()
    page.locator(".auth-container input").first.fill(ada.token)
    page.locator(".auth-container button.authorize").first.click()
    expect(page.locator(".auth-container").first).to_contain_text("Authorized")
    page.reload()
    expect(page.locator("button.authorize.locked")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
