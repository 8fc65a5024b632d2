#!lua flags=allow-oom
-- Count a sign-up or a wrong token against an address.
-- KEYS: the address's counter
-- Returns {tries in this minute, ms left of it}.
local tries = redis.call('INCR', KEYS[1])
redis.call('PEXPIRE', KEYS[1], 60000, 'NX')
return {tries, redis.call('PTTL', KEYS[1])}
