import pytest

from gofish.store import keys
from tests.support.games import seated


def ids(games):
    return [game["id"] for game in games]


def pages(player, between_pages=lambda: None, **query):
    page = player.games(**query)
    yield page["games"]
    while page["next_cursor"]:
        between_pages()
        page = player.games(cursor=page["next_cursor"], **query)
        yield page["games"]


def test_each_scope_lists_its_own_games_newest_first(ada, bo, cy):
    private, waiting = ada.create(), ada.create(visibility="public")
    live, left = seated(bo, ada, visibility="public"), seated(bo, ada, max_seats=3, visibility="unlisted")
    ada.post(left, "leave")
    ended = ada.post(ada.create(visibility="public", bots=["easy"]), "leave").ok

    assert ids(ada.games()["games"]) == ids([ended, live, waiting, private])
    assert ids(cy.games(scope="open")["games"]) == ids([waiting])
    assert cy.games(scope="LIVE") == {"games": [cy.read(live)], "next_cursor": None}
    assert cy.games() == {"games": [], "next_cursor": None}


@pytest.mark.parametrize("scope", ["mine", "open"])
def test_paging_is_stable_while_games_come_and_go(ada, scope):
    games = [ada.create(visibility="public") for _ in range(30)][::-1]
    already_listed = iter(games)

    def churn():
        ada.create(visibility="public")
        ada.post(next(already_listed), "leave")

    found = list(pages(ada, churn, scope=scope, limit=10))
    assert [ids(page) for page in found] == [ids(games[:10]), ids(games[10:20]), ids(games[20:])]


def test_a_lobby_is_merged_rightly_when_one_partition_holds_it_all(ada, monkeypatch):
    monkeypatch.setattr(keys, "partition_of", lambda _: keys.PARTITIONS[7])
    games = [ada.create(visibility="public") for _ in range(25)][::-1]
    assert [game for page in pages(ada, scope="open", limit=20) for game in ids(page)] == ids(games)


def test_expired_games_drop_out_of_a_lobby(ada, store):
    kept, *expired = (ada.create(visibility="public") for _ in range(30))
    store.delete(*(key for game in expired for key in keys.of_game(game["id"])))
    assert ids(ada.games(scope="open", limit=2)["games"]) == ids([kept])
    assert sum(store.zcard(key) for key in store.keys("*:open")) == 1


def test_listing_never_walks_the_keyspace(ada, store):
    ada.create(visibility="public")
    store.config_resetstat()
    for scope in ("mine", "open", "live"):
        ada.games(scope=scope)
    commands = store.info("commandstats")
    assert "cmdstat_zrange" in commands
    assert not {"cmdstat_keys", "cmdstat_scan"} & commands.keys()


@pytest.mark.parametrize("query", [{"limit": 0}, {"limit": 101}, {"scope": "all"}, {"cursor": "x"}, {"after": 1}])
def test_a_bad_query_is_refused(ada, query):
    assert ada.call("GET", "/v1/games", **query).code == "invalid_request"
