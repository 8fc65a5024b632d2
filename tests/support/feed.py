"""Reading the feed, and checking it against the games."""

from collections import defaultdict


def relay_all(backend):
    """Do the relay job's work in an in-process service."""
    while waiting := list(backend.store.outboxes.ages()):
        backend.services.relay.consume(waiting)


def read_feed(admin, **query):
    return admin.call("GET", "/v1/admin/feed", **query)


def whole_feed(admin):
    page = read_feed(admin, limit=1000).ok
    notices = page["notices"]
    while (page := read_feed(admin, limit=1000, cursor=page["next_cursor"]).ok)["notices"]:
        notices += page["notices"]
    return notices


def versions_told(notices):
    """How far each game's notices reach, having checked that they tell each change once, and in order."""
    assert len({notice["id"] for notice in notices}) == len(notices), "a notice came twice"
    versions, kinds = defaultdict(int), defaultdict(list)
    for notice in notices:
        game_id = notice["data"]["game_id"]
        assert notice["data"]["after"] == versions[game_id], "a change is missing, or out of order"
        kinds[game_id].append(notice["type"])
        if notice["type"] == "game.changed":
            versions[game_id] = notice["data"]["version"]
    assert all(each[0] == "game.created" and each.count("game.ended") <= 1 for each in kinds.values())
    return dict(versions)
