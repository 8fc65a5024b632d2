import re
from dataclasses import replace

import pytest

from gofish.store import keys
from tests.support.games import seated

ME = "/v1/players/me"


def sign_up(api, forwarded_for=None):
    return api.call("POST", "/v1/players", {"name": "A"}, headers={"X-Forwarded-For": forwarded_for or ""})


def test_the_rate_limit_is_per_player_and_shared_by_instances(service, store):
    one, two = service(rate_limit=3), service(rate_limit=3)
    ada, bo = one.sign_up(), one.sign_up()
    replies = [replace(ada, send=instance.send).call("GET", ME) for instance in (one, two, one, two)]
    left = [re.fullmatch(r'"player";r=(\d+);t=\d+', reply.headers["RateLimit"])[1] for reply in replies]
    assert ([reply.status for reply in replies], left) == ([200, 200, 200, 429], ["2", "1", "0", "0"])
    assert replies[3].headers["RateLimit-Policy"] == '"player";q=3;w=60'
    assert 1 <= int(replies[3].headers["Retry-After"]) <= 60
    assert (ada.call("POST", "/v1/games", b"{").code, bo.call("GET", ME).status) == ("rate_limited", 200)

    store.hincrby(keys.of_player(ada.id)[0], "minute_ends", -60_000)
    assert ada.games()["games"] == []


def test_a_limited_stream_says_when_to_come_back(service):
    ada = service(rate_limit=1).sign_up()
    reply = ada.get(ada.create(), "stream")
    assert reply.status == 200
    assert re.fullmatch(r": rate_limited\nretry: \d{4,5}\n", reply.text)


def test_zero_turns_a_limit_off(service):
    api = service(rate_limit=0, signup_rate_limit=0)
    assert {sign_up(api).status for _ in range(125)} == {201}
    assert "RateLimit" not in api.sign_up().call("GET", ME).headers


def test_sign_ups_and_wrong_tokens_share_a_limit_that_never_blocks_a_valid_token(service):
    api = service(signup_rate_limit=3)
    ada = api.sign_up()
    guesses = [replace(api, token=token).call("GET", ME).status for token in ("x", ada.token[:-8] + "0" * 8, "x")]
    assert (guesses, sign_up(api).status, ada.call("GET", ME).status) == ([401, 401, 429], 429, 200)


@pytest.mark.parametrize(
    ("proxies", "first", "second", "status"),
    [
        (0, "192.0.2.1", "192.0.2.2", 429),
        (1, "192.0.2.1", "192.0.2.2", 201),
        (1, "192.0.2.1, 192.0.2.9", "192.0.2.2, 192.0.2.9", 429),
        (2, "192.0.2.1, 192.0.2.9", "192.0.2.2, 192.0.2.9", 201),
        (1, "2001:db8::1", "2001:db8::2", 429),
        (1, "2001:db8::1", "2001:db8:0:1::1", 201),
        (1, "192.0.2.1:5001", "192.0.2.1:5002", 429),
        (1, "192.0.2.1:5001", "192.0.2.2:5001", 201),
        (1, "[2001:db8::1]:5001", "[2001:db8::1]", 429),
        (1, "[2001:db8::1]:5001", "[2001:db8:0:1::1]:5001", 201),
        (1, "nonsense", "other nonsense", 429),
    ],
)
def test_only_trusted_proxies_say_who_is_calling(service, proxies, first, second, status):
    api = service(signup_rate_limit=1, trusted_proxies=proxies)
    assert [sign_up(api, first).status, sign_up(api, second).status] == [201, status]


def test_a_sign_up_key_is_needed_and_neither_its_sign_ups_nor_stale_tokens_use_up_its_limit(service):
    api = service(signup_key="sesame", signup_rate_limit=2)
    assert [sign_up(replace(api, token=token)).status for token in (None, None, None, "é")] == [401] * 4
    assert [replace(api, token=token).call("GET", ME).status for token in ("sesame", "stale", "stale")] == [
        401,
        401,
        429,
    ]
    assert {sign_up(replace(api, token="sesame")).status for _ in range(5)} == {201}


def test_at_the_limit_on_wrong_sign_up_keys_the_right_one_is_refused_alike_until_the_minute_ends(service, store):
    api = service(signup_key="sesame", signup_rate_limit=2, trusted_proxies=1)
    right, wrong = replace(api, token="sesame"), replace(api, token="barley")
    ada = right.sign_up()
    assert [sign_up(caller).status for caller in (wrong, right, wrong)] == [401, 201, 401]
    refusals = [sign_up(caller) for caller in (right, wrong, api)]
    assert {(reply.code, re.sub(r"\d+", "N", reply.json["detail"])) for reply in refusals} == {
        ("rate_limited", "Too many wrong sign-up keys from your address. Try again in N s.")
    }
    assert (sign_up(right, "192.0.2.1").status, ada.call("GET", ME).status) == (201, 200)

    count = keys.of_wrong_sign_up_keys("127.0.0.1")
    assert 0 < store.ttl(count) <= int(refusals[0].headers["Retry-After"]) <= 60
    store.delete(count)
    assert sign_up(right).status == 201


def test_a_player_has_at_most_100_unfinished_games_not_counting_those_left(ada, bo):
    running = seated(bo, ada)
    waiting = [ada.create() for _ in range(99)]
    other = bo.create()
    assert [ada.call("POST", "/v1/games").code, ada.post(other, "join").code] == ["too_many_games"] * 2
    assert len(bo.read(other)["seats"]) == 1
    for game in (running, waiting[0]):
        ada.post(game, "leave")
        assert [ada.call("POST", "/v1/games").status for _ in range(2)] == [201, 409]
    assert ada.post(running, "join").code == "too_many_games"


def test_one_player_makes_at_most_100_changes_and_can_still_leave(ada, bo):
    game = ada.create(max_seats=3)
    bo.post(game, "join")
    assert {bo.set_policy(game, ("one", "all")[number % 2]).status for number in range(99)} == {200}
    assert bo.set_policy(game, "decide").code == "too_many_changes"
    assert (bo.post(game, "leave").code, bo.post(game, "join").code) == (None, "too_many_changes")
    assert ada.set_policy(game, "one").status == 200


def test_a_game_has_at_most_500_joins(ada, bo):
    game = ada.create(max_seats=3)
    for _ in range(499):
        assert ada.post(game, "bots").status == ada.post(game, "remove", target=1).status == 200
    assert [ada.post(game, "bots").code, bo.post(game, "join").code] == ["too_many_changes"] * 2


def test_games_that_were_opened_and_left_do_not_pile_up(ada, store):
    for _ in range(150):
        ada.post(ada.create(), "leave")
    assert store.zcard(keys.of_player(ada.id)[2]) == 50
