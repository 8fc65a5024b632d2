-- Store a player who never expires, unless that has been done already.
-- This script has no flags line, so a full Redis refuses only its HSET, and a player who exists can still sign in.
-- KEYS: player, deleted
-- ARGV: profile
-- Returns the profile that is stored, or nil if this id has been deleted meanwhile.
if redis.call('EXISTS', KEYS[2]) == 1 then
  return nil
end
local stored = redis.call('HGET', KEYS[1], 'profile')
if not stored then
  redis.call('HSET', KEYS[1], 'profile', ARGV[1])
  return ARGV[1]
end
return stored
