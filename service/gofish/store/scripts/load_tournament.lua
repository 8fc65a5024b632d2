#!lua flags=no-writes
-- Read a tournament at one instant.
-- KEYS: state, receipts
-- ARGV: a receipt's name
-- Returns {the time in microseconds, state or nil, receipt or nil}.
local time = redis.call('TIME')
return {time[1] * 1000000 + time[2], redis.call('GET', KEYS[1]), redis.call('HGET', KEYS[2], ARGV[1])}
