"""Finding the primary through sentinels. test_failover.py has the failovers that nobody planned."""

import signal
import time
from contextlib import closing

import pytest

from gofish.store import health, keys
from gofish.store.redis import sentinel
from gofish.store.redis.address import parse_address
from gofish.store.redis.calls import command
from gofish.store.redis.factory import create_client
from gofish.store.redis.sentinel_views import View
from tests.faults.audit import audited
from tests.faults.crowd import OUTAGE_SECONDS, Crowd
from tests.support.processes import Instance, RedisServer
from tests.support.sentinel import NAME, NEVER, SentinelGroup
from tests.support.waiting import eventually


def client_of(url):
    return closing(create_client(parse_address(url), wait_replicas=0, max_connections=1))


@pytest.mark.release
def test_a_planned_failover_loses_nothing():
    with SentinelGroup(down_after=NEVER) as group, audited(group.url, group.url) as (crowd, _):
        crowd.plays_on()
        group.sentinels[0].say("FAILOVER", NAME)
        eventually(lambda: group.nodes[1].client.pubsub_numsub(keys.DEADLINES_CHANNEL)[0][1] == 2, OUTAGE_SECONDS)


def test_the_newest_answer_is_followed_past_a_frozen_sentinel_and_a_stale_one_and_outlasts_them_all():
    with SentinelGroup(down_after=NEVER) as group, SentinelGroup(down_after=NEVER) as elsewhere:
        # The other group's sentinel never hears of the failover, so it goes on naming another primary, in epoch 0.
        frozen, stale, informed = group.sentinels[0], elsewhere.sentinels[0], group.sentinels[2]
        frozen.process.send_signal(signal.SIGSTOP)
        informed.say("FAILOVER", NAME)
        eventually(lambda: group.primary() is group.nodes[1])
        hosts = ",".join(f"127.0.0.1:{each.port}" for each in (frozen, stale, informed))
        with client_of(f"redis+sentinel://{hosts}/{NAME}") as client:

            def reaches_the_new_primary():
                client.run([command("SET", "written", 1)])
                return group.nodes[1].client.delete("written")

            eventually(lambda: len(client._views._answering) == 2 and reaches_the_new_primary())
            for each, left in ((stale, 1), (informed, 0)):
                each.kill()
                eventually(lambda left=left: len(client._views._answering) == left)
            assert reaches_the_new_primary()


def test_no_error_ends_the_asking(monkeypatch, caplog):
    errors = [ValueError("an answer that makes no sense"), TypeError("no answer at all")]

    def ask(*_):
        if errors:
            raise errors.pop()
        return View.parse({}, ("127.0.0.1", redis.port), time.monotonic())

    monkeypatch.setattr(sentinel, "_ask", ask)
    with RedisServer() as redis, client_of(f"redis+sentinel://127.0.0.1:{redis.port}/{NAME}") as client:
        eventually(lambda: client.run([command("EXISTS", "any")]) == [0])
    assert "makes no sense" in caplog.text


def test_tls_a_database_and_both_passwords_work_and_each_mistake_is_named(certificate, caplog):
    with SentinelGroup("pw", "s+pw", certificate, down_after=NEVER) as group:
        url = f"rediss+sentinel://:pw@{group.hosts}/{NAME}/2?ssl_ca_certs={certificate}&sentinel_password=s+pw"
        with Instance(redis_url=url, rate_limit=0) as instance, Crowd([instance], tables=1) as crowd:
            crowd.plays_on(2)
        assert list(group.primary().client.info("keyspace")) == ["db2"]

        for right, wrong, complaint in (
            ("&sentinel_password=s+pw", "", "see sentinel_password"),
            (NAME, "misspelt", "No such master"),
            (f"ssl_ca_certs={certificate}&", "", "certificate verify failed"),
        ):
            with client_of(url.replace(right, wrong)) as client:
                assert client.run([command("GET", "any")])[0].code == "unavailable"
                eventually(lambda complaint=complaint: complaint in caplog.text)
        assert "s+pw" not in caplog.text

        with client_of(f"rediss://:s+pw@127.0.0.1:{group.sentinels[0].port}?ssl_ca_certs={certificate}") as client:
            assert any("redis+sentinel://" in risk for risk in health.risks(client))
