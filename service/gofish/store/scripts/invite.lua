#!lua
-- List a game for a player who is about to be invited to it. Nothing is stored under an unknown id.
-- KEYS: player, invitations
-- ARGV: the sort key followed by the inviter's id, for how many ms to keep the list
-- Returns the whole list.
if redis.call('EXISTS', KEYS[1]) == 0 then
  return {}
end
redis.call('ZADD', KEYS[2], 0, ARGV[1])
redis.call('PEXPIRE', KEYS[2], ARGV[2])
return redis.call('ZRANGE', KEYS[2], 0, -1)
