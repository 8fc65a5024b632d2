#!lua
-- List a game for a player who is about to sit down in it.
-- KEYS: player, games, unfinished
-- ARGV: sort_key, how many unfinished games are too many (0: never)
-- Returns 1 if noted, 0 if there are too many, nil if the player is gone.
local expires_at = redis.call('PEXPIRETIME', KEYS[1])
if expires_at < 0 then
  return nil
end
local limit = tonumber(ARGV[2])
if limit > 0 and redis.call('ZCARD', KEYS[3]) >= limit then
  return 0
end
redis.call('ZADD', KEYS[2], 0, ARGV[1])
redis.call('ZADD', KEYS[3], redis.call('TIME')[1], ARGV[1])
redis.call('PEXPIREAT', KEYS[2], expires_at)
redis.call('PEXPIREAT', KEYS[3], expires_at)
return 1
