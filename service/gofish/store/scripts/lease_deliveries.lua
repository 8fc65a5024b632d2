#!lua flags=allow-oom
-- Record how some of the webhook's deliveries went, and lease the notices that are due. To lease one is to make it due
-- later, so that no other worker takes it unless this one dies.
-- KEYS: the queue, the counts of failures, the feed
-- ARGV: how many to lease at most, the lease in ms, the age in ms at which one is dropped; then for each that has
--       ended its id, its failures so far (0 if it was delivered), and the ms until its next try
-- Returns {{the feed's entry, failures} for each lease, any entry of each that was dropped,
--          the ms until the next is due or nil}.
local queue, failures, feed = KEYS[1], KEYS[2], KEYS[3]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- Counts that are damaged only shorten the next delays, so start them afresh.
if type(redis.pcall('HLEN', failures)) ~= 'number' then
  redis.call('DEL', failures)
end

local function forget(id)
  redis.call('ZREM', queue, id)
  redis.call('HDEL', failures, id)
end

for place = 4, #ARGV, 3 do
  local id, count, delay = unpack(ARGV, place, place + 2)
  if count == '0' then
    forget(id)
  elseif redis.call('ZSCORE', queue, id) then -- If it is not queued, another worker has delivered it meanwhile.
    redis.call('ZADD', queue, now + delay, id)
    redis.call('HSET', failures, id, count)
  end
end

local leased, dropped = {}, {}
local most = tonumber(ARGV[1])
-- Look at more notices than may be leased. After a pause a worker asks for only one, and many expired notices may
-- have to be dropped before a live one is found.
for _, id in ipairs(redis.call('ZRANGE', queue, '-inf', now, 'BYSCORE', 'LIMIT', 0, most > 0 and most + 64 or 0)) do
  if #leased == most then break end
  -- A member that is no id is dropped, and not sent to XRANGE, whose error would stop the whole queue.
  local entry = string.match(id, '^%d+%-%d+$') and #id < 20 and redis.call('XRANGE', feed, id, id)[1]
  if entry and now - string.match(id, '%d+') < tonumber(ARGV[3]) then
    redis.call('ZADD', queue, now + ARGV[2], id)
    table.insert(leased, {entry, math.max(tonumber(redis.call('HGET', failures, id)) or 0, 0)})
  else
    forget(id)
    table.insert(dropped, entry or {})
  end
end
local first = redis.call('ZRANGE', queue, 0, 0, 'WITHSCORES')[2]
return {leased, dropped, first and first - now or false}
