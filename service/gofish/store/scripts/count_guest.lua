#!lua flags=allow-oom
-- Count a guest's request against their address.
-- KEYS: the address's counter
-- Returns {requests in this minute, ms left of it}.
redis.set_repl(redis.REPL_NONE) -- The count goes neither to disk nor to replicas, or every read would cost an fsync.
local requests = redis.call('INCR', KEYS[1])
redis.call('PEXPIRE', KEYS[1], 60000, 'NX')
return {requests, redis.call('PTTL', KEYS[1])}
