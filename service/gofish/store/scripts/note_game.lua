#!lua
-- List a game for a player who is about to sit down in it.
-- KEYS: player, games, unfinished, history
-- ARGV: sort key, how many unfinished games are too many (0: never), how many games the player may open in a day
--       (0: this one is not counted), the game's id
-- Returns 'added', 'too_many', 'too_many_today', 'suspended' or 'no_player'.
local player, games, unfinished, history = unpack(KEYS)
local sort_key, max_unfinished, max_opened, game_id = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4]
local expires_at = redis.call('PEXPIRETIME', player)
if expires_at == -2 then
  return 'no_player'
end
if redis.call('HEXISTS', player, 'suspended') == 1 then
  return 'suspended'
end
redis.call('ZCARD', history) -- A script is not rolled back, so a key of the wrong type must fail it before any write.
if redis.call('ZCARD', unfinished) >= max_unfinished and max_unfinished > 0 then
  return 'too_many'
end

local now = tonumber(redis.call('TIME')[1])
local day = redis.call('HMGET', player, 'day_ends', 'opened', 'last_opened')
local day_ends, opened = tonumber(day[1]) or 0, tonumber(day[2]) or 0
if now >= day_ends then
  day_ends, opened = now + 86400, 0
end
-- A repeat comes this far only while the first call's game is not stored, and then it brings the same id.
local is_counted = max_opened > 0 and day[3] ~= game_id
if is_counted and opened >= max_opened then
  return 'too_many_today'
end

redis.call('ZADD', games, 0, sort_key)
redis.call('ZADD', unfinished, now, sort_key)
redis.call('ZADD', history, 0, sort_key)
if is_counted then
  redis.call('HSET', player, 'day_ends', day_ends, 'opened', opened + 1, 'last_opened', game_id)
end
if expires_at > 0 then -- A managed player never expires.
  for _, list in ipairs({games, unfinished, history}) do
    redis.call('PEXPIREAT', list, expires_at)
  end
end
return 'added'
