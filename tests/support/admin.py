"""Acting as somebody's backend."""

from dataclasses import replace
from unittest.mock import patch

from gofish.services.players import cleanup
from gofish.store.cleanups import Cleanup
from gofish.store.keys import CLEANUPS
from gofish.store.redis.calls import command

ADMIN_KEY = "an-admin-key-for-tests-0123456789"


def managed(admin, name):
    """A new managed player, with a token."""
    player = admin.call("POST", "/v1/admin/players", {"name": name, "external_id": f"id:{name}"}).ok
    return with_new_token(admin, replace(admin, id=player["id"]))


def with_new_token(admin, player, **options):
    return replace(player, token=admin.call("POST", f"/v1/admin/players/{player.id}/tokens", options).ok["token"])


def acting(admin, player):
    return replace(admin, id=player.id, acting_as=player.id)


def organize(admin, *players, key=None, **options):
    return admin.call("POST", "/v1/admin/games", {"players": [player.id for player in players]} | options, key)


def suspend(admin, player, suspended=True):
    return admin.call("PATCH", f"/v1/admin/players/{player.id}", {"suspended": suspended})


def delete(admin, player):
    return admin.call("DELETE", f"/v1/admin/players/{player.id}")


def finish_cleanups(backend, within=10**13):
    """Do the cleanup job's work in an in-process service, for each task that would come due `within` so many ms."""
    until = backend.store.players.now("0" * 12) + within
    with patch.object(cleanup, "JOIN_MILLIS", 0):
        while tasks := backend.store.redis.one(command("ZRANGE", CLEANUPS, 0, until, "BYSCORE")):
            backend.store.cleanups.reschedule(Cleanup(*tasks[0].decode().split(":")), due_in=0)
            backend.services.cleanups.work_on_next()


def every_value(store):
    """All that Redis holds, names of keys included, as one run of bytes."""
    read = {
        b"string": lambda key: [store.get(key)],
        b"list": lambda key: store.lrange(key, 0, -1),
        b"hash": lambda key: [part for pair in store.hgetall(key).items() for part in pair],
        b"zset": lambda key: store.zrange(key, 0, -1),
        b"stream": lambda key: [part for _, fields in store.xrange(key) for part in fields.values()],
        b"none": lambda key: [],
    }
    return b"\n".join(part for key in store.scan_iter() for part in (key, *read[store.type(key)](key)))
