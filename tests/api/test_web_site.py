"""What the server tells the web table beside the API: the site's settings, and a tournament's QR code."""

from io import BytesIO

import pytest
import segno

ID = "c5r8v2n7x4kd"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({}, [True, False]), ({"signup_key": "k" * 24}, [False, True]), ({"guests": False}, [False, False])],
)
def test_the_page_learns_whether_guests_may_watch_and_a_key_is_needed(service, settings, expected):
    site = service(**settings).call("GET", "/web/site.json").ok
    assert [site["lets_guests_in"], site["needs_signup_key"]] == expected


@pytest.mark.parametrize(
    ("headers", "origin"),
    [
        ({}, "http://localhost"),
        ({"Referer": "https://fish.example/"}, "https://fish.example"),
        ({"Referer": "http://[fd00::5]:8000/any/text?at=all"}, "http://[fd00::5]:8000"),
    ],
)
def test_a_qr_code_holds_the_tournaments_link_at_the_address_that_the_browser_uses(api, headers, origin):
    reply = api.call("GET", f"/web/tournaments/{ID.upper()}/qr.svg", headers=headers)
    expected = BytesIO()
    code = segno.make_qr(f"{origin}/#/tournaments/{ID}", error="m", mask=2)
    code.save(expected, kind="svg", light="white", omitsize=True)
    assert reply.text == expected.getvalue().decode()
    assert reply.headers["Cross-Origin-Resource-Policy"] == "same-origin"


@pytest.mark.parametrize(
    ("tournament_id", "referrer"),
    [("any-text", "http://localhost/"), (ID, "any text"), (ID, f"http://{'a' * 101}/"), (ID, "http://a b/")],
)
def test_a_qr_code_holds_no_other_text(api, tournament_id, referrer):
    assert api.call("GET", f"/web/tournaments/{tournament_id}/qr.svg", headers={"Referer": referrer}).status == 404
