"""The clock job, a step at a time."""

import time

from gofish.store import keys


def test_an_idle_spell_is_no_outage_since_a_heartbeat_vouches_for_all_of_the_sleep_that_follows(backend, store, ada):
    before = backend.store.players.now(ada.id)
    seconds_of_sleep = backend.clock_job.step() - time.monotonic()
    assert int(store.hget(keys.UPTIME, "until")) > before + seconds_of_sleep * 1000
