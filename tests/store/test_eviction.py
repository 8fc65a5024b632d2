"""A Redis that may evict keys gets no changes, since it could forget a receipt and then play a move twice."""

from dataclasses import replace

import pytest

from gofish.errors import ServiceError
from gofish.store import keys
from gofish.store.redis import primary
from tests.support.admin import ADMIN_KEY, managed
from tests.support.clocks import make_overdue
from tests.support.games import dealt, seated
from tests.support.waiting import eventually


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,), rate_limit=50)


@pytest.fixture
def game(ada, bo):
    return seated(ada, bo, turn_seconds=20, **dealt("2C 3C 8C / 2D 8D 8H", giving="all"))


@pytest.fixture
def evict(api, store, monkeypatch):
    monkeypatch.setattr(primary, "SECONDS_BETWEEN_LOOKS", 0)

    def evict():
        store.config_set("maxmemory-policy", "volatile-lru")
        eventually(lambda: api.call("GET", "/readyz").status == 503)

    yield evict
    store.config_set("maxmemory-policy", "noeviction")


def test_changes_are_refused_until_the_policy_is_put_right(api, ada, game, store, evict, caplog):
    admin = replace(api, token=ADMIN_KEY)
    evict()
    before = set(store.keys())
    refused = [
        ada.post(game, "ask", rank="8"),
        ada.call("POST", "/v1/games"),
        ada.call("POST", "/v1/match"),
        ada.call("PATCH", "/v1/players/me", {"name": "Adele"}),
        ada.call("POST", "/v1/players/me/token"),
        api.call("POST", "/v1/players", {"name": "Eve"}),
        admin.call("POST", "/v1/admin/players", {"name": "Di", "external_id": "di"}),
        admin.call("POST", f"/v1/admin/players/{ada.id}/tokens"),
    ]
    assert [reply.code for reply in refused] == ["unavailable"] * len(refused)
    assert (set(store.keys()), ada.read(game)) == (before, game)
    assert "volatile-lru. Set maxmemory-policy to noeviction" in caplog.text
    store.config_set("maxmemory-policy", "noeviction")
    assert (ada.post(game, "ask", rank="8").status, api.call("GET", "/readyz").status) == (200, 200)


def test_reads_deletions_and_rate_counters_go_on(api, ada, bo, game, evict):
    admin = replace(api, token=ADMIN_KEY)
    di = managed(admin, "Di")
    evict()
    assert ada.games()["games"] == [ada.read(game)] == [game]
    assert admin.call("GET", "/v1/admin/players", external_id="id:Di").ok
    assert admin.call("DELETE", f"/v1/admin/players/{di.id}/tokens").status == 204
    assert admin.call("DELETE", f"/v1/admin/players/{di.id}").status == 204
    assert bo.call("DELETE", "/v1/players/me").status == 204
    assert [each.get(game).status for each in (bo, di)] == [401, 401]
    eventually(lambda: ada.get(game).code == "rate_limited")


def test_a_worker_that_has_just_started_makes_no_change_either(service, evict):
    evict()
    assert service(signup_rate_limit=0).call("POST", "/v1/players", {"name": "Eve"}).status == 503


def test_a_setting_takes_the_risk(service, ada, game, evict):
    evict()
    careless = replace(ada, send=service(allow_eviction=True).send)
    assert (careless.post(game, "ask", rank="8").status, careless.call("GET", "/readyz").status) == (200, 200)


def test_the_time_counts_as_an_outage_for_the_clocks(ada, game, backend, store, evict):
    make_overdue(backend, game)
    evict()
    with pytest.raises(ServiceError, match="drop data"):
        backend.clock_job.step()
    assert (store.exists(keys.UPTIME), ada.read(game)["version"]) == (0, game["version"])
