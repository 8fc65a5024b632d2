#!lua
-- Store a player who never expires, unless that has been done already.
-- KEYS: player, deleted
-- ARGV: profile
-- Returns the profile that is stored, or nil if this id has been deleted meanwhile.
if redis.call('EXISTS', KEYS[2]) == 1 then
  return nil
end
redis.call('HSET', KEYS[1], 'profile', redis.call('HGET', KEYS[1], 'profile') or ARGV[1])
return redis.call('HGET', KEYS[1], 'profile')
