#!lua flags=allow-oom
-- KEYS: player, games, unfinished
-- Returns the sort_keys that were still among the unfinished.
local unfinished = redis.call('ZRANGE', KEYS[3], 0, -1)
redis.call('UNLINK', KEYS[1], KEYS[2], KEYS[3])
return unfinished
