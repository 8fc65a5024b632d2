#!lua
-- Store a token that replaces another when it is first used, unless that one has died meanwhile.
-- KEYS: player
-- ARGV: the old token's hash, its fields' suffix, the new token's hash
-- Returns 1 if it was stored.
if redis.call('HGET', KEYS[1], 'token' .. ARGV[2]) ~= ARGV[1] then
  return 0
end
redis.call('HSET', KEYS[1], 'next_token' .. ARGV[2], ARGV[3])
return 1
