"""An evening's tournament, from the page alone."""

import csv
import re
from dataclasses import replace

from playwright.sync_api import expect

from tests.browser.layout import CLIPPED_FIELDS, LAYOUT_FAULTS
from tests.support.games import play_out
from tests.support.tournaments import act, game_of, hold, read, started
from tests.support.waiting import eventually

SMALLEST = {"width": 320, "height": 553}
# No clock runs out, and no round starts by itself, however slow the machine.
UNHURRIED = {"turn_seconds": 3600, "pause_seconds": 3600}
SHORT_GAMES = {"rules": {"hand_size": 10, "end": "stock_or_hand"}}
SCROLLS_SIDEWAYS = "document.documentElement.scrollWidth > innerWidth"
SPOILT_NAMES = """[...document.querySelectorAll(".main bdi")].filter((name) => {
  const isBroken = ({ 0: word, index }) => {
    const range = new Range();
    range.setStart(name.firstChild, index);
    range.setEnd(name.firstChild, index + word.length);
    return range.getClientRects().length > 1;
  };
  return name.scrollWidth > name.clientWidth || [...name.textContent.matchAll(/[^ ]+/g)].some(isBroken);
}).map((name) => name.textContent)"""
COUNT_WAKE_LOCKS = """window.wakeLocks = 0;
navigator.wakeLock.request = async () => (wakeLocks++, { release: () => wakeLocks-- });"""


def at(visitor, tournament, view=""):
    visitor.page.goto(f"/#/tournaments/{tournament['id']}{view}")
    return visitor


def status(visitor):
    return visitor.page.locator(".status")


def confirm(visitor, words):
    visitor.button(words).click()
    visitor.page.get_by_role("dialog").get_by_role("button", name=words).click()


def dealt_to(player, tournament):
    return eventually(lambda: game_of(player, tournament))


def has_round_ended_by_leaving(tournament, *players):
    for player in players:
        if game := game_of(player, tournament):
            player.post(game, "leave")
    return read(players[0], tournament)["next_round_at"]


def test_an_organizer_opens_runs_and_ends_one(visit, api, ada, bo):
    visitor = visit(ada, viewport=SMALLEST)
    page, entrants = visitor.page, visitor.page.locator(".entrants")
    codes = visitor.requests(r"qr\.svg")
    page.goto("/")
    page.get_by_role("link", name="Hold a tournament").click()
    expect(page.get_by_label("Name of the tournament")).to_have_value("Ada’s tournament")
    page.get_by_label("Name of the tournament").fill("<b>Club</b>")
    page.get_by_label("Format").select_option("round_robin")
    expect(page.locator("[name=rounds]")).to_be_hidden()
    page.get_by_label("Format").select_option("swiss")
    page.get_by_label("I play too").uncheck()
    page.get_by_text("Clocks and house rules").click()
    assert page.evaluate(CLIPPED_FIELDS) == []
    page.get_by_label("Pause between rounds").select_option(label="Until I start the next")
    page.route(
        re.compile(r"/v1/tournaments\?"),
        lambda route: route.continue_(
            post_data=route.request.post_data_json and route.request.post_data_json | {"turn_seconds": 3600}
        ),
    )
    visitor.button("Open the tournament").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("<b>Club</b>")
    tournament = read(ada, {"id": page.url.rpartition("/")[2]})
    assert [tournament[name] for name in ("format", "rounds", "pause_seconds", "standings")] == ["swiss", 5, 86400, []]
    expect(page.locator(".organizer")).to_contain_text("A round needs two players")
    invitation = visitor.region("Scan to join")
    expect(invitation.locator("#link")).to_have_text(page.url)
    expect(invitation).to_contain_text("with no name asked. Whoever can watch can also join, until entry is closed.")
    visitor.until(lambda: invitation.get_by_role("img").evaluate("(code) => code.naturalWidth"))
    # Behind a proxy, only the referrer tells the server which address to encode.
    assert codes[0].headers["referer"] == page.url.partition("#")[0]

    namesake, pest = api.sign_up("Bo"), api.sign_up("<i>Pest")
    for each in bo, namesake, pest:
        assert act(each, tournament, "join").ok
    expect(entrants.locator(".name")).to_have_text(["Bo", "Bo (2)", "<i>Pest"])
    visitor.button("Close entry").click()
    expect(visitor.region("Scan to follow")).to_contain_text("Entry is closed.")
    assert act(api.sign_up(), tournament, "join").code == "entry_closed"

    visitor.button("Start the tournament").click()
    expect(status(visitor)).to_contain_text("1 table is still playing.")
    visitor.button("Remove somebody").click()
    visitor.button("Remove <i>Pest").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(entrants.locator("tbody th").last).to_have_text("<i>Pest Removed")
    assert not page.evaluate(SCROLLS_SIDEWAYS)
    eventually(lambda: has_round_ended_by_leaving(tournament, bo, namesake))
    expect(status(visitor)).to_contain_text("Waiting for the organizer to start round 2.")
    for each in bo, namesake:
        assert act(each, tournament, "join").ok
    visitor.button("Start round 2 now").click()
    expect(page.locator(".stage")).to_contain_text("Round 2 of 5")

    confirm(visitor, "End the tournament")
    expect(page.locator(".stage")).to_contain_text("Finished")
    with page.expect_download() as download:
        visitor.button("Download the standings (CSV)").click()
    rows = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
    assert [row["name"] for row in rows] == ["Bo", "Bo", "<i>Pest"]


def test_a_newcomer_is_brought_to_each_game_and_back_and_can_return_after_a_forfeit(visit, api, ada, bo):
    tournament = hold(ada, bo, rounds=3, **UNHURRIED, **SHORT_GAMES)
    visitor = at(visit(viewport=SMALLEST), tournament)
    page = visitor.page
    page.clock.install()
    expect(status(visitor)).to_contain_text("Waiting for the organizer to start.")
    expect(page.get_by_label("Your name")).to_have_count(0)
    visitor.button("Join the tournament").click()
    page.get_by_label("Your name").fill("Cy")
    page.keyboard.press("Enter")
    expect(status(visitor)).to_contain_text("You are in!")
    player = page.evaluate("JSON.parse(localStorage['gofish.player'])")
    cy = replace(api, token=player["token"], id=player["id"])

    with page.expect_request(re.compile("until=game")):
        page.evaluate("location.hash = '#/me'")
    assert act(ada, tournament, "start").ok
    game = dealt_to(cy, tournament)
    expect(page.locator(".stock")).to_contain_text("Round 1 Table 1")
    assert visitor.game["id"] == game["id"]
    expect(page.locator(".rules")).to_contain_text("you lose your seat at once if you miss your very first move")

    # Looking at the standings in mid-game does not bounce back.
    page.get_by_role("link", name="Standings: Friday club").click()
    expect(status(visitor)).to_contain_text("You are at table 1, with Bo")
    page.get_by_role("link", name="Go to your game").click()
    visitor.button("Leave the table").click()
    expect(page.get_by_role("dialog")).to_contain_text("are withdrawn until you come back")
    page.get_by_role("dialog").get_by_role("button", name="Leave the table").click()
    expect(visitor.prompt).to_contain_text("A stand-in is playing for you.")
    assert bo.post(game, "claim").ok
    expect(visitor.prompt).to_contain_text("Back to the tournament in a moment")
    expect(visitor.prompt.locator("a, button")).to_have_text(["Standings", "Replay"])
    page.evaluate("scrollTo(0, 0)")
    assert page.evaluate(LAYOUT_FAULTS) == []
    page.clock.fast_forward(6000)

    expect(status(visitor)).to_contain_text("You left your table and forfeited the game")
    visitor.button("Come back").click()
    expect(status(visitor)).to_contain_text("Round 2 starts when this time is up.")
    expect(status(visitor)).to_contain_text("You are number 2 of 2, with 0 points.")
    expect(status(visitor).get_by_role("timer")).to_be_visible()
    confirm(visitor, "Leave the tournament")
    expect(status(visitor)).to_contain_text("You left the tournament, so")
    visitor.button("Come back").click()
    expect(status(visitor)).to_contain_text("Round 2 starts")
    assert act(ada, tournament, "start").ok
    expect(page.locator(".stock")).to_contain_text("Round 2 Table 1")


def test_a_tables_next_game_follows_without_a_press(visit, ada, bo):
    tournament = started(ada, ada, bo, games=2, **UNHURRIED, **SHORT_GAMES)
    first = dealt_to(ada, tournament)
    visitor = visit(ada)
    visitor.page.goto("/")
    expect(visitor.page.locator(".stock")).to_contain_text("Game 1 of 2")
    play_out(first, ada, bo)
    expect(visitor.page.locator(".stock")).to_contain_text("Game 2 of 2")


def test_whoever_is_playing_when_it_is_ended_is_told_that_the_game_does_not_count(visit, ada, bo):
    tournament = started(ada, ada, bo, **UNHURRIED)
    game = dealt_to(bo, tournament)
    visitor = visit(bo, game, viewport=SMALLEST)
    page = visitor.page
    expect(page.locator(".stock")).to_contain_text("Round 1 Table 1")
    # The page's first look at the ended tournament fails, so it has to look again.
    visitor.expect_failed_requests("400")
    page.route(
        re.compile(rf"/v1/tournaments/{tournament['id']}\?lang"), lambda route: route.fulfill(status=400), times=1
    )
    assert act(ada, tournament, "end").ok
    expect(visitor.prompt).to_contain_text("The tournament has ended, so this game does not count")
    visitor.reach(game["version"])
    assert page.evaluate(LAYOUT_FAULTS) == []
    visitor.button("Leave the table").click()
    expect(page.get_by_role("dialog")).to_contain_text("you can take your seat back until the game ends")
    page.keyboard.press("Escape")

    visitor.prompt.get_by_role("link", name="Standings").click()
    expect(visitor.region("Tables of round 1").get_by_role("link")).to_have_text(["Not counted"])


def test_whoever_is_away_at_the_end_is_not_shown_their_stand_ins_moves_first(visit, ada, bo):
    tournament = started(ada, ada, bo, **UNHURRIED, **SHORT_GAMES)
    game = dealt_to(bo, tournament)
    assert bo.post(game, "leave").ok
    visitor = visit(bo, pace="slow").stop_time().open(game)  # No event's time on the table ever ends.
    expect(visitor.prompt).to_contain_text("A stand-in is playing for you.")
    play_out(game, ada)
    expect(visitor.prompt).to_contain_text("Back to the tournament in a moment")
    expect(visitor.button("Take my seat back")).to_have_count(0)


def test_ordinary_names_are_neither_cut_off_nor_broken_on_a_phone_or_a_projector(visit, api, ada):
    names = [
        "Christopher Miller",
        "Christopher Moore",
        "Ayşe Çağlayangil",
        "Jonathan Richardson",
        "Jonathan Richardson",
    ]
    tournament = hold(ada, *map(api.sign_up, names), **UNHURRIED)
    pages = [at(visit(viewport=size), tournament).page for size in (SMALLEST, {"width": 1920, "height": 1080})]
    for page in pages:
        expect(page.locator(".chairs bdi")).to_have_count(5)
        assert page.evaluate(SPOILT_NAMES) == []
    assert act(ada, tournament, "start").ok
    for page in pages:
        expect(page.locator(".pairings bdi")).to_have_count(5)
        assert page.evaluate(SPOILT_NAMES) == []


def test_a_no_show_and_a_latecomer_are_told_where_they_stand(visit, api, ada, bo):
    missed = started(ada, bo, bots=["easy"], turn_seconds=1, pause_seconds=3600)
    running = started(ada, ada, api.sign_up(), **UNHURRIED)
    eventually(lambda: read(bo, missed)["you"]["status"] == "withdrawn")

    visitor = at(visit(bo), missed)
    expect(status(visitor)).to_contain_text("You ran out of time and forfeited a game")
    assert act(ada, missed, "remove", entrant=1).ok
    expect(status(visitor)).to_contain_text("You were removed")
    expect(status(visitor).get_by_role("button")).to_have_count(0)

    expect(status(at(visitor, running))).to_contain_text("You can still join, and play from the next round.")
    visitor.button("Join the tournament").click()
    expect(status(visitor)).to_contain_text("You play from round 2")
    expect(status(visitor)).to_contain_text("1 table is still playing.")


def test_whoever_has_the_bye_is_told_so_and_their_screen_stays_on(visit, ada, bo, cy):
    tournament = started(ada, ada, bo, cy, **UNHURRIED)
    [[entrant]] = [table["entrants"] for table in tournament["tables"] if len(table["entrants"]) == 1]
    visitor = visit([ada, bo, cy][entrant])
    visitor.page.add_init_script(COUNT_WAKE_LOCKS)
    at(visitor, tournament)
    expect(status(visitor)).to_contain_text("You have a bye in round 1")
    expect(status(visitor)).to_contain_text("get 1 point for it. 1 table is still playing.")
    assert visitor.page.evaluate("wakeLocks") == 1
    assert act(ada, tournament, "end").ok
    visitor.until(lambda: visitor.page.evaluate("wakeLocks") == 0)


def test_a_projector_shows_live_standings_that_fit_and_lead_to_each_game(visit, api, ada):
    players = [api.sign_up(f"Player {number}") for number in range(20)]
    tournament = started(ada, *players, **UNHURRIED, **SHORT_GAMES)
    visitor = visit(viewport={"width": 1280, "height": 720})
    page = visitor.page
    page.clock.install()
    at(visitor, tournament)
    expect(status(visitor)).to_contain_text("10 tables are still playing.")
    expect(page.get_by_role("img", name="QR code")).to_be_in_viewport(ratio=1)
    expect(page.locator(".tie-breaks")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    visitor.until(
        lambda: page.clock.fast_forward(8000) or page.locator(".paged").first.evaluate("(it) => it.scrollTop")
    )

    game = dealt_to(players[0], tournament)
    play_out(game, *players)
    expect(status(visitor)).to_contain_text("9 tables are still playing.")
    standings = read(ada, tournament)["standings"]
    expect(page.locator("td.points")).to_have_text([f"{each['points']:g}" for each in standings])
    expect(page.get_by_role("link", name="Watch")).to_have_count(9)
    page.get_by_role("link", name="Replay").click()
    expect(page.locator(".replay")).to_be_visible()
    assert game["id"] in page.url
    page.get_by_role("link", name="Standings").click()
    expect(status(visitor)).to_be_visible()


def test_the_projectors_own_address_stays_on_the_standings_whoever_is_signed_in(visit, ada):
    tournament = started(ada, ada, bots=["easy"], **UNHURRIED, **SHORT_GAMES)
    play_out(first := dealt_to(ada, tournament), ada)
    eventually(lambda: read(ada, tournament)["next_round_at"])
    assert act(ada, tournament, "start").ok
    dealt_to(ada, tournament)
    visitor = at(visit(ada), tournament, "/projector")
    expect(status(visitor)).to_contain_text("1 table is still playing.")
    visitor.button("Round 1").click()
    result = visitor.region("Tables of round 1").get_by_role("link", name="Result")
    expect(result).to_have_attribute("href", f"#/games/{first['id']}")
    expect(visitor.page.locator(".tournament button")).to_have_text(["1", "2"])
