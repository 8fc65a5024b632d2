#!lua
-- List a tournament for somebody who is about to open or join it. Nothing is stored for a player who is gone.
-- KEYS: player, their tournaments
-- ARGV: sort key, 1 if the list is the admin's, who has no player's key
local expires_at = redis.call('PEXPIRETIME', KEYS[1])
if expires_at ~= -2 or ARGV[2] == '1' then
  redis.call('ZADD', KEYS[2], 0, ARGV[1])
end
if expires_at > 0 then -- A managed player never expires.
  redis.call('PEXPIREAT', KEYS[2], expires_at)
end
