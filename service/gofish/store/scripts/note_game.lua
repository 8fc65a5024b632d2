#!lua
-- List a game for a player who is about to sit down in it.
-- KEYS: player, games, unfinished, history
-- ARGV: sort key, how many unfinished games are too many (0: never)
-- Returns 'added', 'too_many', 'suspended' or 'no_player'.
local expires_at = redis.call('PEXPIRETIME', KEYS[1])
if expires_at == -2 then
  return 'no_player'
end
if redis.call('HEXISTS', KEYS[1], 'suspended') == 1 then
  return 'suspended'
end
local limit = tonumber(ARGV[2])
if limit > 0 and redis.call('ZCARD', KEYS[3]) >= limit then
  return 'too_many'
end
redis.call('ZADD', KEYS[2], 0, ARGV[1])
redis.call('ZADD', KEYS[3], redis.call('TIME')[1], ARGV[1])
for index = 2, expires_at > 0 and #KEYS or 0 do -- A managed player never expires.
  redis.call('PEXPIREAT', KEYS[index], expires_at)
end
return 'added'
