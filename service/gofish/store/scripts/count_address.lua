#!lua flags=allow-oom
-- Count a try, such as a sign-up or a wrong token, against an address.
-- KEYS: the address's counter
-- ARGV: 1 to count a try, or 0 only to read the count
-- Returns {tries in this minute, ms left of it}.
if ARGV[1] == '0' then
  return {tonumber(redis.call('GET', KEYS[1]) or 0), redis.call('PTTL', KEYS[1])}
end
local tries = redis.call('INCR', KEYS[1])
redis.call('PEXPIRE', KEYS[1], 60000, 'NX')
return {tries, redis.call('PTTL', KEYS[1])}
