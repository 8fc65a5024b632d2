#!lua
-- Compare and set a keyed quick match's pin, and list it among its player's pins.
-- KEYS: the pin, the player's list of pins
-- ARGV: the game's id that the pin must hold ('' for none), the new one, for how many ms to keep it, how many pins a
--       player keeps
-- Returns {1 if the pin now holds the new id, the keys of the pins that have made way, for the caller to delete}.
local pin, pins = unpack(KEYS)
local expected, game_id, keep, most = unpack(ARGV)
local pinned = redis.call('GET', pin) or ''
if pinned ~= expected and pinned ~= game_id then
  return {0, {}}
end
local time = redis.call('TIME')
redis.call('ZADD', pins, time[1] * 1000000 + time[2], pin)
redis.call('PEXPIRE', pins, keep)
redis.call('SET', pin, game_id, 'PX', keep)
local oldest = redis.call('ZRANGE', pins, 0, -most - 1)
redis.call('ZREMRANGEBYRANK', pins, 0, -most - 1)
return {1, oldest}
