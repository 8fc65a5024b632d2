#!lua flags=no-writes
-- Read part of the feed, and its end, at one instant.
-- KEYS: the feed, its marks
-- ARGV: where to start, how many entries at most
-- Returns {the entries, the last notice's cursor or nil}.
return {redis.call('XRANGE', KEYS[1], ARGV[1], '+', 'COUNT', ARGV[2]) or {}, redis.call('HGET', KEYS[2], 'end')}
