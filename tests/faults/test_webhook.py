"""Receivers that misbehave, or are hard to reach."""

import ssl
import sys
import threading
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest

from gofish.domain.presenters.notice import Notice
from gofish.jobs.webhook_client import WebhookClient
from gofish.server.master import GUNICORN_OPTIONS
from gofish.webhook_settings import read_secrets, read_url
from tests.support.admin import ADMIN_KEY
from tests.support.feed import read_feed, whole_feed
from tests.support.games import play_out
from tests.support.http_proxy import HttpProxy
from tests.support.processes import Instance
from tests.support.receiver import SECRET, Receiver
from tests.support.tls import check_strictly, private_authority
from tests.support.waiting import eventually

MISBEHAVIOURS = ("fail", "hang", "drip", "redirect", "echo", "garble_a_header", "accept_and_talk_on")
QUICK_RETRIES = {"jobs.webhook.RETRY_SECONDS": (0.3,)}
IMPATIENT = QUICK_RETRIES | {"jobs.webhook_client.SECONDS_TO_ANSWER": 2}


def notices_so_far(instance):
    admin = replace(instance.api, token=ADMIN_KEY)
    read_feed(admin, cursor="now")
    return whole_feed(admin)


def attempts(instance, outcome):
    return instance.metric(f'gofish_webhook_attempts_total{{outcome="{outcome}"}}')


def presenting(certificate):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    return tls


def test_a_receiver_that_misbehaves_ends_up_with_every_notice_and_no_secret_is_logged(redis):
    def behave(notice, tries):
        return "accept" if tries > 1 else MISBEHAVIOURS[list(receiver.tries).index(notice["id"]) % len(MISBEHAVIOURS)]

    with Receiver(behave) as receiver:
        url = receiver.url.replace("//", "//hush1:hush2@") + "/hush3?key=hush4"
        hook = {"webhook_url": url, "webhook_secret": SECRET}
        with Instance(redis_url=redis.url, admin_key=ADMIN_KEY, timers=IMPATIENT, **hook) as instance:
            ada = instance.api.sign_up()
            assert play_out(ada.create(bots=["easy"], practice={"seed": "hook"}), ada)["status"] == "finished"
            notices = notices_so_far(instance)
            eventually(lambda: receiver.has(notices) and not instance.metric("gofish_webhook_backlog"))
            assert len(notices) > len(MISBEHAVIOURS)
            assert all(attempts(instance, each) >= 2 for each in ("timed_out", "refused", "unreachable"))
            assert attempts(instance, "delivered") == len(notices)
            assert "The webhook at http://127.0.0.1" in instance.log
            assert not [word for word in ("hush", SECRET[6:-1], "Traceback") if word in instance.log]


def test_a_receiver_that_was_away_gets_every_notice_from_another_instance(redis):
    with Receiver() as receiver:
        receiver.stop()
        settings = {"redis_url": redis.url, "admin_key": ADMIN_KEY, **receiver.settings}
        with Instance(**settings, timers=QUICK_RETRIES | {"jobs.webhook.LEASE_MILLIS": 1000}) as first:
            ada = first.api.sign_up()
            ada.post(ada.create(), "leave")
            eventually(lambda: attempts(first, "unreachable") >= 4)
            assert first.metric("gofish_webhook_backlog") == 4
        receiver.start()
        with Instance(**settings) as second:
            eventually(lambda: receiver.has(notices_so_far(second)), 60)
    assert len(receiver.accepted) == 4


def test_a_stop_lets_the_deliveries_in_flight_end_so_that_none_is_sent_twice(redis):
    stopping = threading.Event()
    patient = {
        "jobs.runner._SECONDS_TO_FINISH": 60,
        "jobs.webhook_client.SECONDS_TO_ANSWER": 60,
        "server.master.GUNICORN_OPTIONS": GUNICORN_OPTIONS | {"graceful_timeout": 60},
    }
    with (
        Receiver(lambda *_: stopping.wait() and "accept") as receiver,
        Instance(redis_url=redis.url, timers=patient, **receiver.settings) as instance,
    ):
        ada = instance.api.sign_up()
        with ada.stream(ada.create()) as stream:
            eventually(lambda: len(receiver.tries) == 2)
            instance.process.terminate()
            assert len(list(stream)) == 1  # It ends when the worker begins to stop.
        stopping.set()
        assert instance.process.wait(30) == 0
    assert (len(receiver.accepted), redis.client.keys("*webhook*")) == (2, [])


def test_a_receivers_certificate_is_checked(redis, certificate, monkeypatch):
    with Receiver(tls=presenting(certificate)) as receiver:
        with Instance(redis_url=redis.url, timers=QUICK_RETRIES, **receiver.settings) as doubting:
            doubting.api.sign_up().create()
            eventually(lambda: "certificate verify failed" in doubting.log)
            doubting.stop()
        assert not receiver.requests
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with Instance(redis_url=redis.url, **receiver.settings):
            eventually(lambda: len(receiver.accepted) == 2, 60)


def test_a_private_authority_is_trusted_under_the_strict_checks_of_newer_pythons(redis, tmp_path, monkeypatch):
    with Instance(redis_url=redis.url, admin_key=ADMIN_KEY) as instance:
        instance.api.sign_up().create()
        notice = msgspec.convert(notices_so_far(instance)[0], Notice)
    authority, server = private_authority(tmp_path)
    check_strictly(monkeypatch)
    monkeypatch.setenv("SSL_CERT_FILE", str(authority))
    with Receiver(tls=presenting(server)) as receiver:
        assert WebhookClient(read_url(receiver.url), read_secrets(SECRET), 1).send(notice).outcome == "delivered"


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_proxy_setting_is_used_and_the_environments_is_not(redis, certificate, monkeypatch, scheme):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    receiver = Receiver(tls=presenting(certificate) if scheme == "https" else None)
    with receiver, HttpProxy(receiver.port) as proxy:
        settings = {"redis_url": redis.url, **receiver.settings}
        for name, value in {"http_proxy": proxy.url, "https_proxy": proxy.url, "no_proxy": "", "NO_PROXY": ""}.items():
            monkeypatch.setenv(name, value)
        with Instance(**settings) as direct:
            direct.api.sign_up().create()
            eventually(lambda: len(receiver.accepted) == 2)
            direct.stop()
        assert not proxy.asked

        with Instance(**settings, webhook_proxy=proxy.url) as proxied:
            proxied.api.sign_up().create()
            eventually(lambda: len(receiver.accepted) == 4)
        tunnel = ("CONNECT", f"127.0.0.1:{receiver.port}")
        assert proxy.asked == {tunnel if scheme == "https" else ("POST", receiver.url)}


def test_a_proxy_that_refuses_is_named_and_its_password_is_not(redis):
    receiver = Receiver(tls=True)  # never started
    with HttpProxy(receiver.port) as proxy:
        wrong = proxy.url.replace("hush", "hush-hush")
        with Instance(redis_url=redis.url, webhook_proxy=wrong, **receiver.settings) as instance:
            instance.api.sign_up().create()
            eventually(lambda: "the proxy failed (it answered 407)" in instance.log)
            assert "hush" not in instance.log


def test_a_slow_host_name_takes_one_lookup_and_stalls_no_game(redis):
    program = [sys.executable, Path(__file__).with_name("slow_resolver.py")]
    with Receiver() as receiver:
        hook = receiver.settings | {"webhook_url": receiver.url.replace("127.0.0.1", "slow.test")}
        with Instance(program, redis_url=redis.url, timers=IMPATIENT, **hook) as instance:
            ada = instance.api.sign_up()
            games = [ada.create() for _ in range(10)]
            # By now each of the 20 deliveries has given up on the lookup, and will be tried again.
            eventually(lambda: attempts(instance, "timed_out") >= 20)
            redis.client.client_kill_filter(_type="normal")  # A new connection to Redis needs a lookup too.
            assert ada.get(games[0]).status == 200
            assert (instance.dir / "lookups").read_text() == "."

            (instance.dir / "answer").touch()
            eventually(lambda: attempts(instance, "unreachable"))
            (instance.dir / "answer").write_text("found")
            eventually(lambda: len({notice["id"] for notice in receiver.accepted}) == 20, 60)
            assert "Traceback" not in instance.log
