#!lua
-- Record that a worker is serving, and when one will next say so. If none did in time, there was an outage.
-- A full Redis refuses this as it refuses moves, so that counts as an outage too.
-- KEYS: uptime
-- ARGV: the ms within which the next heartbeat is due
-- Returns {now, when the last outage ended}.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local uptime = redis.call('HMGET', KEYS[1], 'since', 'until')
local since = now <= (tonumber(uptime[2]) or 0) and math.min(tonumber(uptime[1]), now) or now
redis.call('HSET', KEYS[1], 'since', since, 'until', now + ARGV[1])
redis.call('PEXPIRE', KEYS[1], 86400000)
return {now, since}
