#!lua flags=allow-oom
-- Check a token, count the request, and keep the player for another term.
-- KEYS: player, games, unfinished
-- ARGV: the token's hash, the term in ms
-- Returns {profile, requests in this minute, ms left of it}, or nil for a wrong token.
local player = redis.call('HMGET', KEYS[1], 'profile', 'token', 'next_token', 'minute_ends', 'requests')
if player[3] == ARGV[1] then
  redis.call('HSET', KEYS[1], 'token', ARGV[1])
  redis.call('HDEL', KEYS[1], 'next_token')
elseif player[2] ~= ARGV[1] then
  return nil
end

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local minute_ends, requests = tonumber(player[4]) or 0, tonumber(player[5]) or 0
if now >= minute_ends or minute_ends - now > 60000 then
  minute_ends, requests = now + 60000, 0
else
  -- Only a minute's first request goes to disk and replicas, so that a read costs no fsync.
  redis.set_repl(redis.REPL_NONE)
end
redis.call('HSET', KEYS[1], 'minute_ends', minute_ends, 'requests', requests + 1)
for _, key in ipairs(KEYS) do
  redis.call('PEXPIRE', key, ARGV[2])
end
return {player[1], requests + 1, minute_ends - now}
