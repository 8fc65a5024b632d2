"""Holds the service to a cluster's rule while it runs on a single Redis."""

from redis.crc import key_slot

from gofish.store.redis.client import RedisClient


def watch_slots(monkeypatch):
    """A list that gains the keys of each call that a cluster would refuse, because they lie in different slots."""
    spanning, surveys = [], set()
    run, one, survey = RedisClient.run, RedisClient.one, RedisClient.survey

    def watched(call):
        keys = _keys_of(call.command)
        if call.source not in surveys and len(set(map(_slot_of, keys))) > 1:
            spanning.append(keys)
        return call

    def excused_survey(client, script, *arguments, **options):
        """A survey's script may span slots, since on a cluster it is called for each key alone."""
        surveys.add(script(("any",)).source)
        return survey(client, script, *arguments, **options)

    monkeypatch.setattr(RedisClient, "run", lambda client, calls: run(client, [watched(call) for call in calls]))
    monkeypatch.setattr(RedisClient, "one", lambda client, call: one(client, watched(call)))
    monkeypatch.setattr(RedisClient, "survey", excused_survey)
    return spanning


def _keys_of(words):
    match words:
        case ("EVALSHA", _, count, *rest):
            return rest[:count]
        case ("DEL" | "EXISTS" | "MGET" | "UNLINK", *keys):
            return keys
    return []


def _slot_of(key):
    return key_slot(key if isinstance(key, bytes) else key.encode())
