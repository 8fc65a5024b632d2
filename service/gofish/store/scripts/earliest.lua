#!lua flags=no-writes
-- Find the next deadline of each partition.
-- KEYS: some partitions' deadlines
-- Returns {its place in KEYS from 0, the ms until then} for each that has one.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local found = {}
for place, key in ipairs(KEYS) do
  local first = redis.call('ZRANGE', key, 0, 0, 'WITHSCORES')[2]
  if first then
    table.insert(found, {place - 1, first - now})
  end
end
return found
