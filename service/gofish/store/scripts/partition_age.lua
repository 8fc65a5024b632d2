#!lua flags=allow-oom
-- Tell for how long a partition is known to have kept its data. If it was emptied, the count starts again now.
-- KEYS: the partition's `since`
-- Returns that time in ms.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('SET', KEYS[1], now, 'NX')
return now - redis.call('GET', KEYS[1])
