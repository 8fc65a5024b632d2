#!lua
-- Set one field, unless the token has died meanwhile.
-- KEYS: player
-- ARGV: the token's hash, field, value
-- Returns 1 if it was set.
if redis.call('HGET', KEYS[1], 'token') ~= ARGV[1] then
  return 0
end
redis.call('HSET', KEYS[1], ARGV[2], ARGV[3])
return 1
