"""Other people: who is away, turns and invitations on every screen, notifications and challenges."""

import re

from playwright.sync_api import expect

from tests.support.games import dealt, play_out, seated
from tests.support.waiting import eventually

HANDS = "8C 3C 3D KH / 8D 3H 5S JC"
# A headless browser refuses every notification.
ALLOW_WHEN_ASKED = """Object.defineProperty(Notification, "permission", { get: () => window.permission ?? "default" });
Notification.requestPermission = async () => (window.permission = window.answer);"""
RECORD_NOTIFICATIONS = """() => {
    const matchAll = clients.matchAll.bind(clients);
    Object.assign(self, { shown: [], looks: 0, isFocused: true });
    clients.matchAll = async (options) => {
        const focused = self.isFocused;
        self.looks++;
        const stub = (tab) => ({ url: tab.url, focused, focus() {}, postMessage: (data) => tab.postMessage(data) });
        return (await matchAll(options)).map(stub);
    };
    registration.showNotification = (title, options) => shown.push({ title, ...options });
}"""


def test_my_turn_and_an_invitation_reach_me_at_another_table_where_i_see_who_is_away(visit, api, ada, bo, cy):
    here = seated(bo, ada, **dealt(HANDS))
    visitor = visit(ada, presence=True)
    page, banner = visitor.page, visitor.page.locator("#banner")
    page.clock.install()
    online = {"seats": [{"seat": 0, "online": False}, {"seat": 1, "online": True}]}
    page.route(re.compile(r"/presence\?"), lambda route: route.fulfill(json=online))
    visitor.open(here)
    expect(visitor.prompt).to_have_text("Waiting for Bo, who is away…")
    expect(page.locator("[data-absent]")).to_have_text("BBoAway")

    def later(locator, words):
        visitor.until(lambda: page.clock.fast_forward(10_000) or words in locator.text_content())

    page.unroute_all()
    with bo.stream(here):
        later(visitor.prompt, "Bo is thinking…")
    expect(banner).to_be_empty()

    api.sign_up("<u>Di").create(invited=[ada.id])
    later(banner, "Invitationfrom <u>Di")
    there = seated(ada, cy, turn_seconds=3600, **dealt(HANDS))
    later(banner, "Your turnagainst Cy+1")
    expect(banner.get_by_role("timer")).to_have_text(re.compile(r"\d:\d\d"))
    expect(page).to_have_title("Your turn · Go Fish")
    banner.get_by_role("link").click()
    expect(visitor.prompt).to_contain_text("Your turn!")
    assert visitor.game["id"] == there["id"]
    expect(banner).to_contain_text("Invitation")
    visitor.button("Not now").click()
    expect(banner).to_be_empty()


def test_i_am_notified_only_if_i_have_asked_and_am_not_looking(visit, ada, bo, cy):
    visitor = visit(ada)
    page = visitor.page
    page.add_init_script(ALLOW_WHEN_ASKED)
    page.clock.install()
    page.goto("/")
    page.evaluate("window.answer = 'denied'")
    page.get_by_label("Notify me").click()
    expect(visitor.notices).to_contain_text("does not allow notifications")
    expect(page.get_by_label("Notify me")).not_to_be_checked()
    page.evaluate("window.answer = 'granted'")
    with page.context.expect_event("serviceworker") as started:
        page.get_by_label("Notify me").click()
    worker = started.value
    visitor.until(lambda: worker.evaluate("Boolean(self.registration?.active)"))
    worker.evaluate(RECORD_NOTIFICATIONS)

    def later(condition):
        visitor.until(lambda: page.clock.fast_forward(10_000) or worker.evaluate(condition))

    seated(ada, cy, **dealt(HANDS))
    later("looks > 0")
    worker.evaluate("self.isFocused = false")
    visitor.hide()
    game = seated(ada, bo, turn_seconds=3600, **dealt(HANDS))
    later("shown.length > 0")
    cy.create(invited=[ada.id])
    later("shown.length > 1")
    turn, invitation = worker.evaluate("shown")
    assert (turn["title"], invitation["title"], invitation["body"]) == ("Your turn", "Invitation", "from Cy")
    assert re.fullmatch(r"against Bo · Time left: [\d:]+", turn["body"])
    worker.evaluate("bringUp(shown[0].data)")
    assert visitor.game["id"] == game["id"]


def test_after_three_games_i_am_told_once_to_keep_my_link_and_can_challenge_an_opponent(visit, ada, bo, cy):
    for rival in bo, cy, bo:
        play_out(seated(ada, rival, rules={"hand_size": 10, "end": "stock_or_hand"}), ada, rival)
    assert cy.call("DELETE", "/v1/players/me").status == 204
    eventually(lambda: len(ada.call("GET", "/v1/players/me/results").ok["results"]) == 3)
    visitor = visit(ada)
    page = visitor.page
    page.goto("/")
    page.get_by_text("Show my link").click()
    expect(visitor.region("Keep your sign-in link")).to_contain_text(f"#/sign-in?token={ada.token}")

    page.get_by_role("link", name="My page").click()
    expect(visitor.region("Play again").get_by_role("button")).to_have_text(["Challenge Bo"])
    visitor.button("Challenge Bo").click()
    challenge = visitor.game
    expect(page.locator(".waiting")).to_contain_text("Waiting for Bo, who sees your challenge")
    assert [game["id"] for game in bo.games(scope="invited")["games"]] == [challenge["id"]]

    page.get_by_role("link", name="Lobby").click()
    expect(visitor.region("My games").get_by_role("listitem")).to_have_count(4)
    expect(visitor.region("Keep your sign-in link")).to_have_count(0)
