"""Somebody at the web table, in a browser of their own."""

import json
import re
from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.support.waiting import eventually

PATIENCE_MS = 45_000
PHONE = {"width": 360, "height": 740}
_REPORT_VIOLATIONS = "addEventListener('securitypolicyviolation', (e) => console.error('CSP', e.violatedDirective))"
_SETTLE_AT_ONCE = """new MutationObserver((changes) => {
    for (const { target } of changes) target.removeAttribute("data-settling");
}).observe(document, { subtree: true, attributeFilter: ["data-settling"] })"""
_DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
_NOBODY_IS_AWAY = """{
    const ask = fetch;
    window.fetch = async (url, init) => (url.includes("/presence?") ? Response.json({ seats: [] }) : ask(url, init));
}"""
_HIDEABLE = "Object.defineProperty(document, 'hidden', { get: () => window.isHidden ?? false })"


class Visitor:
    """Keyword arguments are those of a Playwright context.

    A guarded control that has just come under the pointer or the focus takes no press for a moment. That guard is
    switched off unless `settling` is set. Nobody is shown as away unless `presence` is set, since a player of the API
    who is silent for 20 s of the real clock would be.
    """

    def __init__(self, browser, url, player=None, pace="instant", settling=False, presence=False, **options):
        remembered = {"pace": pace, "player": player and _profile(player)}
        items = [{"name": f"gofish.{name}", "value": json.dumps(value)} for name, value in remembered.items()]
        storage = {"cookies": [], "origins": [{"origin": url, "localStorage": items}]}
        # Without a GPU, every pixel and every frame of motion costs time.
        defaults = {"locale": "en-GB", "viewport": {"width": 1000, "height": 680}, "reduced_motion": "reduce"}
        context = browser.new_context(base_url=url, storage_state=storage, **defaults | options)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(_REPORT_VIOLATIONS)
        context.add_init_script(_HIDEABLE)
        if not settling:
            context.add_init_script(_SETTLE_AT_ONCE)
        if not presence:
            context.add_init_script(_NOBODY_IS_AWAY)
        self.page = context.new_page()
        self.errors = []
        self._expected_failures = []
        self.page.on("console", self._note)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))

    def _note(self, message):
        if message.type == "error" and not any(re.search(each, message.text) for each in self._expected_failures):
            self.errors.append(f"{message.text} ({message.location['url']})")

    def expect_failed_requests(self, pattern):
        """Chromium logs every failed request as an error, even one that a test brings about."""
        self._expected_failures.append(f"^Failed to load resource.*({pattern})")

    def seed_new_games(self, seed, **options):
        """The page never opens a practice game, so make the ones that it opens repeatable on their way."""

        def add_practice(route):
            if route.request.method != "POST":
                return route.continue_()
            return route.continue_(post_data=route.request.post_data_json | {"practice": {"seed": seed}} | options)

        self.page.route(re.compile(r"/v1/games\?"), add_practice)

    def open(self, game):
        self.page.goto(f"/#/games/{game['id']}")
        return self

    def hide(self, is_hidden=True):
        """A headless browser's tabs are always visible, so this pretends."""
        self.page.evaluate(
            "(value) => { window.isHidden = value; document.dispatchEvent(new Event('visibilitychange')) }", is_hidden
        )

    def stop_time(self):
        """From now on, the page's timers run only when told to. Call it before opening the page."""
        now = datetime.now(UTC)
        self.page.clock.install(time=now.timestamp() - 600)
        self.page.clock.pause_at(now)
        return self

    def requests(self, pattern):
        """A list that gains each request to a matching address."""
        made = []
        self.page.context.on("request", lambda request: re.search(pattern, request.url) and made.append(request))
        return made

    def holding(self, pattern):
        """A list that gains the route of each request to a matching address, which goes no further until released."""
        held = []
        self.page.route(re.compile(pattern), lambda route: held.append(route))
        return held

    def release(self, held):
        """Wait for a request that `holding` has caught, and let it go on."""
        self.until(lambda: held)
        held.pop(0).fallback()

    def drop(self, name, text):
        """Drop a file on the page."""
        self.page.evaluate(_DROP, [name, text])

    def until(self, condition):
        """As `eventually`, while the browser's events go on arriving."""
        return eventually(lambda: self.page.evaluate("0") or condition())

    def region(self, name):
        return self.page.get_by_role("region", name=name)

    @property
    def game(self):
        """The game in the address bar, once there is one."""
        expect(self.page).to_have_url(re.compile("#/games/"))
        return {"id": self.page.url.rpartition("/")[2]}

    @property
    def log(self):
        return self.page.locator(".log li")

    @property
    def prompt(self):
        return self.page.locator(".prompt")

    @property
    def notices(self):
        return self.page.locator("#notices")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def rank(self, rank):
        return self.page.locator(f'.rank[data-rank="{rank}"]')

    def seat(self, number):
        return self.page.locator(f'.seat[data-seat="{number}"]')

    def reach(self, version):
        """Wait until the table rests at this version, ready for a move."""
        self.page.wait_for_selector(f'[data-version="{version}"]:not([aria-busy="true"], :has([aria-busy="true"]))')

    def ask(self, rank, name):
        self.rank(rank).click()
        self.button(f"Ask {name}").click()

    def shows(self, game):
        """Check that the table rests at this Game."""
        self.reach(game["version"])
        assert self.cards_shown() == {
            "hand": game["you"]["hand"] if game["you"] and not game["result"] else [],
            "stock": game["stock_count"],
            "seats": [[seat["card_count"], len(seat["books"])] for seat in game["seats"]],
        }

    def cards_shown(self):
        return self.page.evaluate("""() => {
            const all = (selector, root = document) => [...root.querySelectorAll(selector)];
            const number = (element) => Number(element.textContent.match(/\\d+/));
            const seats = all(".seat").sort((a, b) => a.dataset.seat - b.dataset.seat);
            return {
                hand: all(".hand .card").map((card) => card.dataset.card),
                stock: number(document.querySelector(".stock p")),
                seats: seats.map((seat) => [number(seat.querySelector(".counts span")), all(".book", seat).length]),
            };
        }""")


def _profile(player):
    return player.call("GET", "/v1/players/me").ok | {"token": player.token}


def story(player, game, **query):
    """The sentences that the log should hold."""
    return [event["text"] for event in player.read(game, after=0, **query)["events"]]
