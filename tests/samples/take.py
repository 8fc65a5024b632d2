"""Write a sample of the current stored format: python -m tests.samples.take > tests/samples/format-N.json

A released sample is never written again. It is what that release left in somebody's Redis.
"""

import json
from base64 import b64encode
from dataclasses import replace
from random import Random

from gofish.app import build_app, create_backend
from gofish.settings import Settings
from gofish.store.redis.address import parse_address
from gofish.webhook_settings import read_url
from tests.support.admin import ADMIN_KEY, managed, organize, suspend
from tests.support.client import Api, in_process
from tests.support.clocks import time_out
from tests.support.games import dealt, move_once, play_out, seated
from tests.support.processes import RedisServer
from tests.support.results import rated_win, record_all
from tests.support.tournaments import SHORT, act, play_round, started


def populate(api, backend):
    """Every kind of key, state, event and receipt."""
    ada, bo = api.sign_up("Ada"), api.sign_up("Çağla")
    keyed = []

    def call(player, path, body):
        keyed.append({"token": player.token, "path": path, "body": body, "key": f"key-{len(keyed)}"})
        return player.call("POST", path, body, keyed[-1]["key"]).ok

    def post(player, game, action, **body):
        return call(player, f"/v1/games/{game['id']}/{action}", body)

    rules = {"early_books": True, "steal_on_miss": True, "end": "all_books"}
    finished = call(ada, "/v1/games", {"max_seats": 4, "rules": rules, "visibility": "public"})
    post(bo, finished, "join", give_policy="one")
    post(ada, finished, "bots", level="hard")
    post(ada, finished, "start")
    time_out(backend, finished)
    play_out(finished, ada, bo)
    rematch = post(bo, finished, "rematch")

    awaited = seated(ada, bo, **dealt("2C 2D 8C 9C / 3C 8D 8H KS", early_books=True))
    bo.set_policy(awaited, "decide")
    post(ada, awaited, "lay", rank="2", count=2)
    post(ada, awaited, "ask", rank="8", target=1)
    post(bo, awaited, "give", give="one")
    post(ada, awaited, "ask", rank="8")

    running = seated(ada, bo, bots=["hard"], visibility="public", turn_seconds=0, rules={"lucky_draw": True})
    for _ in range(6):
        move_once(running, [ada, bo], Random(0))
    post(bo, running, "leave")

    waiting = seated(ada, bo, max_seats=3, visibility="public")
    post(ada, waiting, "remove", target=bo.id)
    cancelled = ada.post(ada.create(), "leave").ok

    games = {"finished": finished, "rematch": rematch, "awaited": awaited, "running": running}
    games |= {"waiting": waiting, "cancelled": cancelled}
    return {
        "tokens": {"ada": ada.token, "bo": bo.token},
        "unused_token": bo.call("POST", "/v1/players/me/token").ok["token"],
        "ticket": ada.post(finished, "ticket").ok["ticket"],
        "player": ada.call("GET", "/v1/players/me").ok,
        "games": {name: ada.read(game, after=0) for name, game in games.items()},
        "record": ada.get(finished, "record").ok,
        "keyed_calls": keyed,
    }


def populate_as_admin(api, sample):
    """Every kind of value that format 2 adds."""
    admin, keyed = replace(api, token=ADMIN_KEY), sample["keyed_calls"]

    def call(caller, path, body):
        keyed.append({"token": caller.token, "path": path, "body": body, "key": f"key-{len(keyed)}"})
        return caller.call("POST", path, body, keyed[-1]["key"]).ok

    cy, di, ed = (managed(admin, name) for name in ("Cy", "Di", "Ed"))
    options = {"players": [cy.id, di.id], "invited": [ed.id], "max_seats": 3, "metadata": {"channel": "general"}}
    game = call(admin, "/v1/admin/games", options)
    call(ed, f"/v1/games/{game['id']}/decline", {})
    call(admin, f"/v1/games/{game['id']}/start", {})
    call(admin, f"/v1/games/{game['id']}/remove", {"target": 1})
    call(admin, f"/v1/admin/games/{game['id']}/end", {})
    running = call(admin, "/v1/admin/games", {"players": [cy.id], "bots": ["easy"]})
    call(cy, "/v1/match", {"max_seats": 3, "rules": {"lucky_draw": True}, "bots_after": 600})
    call(admin, "/v1/admin/games", {"players": [di.id], "invited": [cy.id], "max_seats": 3, "bots": ["easy"]})
    inviting = call(api.sign_up("Fay"), "/v1/games", {"invited": [cy.id]})
    cursor = admin.call("GET", "/v1/admin/feed", cursor="now").ok["next_cursor"]
    admin.call("PATCH", f"/v1/admin/players/{di.id}", {"suspended": True})
    admin.call("DELETE", f"/v1/admin/players/{ed.id}")
    paths = [f"/v1/games/{each['id']}?after=0" for each in (game, running)] + [f"/v1/games/{game['id']}/record"]
    paths += [f"/v1/admin/players/{di.id}", f"/v1/admin/players/{cy.id}/tokens", "/v1/admin/players?external_id=id:Cy"]
    paths += [f"/v1/admin/games?player_id={cy.id}"]
    keyed[:] = [each for each in keyed if each["token"] != ed.token]
    answers = {path: admin.call("GET", path).ok for path in [*paths, "/v1/admin/feed?limit=3"]}
    return {"token": cy.token, "answers": answers, "invitation": inviting["id"], "cursor": cursor}


def populate_results(api, backend, sample):
    """Every kind of value that format 3 adds."""
    admin = replace(api, token=ADMIN_KEY)
    gus, hal, ivy = (managed(admin, name) for name in ("Gus", "Hal", "Ivy"))

    def call(caller, path, body):
        keyed = {"token": caller.token, "path": path, "body": body, "key": f"key-{len(sample['keyed_calls'])}"}
        sample["keyed_calls"].append(keyed)
        return caller.call("POST", path, body, keyed["key"]).ok

    claimed = call(admin, "/v1/admin/games", {"players": [gus.id, hal.id, ivy.id], "ladder": "club"})
    for loser in (hal, ivy):
        loser.post(claimed, "leave")
    call(gus, f"/v1/games/{claimed['id']}/claim", {})
    play_out(organize(admin, gus, bots=["hard"], ladder="club").ok, gus)
    record_all(backend)
    suspend(admin, ivy)
    running = organize(admin, gus, hal, ladder="club").ok
    paths = ["/v1/players/me/results", "/v1/players/me/stats", "/v1/ladders/club"]
    paths += [f"/v1/games/{claimed['id']}/record", *(f"/v1/games/{each['id']}?after=0" for each in (claimed, running))]
    queued = rated_win(admin, hal, gus)
    answers = {path: gus.call("GET", path).ok for path in paths}
    return {"token": gus.token, "answers": answers, "queued": queued["id"], "suspended": ivy.id}


def populate_tournaments(api, backend, sample):
    """Every kind of value that format 4 adds: a round robin that is over, and a Swiss in its second round."""
    admin = replace(api, token=ADMIN_KEY)
    jo, kit, lu, max_ = players = [managed(admin, name) for name in ("Jo", "Kit", "Lu", "Max")]

    def call(caller, path, body):
        keyed = {"token": caller.token, "path": path, "body": body, "key": f"key-{len(sample['keyed_calls'])}"}
        sample["keyed_calls"].append(keyed)
        return caller.call("POST", path, body, keyed["key"]).ok

    over = started(admin, jo, format="round_robin", bots=["hard"], rules=SHORT, ladder="cup")
    play_round(backend, over, jo)
    options = {"name": "Şenlik", "rounds": 2, "games": 2, "bots": ["easy"], "rules": SHORT, "turn_seconds": 604_800}
    swiss = call(jo, "/v1/tournaments", options)
    path = f"/v1/tournaments/{swiss['id']}"
    for player in (max_, jo, kit):
        call(player, f"{path}/join", {"give_policy": "one"})
    call(jo, f"{path}/remove", {"entrant": 1})
    call(jo, f"{path}/start", {})
    play_round(backend, swiss, jo, kit)
    call(lu, f"{path}/join", {})
    act(jo, swiss, "start")
    call(kit, f"{path}/leave", {})
    record_all(backend)
    paths = ["/v1/tournaments", path, f"{path}/rounds/1", f"/v1/tournaments/{over['id']}"]
    answers = {each: jo.call("GET", each).ok for each in paths}
    return {
        "players": [{"token": each.token, "id": each.id} for each in players],
        "answers": answers,
        "id": swiss["id"],
    }


def commands_that_restore(store):
    def text(*values):
        return [b64encode(value).decode() for value in values]

    for key in sorted(store.scan_iter()):
        match store.type(key):
            case b"string":
                yield ["SET", key.decode(), *text(store.get(key))]
            case b"list":
                yield ["RPUSH", key.decode(), *text(*store.lrange(key, 0, -1))]
            case b"hash":
                yield ["HSET", key.decode(), *text(*sum(store.hgetall(key).items(), ()))]
            case b"zset":
                pairs = [(b"%d" % score, member) for member, score in store.zrange(key, 0, -1, withscores=True)]
                yield ["ZADD", key.decode(), *text(*sum(pairs, ()))]
            case b"stream":
                for entry_id, fields in store.xrange(key):
                    yield ["XADD", key.decode(), *text(entry_id, *sum(fields.items(), ()))]


if __name__ == "__main__":
    with RedisServer() as redis:
        hook = {"webhook_url": read_url("https://example.com"), "webhook_types": ("game.ended",)}  # No job runs.
        settings = Settings(redis_url=parse_address(redis.url), admin_key=(ADMIN_KEY,), feed_length=20, **hook)
        backend = create_backend(settings)
        api = Api(in_process(build_app(backend)))
        sample = populate(api, backend)
        sample["tournaments"] = populate_tournaments(api, backend, sample)
        sample["results"] = populate_results(api, backend, sample)
        sample["admin"] = populate_as_admin(api, sample)
        sample["redis"] = list(commands_that_restore(redis.client))
        print("{\n" + ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in sample.items()) + "\n}")
