"""What is acknowledged and shown while a real replica is cut off, and what the service does about it."""

from dataclasses import replace

import pytest

from gofish.errors import ServiceError
from gofish.store import keys
from gofish.store.redis import connections, primary, replicas
from gofish.store.redis.address import parse_address
from gofish.store.redis.calls import command
from tests.support.admin import ADMIN_KEY, managed, organize
from tests.support.clocks import make_overdue
from tests.support.feed import read_feed, relay_all
from tests.support.games import dealt, seated, types
from tests.support.processes import RedisServer
from tests.support.relay import Relay
from tests.support.results import record_all
from tests.support.waiting import at_once, eventually

FOR_EVER = 600
PATIENCE_MILLIS = 30_000


class Pair:
    def __init__(self, first, second, link):
        self.primary, self.replica, self._link = first, second, link

    def connect(self):
        self._link.freeze_at(None)
        for pipe in self._link.pipes:
            pipe.cut()
        self.replica.client.replicaof("NO", "ONE")
        self.replica.client.replicaof("127.0.0.1", self._link.url.rpartition(":")[2])
        self.primary.client.set("copied", 1)
        eventually(lambda: self.primary.client.wait(1, 100))

    def cut(self):
        self._link.freeze_at(b"")
        for pipe in self._link.pipes:
            pipe.freeze()


@pytest.fixture(scope="module")
def servers():
    # Each copy is sent at once, and from disk: after a diskless one, changes follow up to a second later.
    config = {"repl_diskless_sync": "no", "hz": 100}
    with RedisServer(**config) as first, RedisServer(**config) as second, Relay(first.port) as link:
        yield Pair(first, second, link)


@pytest.fixture
def pair(servers, monkeypatch):
    monkeypatch.setattr(replicas, "SECONDS_OF_PATIENCE", FOR_EVER)
    monkeypatch.setattr(primary, "SECONDS_UNTIL_UNREADY", FOR_EVER)
    # A replica that has just loaded its copy can take a second to follow the changes, and longer on a busy machine.
    monkeypatch.setattr(primary, "MILLIS_FOR_REPLICAS", PATIENCE_MILLIS)
    monkeypatch.setattr(connections, "SECONDS_TO_REPLY", FOR_EVER)
    servers.primary.client.execute_command("ACL", "SETUSER", "default", "+@all")
    servers.primary.client.flushall()
    servers.connect()
    return servers


@pytest.fixture
def cut(pair, monkeypatch):
    def cut():
        monkeypatch.setattr(primary, "MILLIS_FOR_REPLICAS", 10)  # No reply can come, so none is waited for.
        pair.cut()

    return cut


@pytest.fixture
def worker(service, pair):
    return lambda **changes: service(redis_url=parse_address(pair.primary.url), admin_key=(ADMIN_KEY,), **changes)


@pytest.fixture
def api(worker):
    return worker()


@pytest.fixture
def admin(api):
    return replace(api, token=ADMIN_KEY)


@pytest.fixture
def game(ada, bo):
    return seated(ada, bo, **dealt("2C 3C 8C / 2D 8D 8H", giving="all"))


def readiness(api):
    return api.call("GET", "/readyz").status


def fresh(worker, caller, **changes):
    """The same caller at a worker that has not yet noticed anything."""
    return replace(caller, send=worker(**changes).send)


@pytest.mark.parametrize(("settings", "is_told"), [({}, False), ({"wait_replicas": 0}, True)], ids=["default", "0"])
def test_no_change_is_acknowledged_that_the_replica_lacks(worker, api, admin, ada, bo, game, cut, settings, is_told):
    di, doomed = managed(admin, "Di"), api.sign_up()
    renewed = replace(bo, token=bo.call("POST", "/v1/players/me/token").ok["token"])
    cut()
    changes = [
        (api, "POST", "/v1/players", {"name": "Eve"}),
        (ada, "POST", "/v1/games", {}),
        (ada, "POST", "/v1/match", {}),
        (ada, "POST", f"/v1/games/{game['id']}/ask", {"rank": "8"}),
        (ada, "PATCH", "/v1/players/me", {"name": "Adele"}),
        (ada, "POST", "/v1/players/me/token", None),
        (renewed, "GET", "/v1/players/me", None),  # The first use of a new token ends the old one.
        (doomed, "DELETE", "/v1/players/me", None),
        (admin, "POST", "/v1/admin/players", {"name": "Flo", "external_id": "flo"}),
        (admin, "POST", f"/v1/admin/players/{di.id}/tokens", {}),
        (admin, "DELETE", f"/v1/admin/players/{di.id}/tokens", None),
        (admin, "PATCH", f"/v1/admin/players/{di.id}", {"suspended": True}),
    ]
    for caller, *call in changes:
        status = fresh(worker, caller, **settings).call(*call).status
        assert status < 300 if is_told else status == 503, call


@pytest.mark.parametrize(("settings", "is_told"), [({}, False), ({"wait_replicas": 0}, True)], ids=["default", "0"])
def test_nothing_is_shown_of_a_change_that_the_replica_lacks(worker, admin, ada, bo, game, cut, settings, is_told):
    ended = organize(admin, ada, bo, ladder="club").ok
    cut()
    careless = worker(wait_replicas=0)
    assert replace(ada, send=careless.send).post(game, "ask", key="k", rank="8").ok
    assert replace(admin, send=careless.send).call("POST", f"/v1/admin/games/{ended['id']}/end").ok
    relay_all(careless.send.backend)
    record_all(careless.send.backend)
    ways = {
        "read": lambda there: there.get(game),
        "held read": lambda there: there.get(game, wait=5, after=game["version"]),
        "hint": lambda there: there.get(game, "hint"),
        "list": lambda there: there.call("GET", "/v1/games"),
        "repeat": lambda there: there.post(game, "ask", key="k", rank="8"),
        "refusal": lambda there: there.post(game, "ask", rank="K"),
        "record": lambda there: there.get(ended, "record"),
        "replay": lambda there: there.get(ended, "replay"),
        "results": lambda there: there.call("GET", "/v1/players/me/results"),
        "ladder": lambda there: there.call("GET", "/v1/ladders/club"),
        "feed": lambda there: read_feed(replace(there, token=ADMIN_KEY)),
    }
    statuses = {name: way(fresh(worker, ada, **settings)).status for name, way in ways.items()}
    assert {name for name in ways if statuses[name] != 503} == (set(ways) if is_told else set())
    stream = fresh(worker, ada, **settings).get(ended, "stream", after=0)
    assert ("data:" in stream.text) == is_told


def test_a_change_that_the_replica_lacks_is_neither_relayed_nor_recorded(admin, ada, bo, backend, pair, cut):
    game = organize(admin, ada, bo, ladder="club").ok
    bo.post(game, "leave")
    relay_all(backend)
    notices = pair.primary.client.xlen(keys.FEED)
    cut()
    assert ada.post(game, "claim").code == "unavailable"
    partition = keys.partition_of(game["id"])
    for consumer in (backend.services.relay, backend.services.recorder):
        consumer.consume([partition.number])
    lengths = [pair.primary.client.xlen(key) for key in (partition.outbox, partition.finishes, keys.FEED)]
    assert (lengths, pair.primary.client.keys("*ladder*")) == ([1, 1, notices], [])


def test_an_acknowledged_move_is_on_the_replica_and_a_view_of_it_waits_for_nothing(ada, game, pair):
    version = ada.post(game, "ask", rank="8").ok["version"]
    assert pair.replica.client.llen(keys.of_game(game["id"])[1]) == version
    pair.primary.client.config_resetstat()
    assert ada.read(game)["version"] == version
    assert "cmdstat_wait" not in pair.primary.client.info("commandstats")


def test_confirming_a_read_leaves_its_key_as_it_was(backend, pair):
    store = pair.primary.client
    store.set("lasting", 1)
    store.set("expiring", 1, ex=FOR_EVER)
    names = ("lasting", "expiring", "missing")
    before = [store.pexpiretime(name) for name in names]
    for name in names:
        backend.store.redis.one(command("GET", name))
    assert [[each.client.pexpiretime(name) for name in names] for each in (pair.primary, pair.replica)] == [before] * 2


def test_a_silent_replica_is_given_up_and_is_waited_for_again_once_it_is_back(api, ada, game, pair, cut, monkeypatch):
    cut()
    assert ada.post(game, "ask", key="k", rank="8").code == "unavailable"
    # Now that the worker knows, it stores no further change.
    players = set(pair.primary.client.keys("*:player"))
    assert {reply.status for reply in at_once([lambda: api.call("POST", "/v1/players", b"name=A")] * 8)} == {503}
    assert (set(pair.primary.client.keys("*:player")), readiness(api)) == (players, 200)

    monkeypatch.setattr(replicas, "SECONDS_OF_PATIENCE", 0)
    eventually(lambda: ada.post(game, "ask", key="k", rank="8").status == 200)
    assert types(ada.read(game, after=game["version"])) == "asked received"

    monkeypatch.setattr(replicas, "SECONDS_OF_PATIENCE", FOR_EVER)
    monkeypatch.setattr(primary, "MILLIS_FOR_REPLICAS", PATIENCE_MILLIS)
    pair.connect()
    pair.primary.client.config_resetstat()
    eventually(lambda: ada.games() and "cmdstat_wait" in pair.primary.client.info("commandstats"))


def test_a_number_of_replicas_is_demanded_however_long_that_takes(worker, ada, game, monkeypatch):
    monkeypatch.setattr(replicas, "SECONDS_OF_PATIENCE", 0)
    monkeypatch.setattr(primary, "MILLIS_FOR_REPLICAS", 10)
    demanding = fresh(worker, ada, wait_replicas=2)
    assert (demanding.post(game, "ask", rank="8").status, readiness(demanding)) == (503, 200)
    monkeypatch.setattr(primary, "SECONDS_UNTIL_UNREADY", 0.1)
    eventually(lambda: readiness(demanding) == 503)
    assert demanding.post(game, "ask", rank="8").status == 503


def test_no_heartbeat_is_stored_and_no_clock_fires_while_the_replica_is_waited_for(ada, bo, backend, pair, cut):
    game = seated(ada, bo, turn_seconds=20)
    make_overdue(backend, game)
    pair.primary.client.hset(keys.UPTIME, mapping={"since": 1, "until": 2**50})
    cut()
    with pytest.raises(ServiceError, match="replicas"):
        backend.clock_job.step()
    assert int(pair.primary.client.hget(keys.UPTIME, "until")) == 2**50
    assert pair.primary.client.llen(keys.of_game(game["id"])[1]) == game["version"]


def test_a_refused_wait_is_named_with_the_setting_that_takes_the_risk(worker, ada, game, pair, caplog):
    pair.primary.client.execute_command("ACL", "SETUSER", "default", "-wait")
    for reply in (ada.post(game, "ask", rank="8"), fresh(worker, ada).call("GET", "/readyz")):
        assert (reply.code, "refuses WAIT" in reply.json["detail"]) == ("unavailable", True)
    assert "GOFISH_WAIT_REPLICAS=0 takes the risk" in caplog.text
    careless = fresh(worker, ada, wait_replicas=0)
    assert (careless.post(game, "leave").status, readiness(careless)) == (200, 200)


def test_where_info_is_forbidden_the_service_serves(worker, ada, game, pair, cut):
    pair.primary.client.execute_command("ACL", "SETUSER", "default", "-info")
    cut()
    assert fresh(worker, ada).post(game, "ask", rank="8").status == 200
