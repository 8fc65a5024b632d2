#!lua flags=allow-oom
-- Check a token, count the request, note that the player is online, and put off their expiry.
-- KEYS: the player, then their other keys that expire with them
-- ARGV: the token's hash ('' for the admin acting as the player), its fields' suffix, the player's life in ms
-- Returns {profile, requests in this minute, ms left of it, the token's expiry or nil, 1 if this ended an old
--          token or nil}, or nil for a wrong token.
local hash, token, next_token = ARGV[1], 'token' .. ARGV[2], 'next_token' .. ARGV[2]
local player = redis.call(
  'HMGET', KEYS[1], 'profile', token, next_token, 'minute_ends', 'requests', 'expires' .. ARGV[2], 'suspended')
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local expires_at, is_suspended = tonumber(player[6]), player[7]
local is_right = hash == '' or hash == player[2] or hash == player[3]
if not player[1] or not is_right or (expires_at and expires_at <= now) then
  return nil
end
-- A suspended player's request will be refused. It counts against their rate limit, and must change nothing else.
local is_renewal = hash == player[3] and not is_suspended
if is_renewal then
  redis.call('HSET', KEYS[1], token, hash) -- The first use of a renewed token ends the old one.
  redis.call('HDEL', KEYS[1], next_token)
end

local minute_ends, requests = tonumber(player[4]) or 0, tonumber(player[5]) or 0
if now >= minute_ends or minute_ends - now > 60000 then
  minute_ends, requests = now + 60000, 0
else
  -- Only the first count of each minute goes to disk and to replicas. Otherwise every read would cost an fsync.
  redis.set_repl(redis.REPL_NONE)
end
redis.call('HSET', KEYS[1], 'minute_ends', minute_ends, 'requests', requests + 1, 'seen', now)
if not is_suspended then
  for _, key in ipairs(KEYS) do
    redis.call('PEXPIRE', key, ARGV[3], 'XX') -- XX leaves a managed player's keys without an expiry.
  end
end
return {player[1], requests + 1, minute_ends - now, expires_at or false, is_renewal}
