"""How many replicas are waited for, and which primary is followed. These rules are given the time."""

import pytest

from gofish.store.redis import cluster_views
from gofish.store.redis.replicas import Replicas
from gofish.store.redis.sentinel_views import SentinelViews, View

OLD, NEW = ("10.0.0.1", 6379), ("10.0.0.2", 6379)


def info(offset, *replica_offsets, state="online", lag=0):
    lines = (f"ip=10.0.0.9,port=6379,state={state},offset={each},lag={lag}" for each in replica_offsets)
    return {"master_repl_offset": str(offset), "slave_priority": "100"} | {
        f"slave{n}": each for n, each in enumerate(lines)
    }


def needed_each_second(looks, at_least=0):
    replicas, needed = Replicas(at_least), []
    for second, look in enumerate(looks):
        replicas.observe(look, second)
        needed.append(replicas.needed)
    return needed


def test_a_replica_that_dies_or_falls_behind_is_waited_for_ten_seconds_more():
    assert needed_each_second([info(5, 5), *[info(9)] * 12]) == [1] * 11 + [0] * 2
    assert needed_each_second([info(5, 5), *[info(9 + n, 4) for n in range(12)]]) == [1] * 11 + [0] * 2


def test_each_of_two_replicas_gets_its_own_ten_seconds():
    assert needed_each_second([info(5, 5, 5), *[info(5, 5)] * 8, *[info(5)] * 12]) == [2] * 11 + [1] * 8 + [0] * 2


def test_a_replica_counts_once_it_has_reached_the_offset_of_the_look_before():
    assert needed_each_second([info(50), info(60, 0), info(70, 55), info(80, 70)]) == [0, 0, 0, 1]


@pytest.mark.parametrize("look", [info(5, 0, state="wait_bgsave"), info(5, 3, lag=11)], ids=["copying", "long silent"])
def test_a_new_worker_does_not_wait_for_a_replica_that_is_of_no_use(look):
    assert needed_each_second([look]) == [0]


def test_a_new_primary_behind_the_same_address_may_be_at_a_lower_offset():
    assert needed_each_second([info(900), info(5, 5)]) == [0, 1]


def test_a_replica_that_is_always_too_slow_for_wait_is_given_up_ten_seconds_after_the_first_began():
    replicas, needed = Replicas(0), []
    for second in range(11):
        replicas.observe(info(second, second), second)
        needed.append(replicas.needed)
        replicas.note_failed_wait(0, second)
    assert needed == [1] * 10 + [0]


def test_a_setting_is_never_given_up_and_does_not_lower_the_count():
    assert needed_each_second([info(5, 5, 5), *[info(5)] * 12], at_least=1) == [2] * 11 + [1] * 2


def view(primary, now, epoch=0, silent=0, state_of=None, flags="master"):
    ip, port = state_of or primary
    state = {"ip": ip, "port": str(port), "flags": flags, "config-epoch": str(epoch), "num-slaves": "2"}
    return View.parse(state | {"last-ok-ping-reply": str(silent * 1000)}, primary, now)


def sentinels(*views):
    known = SentinelViews(range(len(views)))
    for sentinel, each in enumerate(views):
        known.note(sentinel, each, 0)
    return known


def test_one_time_out_does_not_lead_back_to_a_stale_primary_even_if_most_sentinels_name_it():
    known = sentinels(view(NEW, 0, epoch=1), view(OLD, 0), view(OLD, 0))
    known.note(0, None, 2.5)
    for stale in (1, 2):
        known.note(stale, view(OLD, 3), 3)
    assert known.followed.primary == NEW


@pytest.mark.parametrize(("replaced", "primary"), [(1, NEW), (2, OLD)])
def test_a_lower_epoch_is_followed_in_the_end_only_if_most_sentinels_give_it(replaced, primary):
    known = sentinels(view(NEW, 0, epoch=7), None, None)
    for sentinel in range(3):
        known.note(sentinel, view(OLD, 60) if sentinel < replaced else None, 60)
    assert known.followed.primary == primary


IN_TOUCH, SILENT = view(OLD, 0), view(OLD, 0, silent=3)


@pytest.mark.parametrize(
    ("views", "replicas"),
    [
        ([IN_TOUCH, IN_TOUCH, SILENT], 0),
        ([IN_TOUCH, IN_TOUCH, SILENT, None], 0),
        ([IN_TOUCH, SILENT, SILENT], 2),
        ([IN_TOUCH, None, None], 2),
        ([IN_TOUCH, view(NEW, 0), view(NEW, 0)], 2),
        ([IN_TOUCH, IN_TOUCH, view(OLD, 0, flags="master,failover_in_progress")], 2),
    ],
    ids=["a few", "exactly half", "most", "unreachable", "naming another", "failing over"],
)
def test_every_known_replica_is_waited_for_while_most_sentinels_are_out_of_touch(views, replicas):
    assert sentinels(*views).replicas_in_doubt(OLD, 0) == replicas


def test_an_old_answer_shows_no_touch():
    assert sentinels(IN_TOUCH).replicas_in_doubt(OLD, 3) == 2


def test_the_silence_of_the_old_primary_is_not_held_against_the_new_one():
    leader = view(NEW, 0, epoch=1, silent=30, state_of=OLD, flags="s_down,master,failover_in_progress")
    assert sentinels(leader).replicas_in_doubt(NEW, 0) == 0


def test_a_service_that_imitates_sentinel_needs_to_give_only_the_address():
    known = sentinels(View.parse({}, OLD, 0))
    assert (known.followed.primary, known.replicas_in_doubt(OLD, 0)) == (OLD, 0)


WELL, PINGED, QUIET, GONE = (
    "0 93000 1 connected",
    "98000 97000 1 connected",
    "0 91000 1 connected",
    "0 99000 1 disconnected",
)


@pytest.mark.parametrize(
    ("others", "unreachable", "replicas"),
    [
        ([WELL, PINGED], (), 0),
        ([GONE], (), 0),
        ([PINGED, QUIET], (), 1),
        ([WELL, GONE], (100,), 1),
    ],
    ids=["a few", "exactly half", "most", "unreachable"],
)
def test_every_known_replica_is_waited_for_while_most_primaries_are_out_of_touch(others, unreachable, replicas):
    lines = [
        "me 10.0.0.1:1@2 myself,master - 0 0 1 connected 0-99 [7->-p1]",
        f"mine 10.0.0.2:1@2 slave,fail me {GONE}",
        f"theirs 10.0.0.3:1@2 slave p1 {GONE}",
        f"deposed 10.0.0.4:1@2 master,fail - {GONE}",
        *(f"p{n} 10.0.1.{n}:1@2 master - {state} {n}00-{n}99" for n, state in enumerate(others, 1)),
    ]
    assert cluster_views.replicas_in_doubt("\n".join(lines), 100_000, lambda slot: slot not in unreachable) == replicas
