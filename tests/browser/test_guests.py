"""Watching without a name, sharing, and the page that other sites frame."""

import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.support.games import dealt, play_out, seated
from tests.support.processes import Instance
from tests.support.tournaments import hold

HANDS = "8C 3C 3D KH / 8D 3H 5S JC"
REPORT_STORAGE = """if (window.top !== window) for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, { get: () => console.error(`The embedded page used ${name}.`) });
}"""


def test_a_guest_watches_a_game_and_its_replay_and_gives_a_name_only_to_play(visit, ada, bo):
    game = seated(ada, bo, visibility="unlisted", **dealt(HANDS, "2C 2D"))
    visitor = visit(game=game)
    page = visitor.page
    visitor.expect_failed_requests("401|422")
    expect(visitor.prompt).to_contain_text("You are watching.")
    page.get_by_text("Share", exact=True).click()
    expect(page.locator(".sharing")).to_contain_text("Anybody who has this link can watch, with no name asked.")
    expect(page.locator(".sharing")).to_contain_text(f'<iframe src="{page.url.replace("/#", "/embed#")}"')
    play_out(game, ada, bo)
    page.get_by_role("link", name="Replay").click()
    expect(page.locator(".replay .sidebar").get_by_role("link")).to_have_text(["The result"])

    visitor.open(seated(ada, bo))
    expect(page.locator(".door")).to_contain_text("Enter a name to look at the table.")

    table = ada.create(visibility="unlisted", **dealt(HANDS))
    visitor.open(table).button("Take a seat").click()
    page.get_by_label("Your name").fill("C" * 33)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("A name has 1 to 32")
    page.get_by_label("Your name").fill("Cy")
    page.keyboard.press("Enter")
    expect(page.locator(".hand .card")).to_have_count(4)
    assert [seat["name"] for seat in ada.read(table)["seats"]] == ["Ada", "Cy"]


def test_without_guests_a_name_is_asked_and_sharing_says_so(visit):
    with Instance(guests="false") as server:
        tournament = hold(server.api.sign_up())
        visitor = visit(at=server)
        page = visitor.page
        page.goto(f"/#/tournaments/{tournament['id']}")
        page.get_by_label("Your name").fill("Bo")
        visitor.button("Go on").click()
        expect(page.locator(".sharing")).to_contain_text("can watch, once they have given a name")
        expect(page.locator(".sharing")).not_to_contain_text("Embed")
        page.close()


@contextmanager
def site_that_frames(address):
    """Another origin on the same host, so that the frame would find the player in storage if it looked."""

    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<iframe src="{address}" width="950" height="640"></iframe>'.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as site:
        threading.Thread(target=site.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}"
        finally:
            site.shutdown()


def test_an_embedded_page_is_a_guest_that_uses_no_storage_and_changes_nothing(visit, server, ada, bo):
    tournament, table = hold(ada, ada), ada.create(visibility="unlisted", **dealt(HANDS, "2C 2D"))
    visitor = visit(ada)
    page, calls = visitor.page, visitor.requests("/v1/")
    visitor.expect_failed_requests("401")
    page.add_init_script(REPORT_STORAGE)
    # The server reads this spelling as /embed, and lets it be framed.
    with site_that_frames(f"{server.url}/%65mbed#/tournaments/{tournament['id']}") as site:
        page.goto(site)
    frame = page.frames[1]
    screen = frame.locator("#screen")

    def go(address, words):
        frame.evaluate("(address) => (location.hash = address)", address)
        expect(screen).to_contain_text(words)

    expect(frame.get_by_role("link", name="Join on the site")).to_have_attribute("target", "_blank")
    expect(screen.get_by_role("button")).to_have_count(0)
    go(f"#/games/{table['id']}", "To take a seat, open this table on its own site.")
    expect(screen.get_by_role("button")).to_have_count(0)
    assert bo.post(table, "join").ok
    expect(screen).to_contain_text("You are watching.")
    frame.get_by_label("Pace").select_option("instant")
    play_out(table, ada, bo)
    frame.get_by_role("link", name="Replay").click()
    expect(frame.locator(".replay")).not_to_contain_text(re.compile("record|My page"))
    for address in "#/", "#/me", f"#/sign-in?token={ada.token}":
        go(f"#/games/{ada.create()['id']}", "This cannot be shown here.")
        go(address, "Only a game, a replay or a tournament can be shown here.")
    assert {(call.method, call.headers.get("authorization")) for call in calls} == {("GET", None)}
