"""`gofish play --tournament`, on a server of its own, since that is restarted."""

from tests.support.processes import Instance
from tests.support.tournaments import act, audit, game_of, get, hold, read
from tests.support.waiting import eventually
from tests.tools.terminal.players import Home


def test_a_bot_and_a_person_play_a_tournament_through_a_restart(tmp_path):
    with Instance() as instance, Home(tmp_path, instance.url) as home:
        teacher = instance.api.sign_up("Teacher")
        options = {"format": "round_robin", "games": 2, "pause_seconds": 1, "turn_seconds": 600}
        tournament = hold(teacher, bots=["medium"], **options)
        link = f"{instance.url}/#/tournaments/{tournament['id']}"
        bot = home.start("--tournament", link, "--bot", "easy", "--name", "Bo", is_terminal=False)
        person = home.start("--tournament", tournament["id"], "--name", "Ada")
        for each in (bot, person):
            each.expect("Waiting for the organizer to start")
        person.type("8")
        person.expect("No game of yours is running")
        instance.stop()
        instance.start()
        assert act(teacher, tournament, "start").ok

        # Ada leaves her first game, with a line that the wait before it must not swallow, and so is withdrawn.
        person.expect("Your hand")
        person.type("leave")
        assert person.exit_code() in (0, 1)
        person.expect(f"Come back with: gofish play --tournament {tournament['id']} --url {instance.url} --name Ada")

        assert bot.exit_code() == 0
        bot.expect(r"The tournament has finished\.\n Rank +Entrant +Points")
        bot.expect(r"3 +Ada \(withdrawn\) +0 ")
        assert "Bo (you)" in bot.text
        assert len(audit(teacher, tournament)) == 3
        assert len(get(teacher, tournament, "standings.csv").text.splitlines()) == 4


def test_a_person_claims_without_being_asked_and_is_told_of_removal_or_withdrawal(home, instance):
    bo, cy = instance.api.sign_up("Bo"), instance.api.sign_up("Cy")
    removing, withdrawing = hold(bo, bo, turn_seconds=600), hold(cy)
    removed = home.start("--tournament", removing["id"])
    removed.expect("Your name")
    removed.type("ada")
    removed.expect("Waiting for the organizer")
    act(bo, removing, "start")
    bo.post(game_of(bo, removing), "leave")
    removed.expect("Waiting for your next game")
    eventually(lambda: read(bo, removing)["standings"][0]["points"] == 1)
    act(bo, removing, "remove", entrant=1)
    assert removed.exit_code() == 1
    assert removed.text.endswith("The organizer has removed you from this tournament.\n")

    withdrawn = home.start("--tournament", withdrawing["id"], is_terminal=False)
    withdrawn.expect("Waiting for the organizer")
    act(home.player(instance), withdrawing, "leave")
    assert withdrawn.exit_code() == 1
    assert "You have been withdrawn" in withdrawn.text
