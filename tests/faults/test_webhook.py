"""Receivers that misbehave."""

import ssl
import threading
from dataclasses import replace

from tests.support.admin import ADMIN_KEY
from tests.support.feed import read_feed, whole_feed
from tests.support.games import play_out
from tests.support.processes import Instance
from tests.support.receiver import SECRET, Receiver
from tests.support.waiting import eventually

MISBEHAVIOURS = ("fail", "hang", "drip", "redirect", "echo", "garble_a_header", "accept_and_talk_on")


def notices_so_far(instance):
    admin = replace(instance.api, token=ADMIN_KEY)
    read_feed(admin, cursor="now")
    return whole_feed(admin)


def attempts(instance, outcome):
    return instance.metric(f'gofish_webhook_attempts_total{{outcome="{outcome}"}}')


def test_a_receiver_that_misbehaves_ends_up_with_every_notice_and_no_secret_is_logged(redis):
    def behave(notice, tries):
        return "accept" if tries > 1 else MISBEHAVIOURS[list(receiver.tries).index(notice["id"]) % len(MISBEHAVIOURS)]

    with Receiver(behave) as receiver:
        url = receiver.url.replace("//", "//hush1:hush2@") + "/hush3?key=hush4"
        with Instance(redis_url=redis.url, admin_key=ADMIN_KEY, webhook_url=url, webhook_secret=SECRET) as instance:
            ada = instance.api.sign_up()
            assert play_out(ada.create(bots=["easy"], practice={"seed": "hook"}), ada)["status"] == "finished"
            notices = notices_so_far(instance)
            eventually(lambda: receiver.has(notices) and not instance.metric("gofish_webhook_backlog"))
            assert len(notices) > len(MISBEHAVIOURS) and max(receiver.tries.values()) == 2
            assert all(attempts(instance, each) >= 2 for each in ("timed_out", "refused", "unreachable"))
            assert attempts(instance, "delivered") == len(notices)
            assert "The webhook at http://127.0.0.1" in instance.log
            assert not [word for word in ("hush", SECRET[6:-1], "Traceback") if word in instance.log]


def test_a_receiver_that_was_away_gets_every_notice_from_another_instance(redis):
    with Receiver() as receiver:
        receiver.stop()
        settings = {"redis_url": redis.url, "admin_key": ADMIN_KEY, **receiver.settings}
        with Instance(**settings) as first:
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
    with (
        Receiver(lambda *_: stopping.wait() and "accept") as receiver,
        Instance(redis_url=redis.url, **receiver.settings) as instance,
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
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    with Receiver(tls=tls) as receiver:
        with Instance(redis_url=redis.url, **receiver.settings) as doubting:
            doubting.api.sign_up().create()
            eventually(lambda: "certificate verify failed" in doubting.log)
            doubting.stop()
        assert not receiver.requests
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with Instance(redis_url=redis.url, **receiver.settings):
            eventually(lambda: len(receiver.accepted) == 2, 60)
