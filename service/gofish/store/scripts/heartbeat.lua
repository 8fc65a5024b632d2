#!lua
-- Record that a worker is serving, and when one will next say so. If none did in time, there was an outage.
-- KEYS: uptime
-- ARGV: the ms within which the next heartbeat is due, '1' if the worker has itself seen an outage since its last
-- Returns {now, when the last outage ended}.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local uptime = redis.call('HMGET', KEYS[1], 'since', 'until')
local has_been_up = ARGV[2] ~= '1' and now <= (tonumber(uptime[2]) or 0)
local since = has_been_up and math.min(tonumber(uptime[1]) or now, now) or now
redis.call('HSET', KEYS[1], 'since', since, 'until', now + ARGV[1])
redis.call('PEXPIRE', KEYS[1], 86400000)
return {now, since}
