"""Finding a game: the lobby's lists, invitations and quick match."""

import re

from playwright.sync_api import expect

from tests.support.games import dealt, seated

HANDS = "8C 3C 3D KH / 8D 3H 5S JC"
HELD = re.compile(r"scope=turn.*wait=")


def finished(player, hands):
    """A game against a bot, over at the deal."""
    return player.create(bots=["easy"], **dealt(hands, end="stock_or_hand"))


def in_lobby(visitor):
    visitor.page.goto("/")
    expect(visitor.region("My games").locator("ul, p")).to_be_visible()
    return visitor


def test_what_needs_an_answer_comes_first_and_finished_games_say_who_won_and_when(visit, ada, bo, cy):
    seated(ada, bo, **dealt(HANDS))
    seated(cy, ada, **dealt(HANDS))
    bo.create(invited=[ada.id])
    for _ in range(8):
        finished(ada, "2C 3D 4H 5S / 8C 8D 8H 8S")
    finished(ada, "8C 8D 8H 8S / 2C 3D 4H 5S")
    visitor = in_lobby(visit(ada))

    rows = visitor.page.locator(".pending, [aria-labelledby=list-mine]").locator("li .who")
    ago = "(just now|1 minute ago)"
    going = ["BoYour turn", "BoInvitation · 1 of 2 seats taken", "CyPlaying, 44 cards in the stock"]
    won, lost = re.compile(f"You won · {ago}"), re.compile(f"Marlin won · {ago}")
    expect(rows).to_have_text([*going, won, *[lost] * 7])
    visitor.region("My games").get_by_role("button", name="Show more").click()
    expect(rows).to_have_text([*going, won, *[lost] * 8])


def test_an_older_result_says_how_old_it_is(visit, ada):
    game = finished(ada, "8C 8D 8H 8S / 2C 3D 4H 5S") | {"updated_at": "2020-01-01T00:00:00Z"}
    visitor = visit(ada)
    visitor.page.route(
        re.compile("scope=mine"), lambda route: route.fulfill(json={"games": [game], "next_cursor": None})
    )
    expect(in_lobby(visitor).region("My games")).to_contain_text(re.compile(r"You won · [\d,]+ days ago"))


def test_the_lobby_learns_of_my_turn_without_polling_and_then_does_not_spin(visit, ada, bo):
    game = seated(bo, ada, **dealt(HANDS))
    visitor = visit(ada).stop_time()
    page, asked = visitor.page, visitor.requests("scope=turn")
    in_lobby(visitor)
    with page.expect_request(HELD):
        page.clock.run_for(1000)
    expect(page).to_have_title("Go Fish")
    assert bo.post(game, "ask", rank="K").ok
    expect(page).to_have_title("Your turn · Go Fish")
    expect(visitor.region("Waiting for your move").get_by_role("link")).to_have_count(1)
    expect(visitor.region("My games").get_by_role("link")).to_have_count(0)

    assert ada.post(game, "ask", rank="5").ok
    page.clock.run_for(9000)
    assert len(asked) == 2
    page.clock.run_for(3000)
    expect(page).to_have_title("Go Fish")


def test_of_many_hidden_lobbies_one_holds_a_connection_and_shows_my_turn(visit, ada, bo):
    game = seated(bo, ada, **dealt(HANDS))
    visitor = visit(ada).stop_time()
    context, held = visitor.page.context, visitor.requests(HELD)
    context.add_init_script("window.isHidden = true")
    for _ in range(2):
        in_lobby(visitor)
        visitor.page = context.new_page()
    in_lobby(visitor)
    context.clock.run_for(1000)
    visitor.until(lambda: held)
    assert bo.post(game, "ask", rank="K").ok
    expect(held[0].frame.page).to_have_title("Your turn · Go Fish")
    assert len(held) == 1


def test_invitations_are_accepted_or_declined(visit, ada, bo, cy):
    declined, accepted = (each.create(invited=[ada.id], practice={"seed": "invited"}) for each in (bo, cy))
    visitor = in_lobby(visit(ada))
    rows = visitor.region("Invitations").get_by_role("listitem")
    rows.filter(has_text="Bo").get_by_role("button", name="Decline").click()
    expect(rows).to_have_count(1)
    assert ada.id not in bo.read(declined)["invited"]
    visitor.button("Accept").click()
    expect(visitor.prompt).to_have_text("Cy is thinking…")
    assert visitor.game["id"] == accepted["id"]


def test_play_now_counts_down_to_the_bots_and_meets_the_next_to_press_it(visit, ada, bo):
    first, second = in_lobby(visit(ada)), in_lobby(visit(bo))
    for each in first, second:
        # Long enough that no bot comes first, however slow the machine.
        each.page.route("**/v1/match?*", lambda route: route.continue_(post_data={"bots_after": 600}))
    first.button("Play now").click()
    room = first.page.locator(".waiting")
    expect(room).to_contain_text("bots take the free seats")
    timer = room.get_by_role("timer")
    expect(timer).to_have_text(re.compile(r"^[5-9]:\d\d$"))
    expect(timer).not_to_have_text(timer.text_content())
    expect(room).not_to_contain_text(re.compile("host", re.IGNORECASE))
    expect(room.get_by_role("button")).to_have_text(["Copy link", "Leave the table"])

    second.button("Play now").click()
    for each in first, second:
        expect(each.page.locator(".seat .name")).to_have_count(2)
    assert first.game == second.game


def test_bots_fill_a_quick_match_that_nobody_joins(visit, ada):
    visitor = in_lobby(visit(ada))
    visitor.page.route("**/v1/match?*", lambda route: route.continue_(post_data={"bots_after": 1}))
    visitor.button("Play now").click()
    expect(visitor.seat(1)).to_contain_text("Medium bot")


def test_open_tables_can_be_joined_and_public_games_watched(visit, api, ada):
    api.sign_up("Waiter").create(visibility="public", max_seats=3)
    live = api.sign_up("Star").create(visibility="public", bots=["easy"], turn_seconds=0)
    visitor = in_lobby(visit(ada))
    page = visitor.page
    visitor.region("Games to watch").get_by_role("link", name="Star").click()
    visitor.shows(ada.read(live))
    expect(visitor.prompt).to_contain_text("You are watching.")
    expect(visitor.prompt.get_by_role("button")).to_have_count(0)

    page.go_back()
    visitor.region("Open tables").get_by_role("link", name="Waiter").click()
    visitor.button("Take a seat").click()
    expect(page.locator(".chairs")).to_contain_text("Ada")
    visitor.button("Leave the table").click()
    expect(visitor.button("Play now")).to_be_visible()


def test_somebody_whose_games_all_wait_for_them_is_not_told_that_they_have_none(visit, ada, bo):
    visitor = in_lobby(visit(ada))
    expect(visitor.region("My games")).to_contain_text("You have no recent games.")
    seated(ada, bo, **dealt(HANDS))
    expect(visitor.region("My games")).to_contain_text("You have no other recent games.")


def test_a_rematch_does_not_make_the_old_game_new(visit, ada):
    game = finished(ada, "8C 8D 8H 8S / 2C 3D 4H 5S")
    assert ada.post(game, "rematch").ok
    visitor = visit(ada)

    def finish_long_ago(route):
        shown = route.fetch().json()
        next(event for event in shown["events"] if event["type"] == "finished")["at"] = "2020-01-01T00:00:00Z"
        route.fulfill(json=shown)

    visitor.page.route(re.compile(game["id"]), finish_long_ago)
    row = in_lobby(visitor).page.locator(f'li[data-key="{game["id"]}"]')
    expect(row).to_contain_text(re.compile(r"You won · [\d,]+ days ago"))


def test_going_back_leaves_the_queue_but_a_reload_or_another_language_does_not(visit, ada):
    visitor = in_lobby(visit(ada))
    page = visitor.page
    page.route("**/v1/match?*", lambda route: route.continue_(post_data={"bots_after": 600}))
    visitor.button("Play now").click()
    game = visitor.game
    expect(page.locator(".waiting > .remark")).to_have_text(
        "This game is rated: it counts for the ladder “Quick match”."
    )
    # A reload cannot be told from closing the tab, so it gives the seat up and takes another.
    page.reload()
    expect(page).not_to_have_url(re.compile(game["id"]))
    game = visitor.game
    page.get_by_label("Language").select_option("tr")
    expect(visitor.button("Masadan kalk")).to_be_visible()
    elsewhere = in_lobby(visit(ada))
    expect(elsewhere.region("My games")).to_contain_text("You are waiting for a quick match")

    page.go_back()
    expect(visitor.region("Oyunlarım")).to_contain_text("bir oyun yok")
    assert ada.read(game)["status"] == "cancelled"
