"""The audits can fail: with any one safeguard taken out of the service, they do."""

import threading
from contextlib import suppress

import pytest

from tests.faults.audit import feed_audit, results_audit, two_instances
from tests.faults.crowd import Crowd
from tests.faults.safeguards import A_REMOVAL, A_TRIM, lose, take_out
from tests.support.relay import Relay


class RacingRelay(Relay):
    """Holds each commit back until a second one comes, so that both were decided on the same state."""

    def __init__(self, target_port):
        self._both = threading.Barrier(2)
        super().__init__(target_port)

    def dooms(self, request):
        if b"EVAL" in request and b"gofish:changed:" in request:
            with suppress(threading.BrokenBarrierError):
                self._both.wait(timeout=1)
            if self._both.broken:
                self._both.reset()
        return super().dooms(request)


@pytest.mark.parametrize(
    "safeguard",
    ["redis.call('GETRANGE', state, 0, 7) ~= revision", "receipt_name ~= ''"],
    ids=["the compare-and-set", "the receipt"],
)
def test_the_audit_of_moves_fails_without(safeguard, redis, tmp_path, monkeypatch):
    take_out(safeguard, "commit", "false", tmp_path, monkeypatch)
    with (
        RacingRelay(redis.port) as relay,
        pytest.raises(AssertionError, match=r"unreadable|two moves|two games|internal_error|not_your_turn"),
        two_instances(relay.url, relay.url) as pair,
        Crowd(pair, tables=1) as crowd,
    ):
        crowd.plays_on(5)


def test_the_audit_of_the_feed_fails_without_the_guard_against_copying_twice(redis, relay, tmp_path, monkeypatch):
    guard = "is_later(outbox_id, redis.call('HGET', marks, partition))"
    take_out(guard, "append_to_feed", "true", tmp_path, monkeypatch)
    with (
        two_instances(redis.url, relay.url) as pair,
        pytest.raises(AssertionError, match="a notice came twice"),
        feed_audit(pair, games=[]),
        results_audit(pair),
    ):
        lose(A_TRIM, relay)


@pytest.mark.parametrize(
    ("script", "guard", "replacement"),
    [("rate", "if earlier then", "if false then"), ("add_result", "elseif not kept then", "elseif true then")],
)
def test_the_audit_of_results_fails_without_a_guard_against_repeats(
    redis, relay, tmp_path, monkeypatch, script, guard, replacement
):
    take_out(guard, script, replacement, tmp_path, monkeypatch)
    with (
        two_instances(redis.url, relay.url) as pair,
        pytest.raises(AssertionError, match="miscounted"),
        results_audit(pair),
    ):
        lose(A_REMOVAL, relay)
