"""One damaged value in an outbox, the feed or the webhook's queue costs no other notice."""

from dataclasses import replace
from threading import Event

import pytest

from gofish.jobs.webhook import WebhookJob
from gofish.jobs.webhook_client import Attempt
from gofish.store import keys
from gofish.webhook_settings import read_secrets, read_url
from tests.support.admin import ADMIN_KEY
from tests.support.feed import read_feed, relay_all
from tests.support.receiver import SECRET
from tests.support.waiting import eventually

URL = read_url("http://127.0.0.1/never-called")


@pytest.fixture
def api(service):
    return service(
        admin_key=(ADMIN_KEY,), webhook_url=URL, webhook_secret=read_secrets(SECRET), webhook_types=("game.created",)
    )


def in_every_outbox(fields):
    return lambda store: [store.xadd(each.outbox, fields) for each in keys.PARTITIONS]


def in_the_feed(fields):
    return lambda store: store.zadd(keys.WEBHOOK_QUEUE, {store.xadd(keys.FEED, fields): 0})


def replaced(key):
    return lambda store: store.set(key, "damaged")


CREATED = {"types": "game.created", "to_send": "game.created"}
DAMAGE = {
    "an outbox entry's fields": in_every_outbox({"a": "b"}),
    "an outbox entry's summary": in_every_outbox(CREATED | {"summary": b"\x04\xc1"}),
    "a notice's fields": in_the_feed({"a": "b"}),
    "a notice's bytes": in_the_feed({"type": b"\xff", "summary": b"\xff", "previous": b"\xff"}),
    "the outboxes' marks": lambda store: store.hset(keys.FEED_MARKS, mapping=dict.fromkeys(range(64), "x")),
    "the feed's end": lambda store: store.hset(keys.FEED_MARKS, "end", b"\xff"),
    "a member of the queue": lambda store: store.zadd(keys.WEBHOOK_QUEUE, {"x": 0, "9" * 30 + "-0": 0}),
    "the counts of failures": replaced(keys.WEBHOOK_FAILURES),
    "the queue": replaced(keys.WEBHOOK_QUEUE),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=list(DAMAGE))
def test_the_notices_before_and_after_are_read_and_delivered(api, ada, backend, store, damage):
    admin, sent = replace(api, token=ADMIN_KEY), []
    job = WebhookJob(
        backend.store.deliveries, lambda notice: sent.append(notice) or Attempt("delivered", ""), URL, Event()
    )

    def open_and_deliver():
        game_id = ada.create()["id"]
        relay_all(backend)
        eventually(lambda: job.step() is not None and game_id in [notice.data.game_id for notice in sent])
        return game_id

    def created_since(cursor, limit):
        """Read to the end in pages this small, so that a cursor comes to rest on each notice."""
        page = read_feed(admin, cursor=cursor, limit=limit).ok
        later = created_since(page["next_cursor"], limit) if page["next_cursor"] != cursor else []
        return [each["data"]["game_id"] for each in page["notices"] if each["type"] == "game.created"] + later

    before = open_and_deliver()
    damage(store)
    now = read_feed(admin, cursor="now").ok["next_cursor"]
    after = open_and_deliver()
    assert created_since("0", 1) == created_since("0", 1000) == [before, after]
    assert created_since(now, 1000) == [after]
