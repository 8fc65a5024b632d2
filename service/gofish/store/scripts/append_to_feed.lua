#!lua flags=allow-oom
-- Copy changes from the outboxes to the feed, one entry for each notice, and trim the feed. A change that the feed
-- already has is skipped. This script runs even when Redis is full, since it only moves notices and frees the oldest.
-- KEYS: the feed, its marks, the webhook's queue
-- ARGV: how many notices to keep, for how many ms; then for each change its partition, its id in that outbox, its
--       notices' types, those of them for the webhook, and its summary
local feed, marks, queue = KEYS[1], KEYS[2], KEYS[3]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function is_later(id, mark)
  local millis, number = string.match(id, '(%d+)-(%d+)')
  local marked_millis, marked_number = string.match(mark or '', '^(%d+)%-(%d+)$')
  if not marked_millis then -- There is no mark yet, or it is damaged.
    return true
  end
  return millis - marked_millis > 0 or (millis == marked_millis and number - marked_number > 0)
end

-- A script is not rolled back, so a key of the wrong type must fail it before the first write.
redis.call('XLEN', feed)
-- A queue of the wrong type holds no delivery that could be saved. It is started afresh, so that the feed goes on.
if type(redis.pcall('ZCARD', queue)) ~= 'number' then
  redis.call('DEL', queue)
end
-- Each notice names the cursor before it, so a reader can tell that none between them was trimmed or undone.
local cursor = redis.call('HGET', marks, 'end') or '0'

for place = 3, #ARGV, 5 do
  local partition, outbox_id, types, to_send, summary = unpack(ARGV, place, place + 4)
  if is_later(outbox_id, redis.call('HGET', marks, partition)) then
    local digest = string.sub(redis.sha1hex(summary), 1, 8)
    for kind in string.gmatch(types, '%S+') do
      local id = redis.call('XADD', feed, '*', 'type', kind, 'summary', summary, 'previous', cursor)
      cursor = id .. '-' .. digest
      if string.find(' ' .. to_send .. ' ', ' ' .. kind .. ' ', 1, true) then
        redis.call('ZADD', queue, now, id)
      end
    end
    redis.call('HSET', marks, partition, outbox_id)
  end
end
if #ARGV > 2 then
  redis.call('HSET', marks, 'end', cursor)
  redis.call('PEXPIRE', feed, ARGV[2])
  redis.pcall('PUBLISH', 'gofish:feed', '') -- Only a signal, so an ACL that forbids it must not stop the script.
end
redis.call('XTRIM', feed, 'MAXLEN', ARGV[1])
redis.call('XTRIM', feed, 'MINID', now - ARGV[2])
return 1
