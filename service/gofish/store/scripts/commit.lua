#!lua
-- Store a change to a game, if nobody else has since it was loaded. This is the only writer of games.
-- KEYS: state, log, receipts, deadlines, open, live; then, if they are needed, outbox and finishes; then, if there is
--       an admin, waiting, playing and finished
-- ARGV: as they are named below; then the places and contents of rewritten events; then the new events
-- Returns 1 if it was stored, 0 if the race was lost.
local state, log, receipts, deadlines = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local revision,  -- the revision that was loaded, or '' for a new game
  new_state,     -- the packed table, which starts with its new revision
  expires_at,    -- in ms
  sort_key,
  deadline,      -- in ms, or ''
  lobby,         -- 'open', 'live' or ''
  status,
  receipt_name,  -- or ''
  receipt,
  channels,      -- the channels to send a signal to, with spaces between
  signal,
  deadline_signal,
  notices,       -- the notices' types, with spaces between, or ''
  to_send,       -- those of them that go to the webhook
  summary,       -- the change's summary, for its notices
  finish,        -- the packed finish, from which results are recorded, or ''
  rewrites       -- how many events are rewritten
  = unpack(ARGV, 1, 17)
local first_rewrite = 18
local first_event = first_rewrite + 2 * rewrites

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

-- A script that fails is not rolled back. Loading the game has shown that its own keys have the right types, so only
-- the partition's keys can fail. The indexes go first, since a wrong entry there is harmless: readers check each one.
-- A damaged list is passed over, since it must not stop the partition's games.
pcall(index, KEYS[5], lobby == 'open', 0)
pcall(index, KEYS[6], lobby == 'live', 0)
if KEYS[9] then
  pcall(index, KEYS[9], status == 'waiting', 0)
  pcall(index, KEYS[10], status == 'playing', 0)
  pcall(index, KEYS[11], status == 'finished', 0)
end
local earliest = deadline ~= '' and redis.call('ZRANGE', deadlines, 0, 0, 'WITHSCORES')[2]
index(deadlines, deadline ~= '', deadline)
if finish ~= '' then
  redis.call('XLEN', KEYS[8]) -- If this key is damaged, fail now, before the outbox tells of the change.
end
if notices ~= '' then
  redis.call('XADD', KEYS[7], '*', 'types', notices, 'to_send', to_send, 'summary', summary)
end
if finish ~= '' then
  redis.call('XADD', KEYS[8], '*', 'finish', finish)
end

if revision == '' then
  redis.call('DEL', log, receipts)
end
redis.call('SET', state, new_state, 'PXAT', expires_at)
if receipt_name ~= '' then
  redis.call('HSET', receipts, receipt_name, receipt)
end
for place = first_rewrite, first_event - 1, 2 do
  redis.call('LSET', log, ARGV[place], ARGV[place + 1])
end
if #ARGV >= first_event then
  redis.call('RPUSH', log, unpack(ARGV, first_event))
end
redis.call('PEXPIREAT', log, expires_at)
redis.call('PEXPIREAT', receipts, expires_at)

-- These are only signals, so an ACL that forbids them must not stop the script.
for channel in string.gmatch(channels, '%S+') do
  redis.pcall('PUBLISH', channel, signal)
end
if deadline ~= '' and tonumber(deadline) < (tonumber(earliest) or math.huge) then
  redis.pcall('PUBLISH', 'gofish:deadlines', deadline_signal) -- Workers sleep until a partition's earliest deadline.
end
return 1
