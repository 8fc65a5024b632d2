"""If the launcher stopped working, other tests would only become slow, or fail by chance. These would fail."""

import subprocess
import sys

from tests.support.launching import seed_deals
from tests.support.processes import environment


def test_a_series_of_deals_is_the_same_at_any_instance_and_ids_and_tokens_are_not(instances):
    def two_games(instance):
        seed_deals("a series")
        player = instance.api.sign_up()
        return player, player.create(bots=["easy"]), player.create(bots=["easy"])

    (ada, first, second), (bo, first_again, second_again) = map(two_games, instances)
    assert first["commitment"] == first_again["commitment"] != second["commitment"] == second_again["commitment"]
    assert first["id"] != first_again["id"]
    assert ada.token.rpartition("_")[2] != bo.token.rpartition("_")[2]


def lease_with(timers):
    command = [sys.executable, "-c", "from gofish.jobs.webhook import LEASE_MILLIS; print(LEASE_MILLIS)"]
    return subprocess.run(command, env=environment(timers), capture_output=True, text=True)


def test_a_timer_changes_what_is_derived_from_it():
    assert lease_with({"jobs.webhook_client.SECONDS_TO_ANSWER": 1}).stdout == "6000\n"


def test_a_timer_that_its_module_only_imports_is_refused():
    assert "does not itself assign SECONDS_TO_ANSWER" in lease_with({"jobs.webhook.SECONDS_TO_ANSWER": 1}).stderr
