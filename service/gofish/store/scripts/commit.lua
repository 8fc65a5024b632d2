#!lua
-- Store a change to a game, if nobody else has since it was loaded. This is the only writer of games.
-- KEYS: state, log, receipts, deadlines, open, live
-- ARGV: the revision that was loaded ('' for a new game), the state led by its new revision, expiry in ms,
--       sort key, deadline in ms or '', 'open' or 'live' or '', a receipt's name or '', the receipt,
--       the game's channel or '', the hint for it, the hint for the clock jobs, then the new events
-- Returns 1 if it was stored, 0 if the race was lost.
local state, log, receipts = KEYS[1], KEYS[2], KEYS[3]
local revision, expires_at, sort_key, deadline, list = ARGV[1], ARGV[3], ARGV[4], ARGV[5], ARGV[6]

if redis.call('GETRANGE', state, 0, 7) ~= revision then
  return 0
end

local function index(key, wanted, score)
  if not wanted then
    redis.call('ZREM', key, sort_key)
    return
  end
  redis.call('ZADD', key, score, sort_key)
  if redis.call('PEXPIRETIME', key) < tonumber(expires_at) then
    redis.call('PEXPIREAT', key, expires_at)
  end
end

-- A script is not rolled back. The load has shown the game's own keys to be sound, so only the
-- indexes can fail, and they go first: whoever reads one checks it against the game.
index(KEYS[5], list == 'open', 0)
index(KEYS[6], list == 'live', 0)
local earliest = deadline ~= '' and redis.call('ZRANGE', KEYS[4], 0, 0, 'WITHSCORES')[2]
index(KEYS[4], deadline ~= '', deadline)

if revision == '' then
  redis.call('DEL', log, receipts)
end
redis.call('SET', state, ARGV[2], 'PXAT', expires_at)
if ARGV[7] ~= '' then
  redis.call('HSET', receipts, ARGV[7], ARGV[8])
end
if #ARGV > 11 then
  redis.call('RPUSH', log, unpack(ARGV, 12))
end
redis.call('PEXPIREAT', log, expires_at)
redis.call('PEXPIREAT', receipts, expires_at)

-- These are only hints, so an ACL that forbids them must not stop the script.
if ARGV[9] ~= '' then
  redis.pcall('PUBLISH', ARGV[9], ARGV[10])
end
if deadline ~= '' and tonumber(deadline) < (tonumber(earliest) or math.huge) then
  redis.pcall('PUBLISH', 'gofish:deadlines', ARGV[11]) -- Workers sleep until a partition's earliest deadline.
end
return 1
