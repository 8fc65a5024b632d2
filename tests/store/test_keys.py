from gofish.store import keys
from tests.support.games import play_out, seated

DAY = 86_400_000


def test_every_key_expires_and_a_games_keys_together(ada, bo, store):
    ada.create(visibility="public")
    live, finished = seated(ada, bo, visibility="public"), play_out(seated(ada, bo), ada, bo)
    bo.post(live, "leave", key="k")
    ada.post(finished, "rematch", key="k")

    kinds = {key.rpartition(b":")[2].decode() for key in store.scan_iter()}
    assert kinds >= {"state", "log", "receipts", "deadlines", "open", "live", "player", "games", "unfinished"}
    # A finish must wait for as long as it takes to be recorded.
    assert all(store.pttl(key) > 0 for key in store.scan_iter() if not key.endswith(b":finishes"))
    assert len({store.pexpiretime(key) for key in keys.of_game(live["id"])}) == 1
    assert 29 * DAY < store.pttl(keys.of_game(live["id"])[0]) <= 30 * DAY


def test_a_player_is_kept_for_a_term_after_the_last_use(service, store):
    ada = service(player_ttl_days=2).sign_up()
    ada.create()
    store.zadd(keys.of_player(ada.id)[3], {"a game that she has left": 0})
    for key in keys.of_player(ada.id):
        store.pexpire(key, 60_000)
    ada.games()
    assert all(DAY < store.pttl(key) <= 2 * DAY for key in keys.of_player(ada.id))
