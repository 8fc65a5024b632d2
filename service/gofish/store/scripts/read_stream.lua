#!lua flags=allow-oom
-- Read an outbox or the feed, so that what is read cannot be undone by a failover afterwards.
-- KEYS: the stream, a hash beside it
-- ARGV: where to start, how many entries at most, '1' if replicas are waited for
-- Returns {the entries, the hash's 'end' or nil}.
local entries = redis.call('XRANGE', KEYS[1], ARGV[1], '+', 'COUNT', ARGV[2]) or {}
if ARGV[3] == '1' then
  -- WAIT vouches only for its own connection's writes, and so for all that came before them.
  redis.call('HINCRBY', KEYS[2], 'reads', 1)
end
return {entries, redis.call('HGET', KEYS[2], 'end')}
