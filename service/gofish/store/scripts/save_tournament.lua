#!lua
-- Store a change to a tournament, or a receipt alone, if nobody has changed the tournament since it was loaded.
-- KEYS: state, receipts, the queue of those that are playing, the organizer's tournaments that are not over, the count
--       of those that they have opened today
-- ARGV: as they are named below
-- Returns 'saved', 'lost' if somebody else wrote first, 'too_many' or 'too_many_today'.
local state, receipts, queue, held, opened = unpack(KEYS)
local revision,  -- the revision that was loaded, or '' for a new tournament
  new_state,     -- the packed tournament, which starts with its new revision; '' to store only the receipt
  id,
  status,
  keep,          -- for how many ms to keep it, unless it is playing
  due_in,        -- if it is playing, the ms within which a worker must look at it
  max_held,      -- how many tournaments that are not over the organizer may have; '' for the admin, who has no limits
  max_a_day,     -- how many they may open in the 24 hours from their first
  receipt_name,  -- or ''
  receipt,
  quota,         -- the field that counts the receipts of this caller
  max_receipts,  -- how many receipts that quota allows; 0 for any number
  channel
  = unpack(ARGV)
if redis.call('GETRANGE', state, 0, 7) ~= revision or redis.call('HEXISTS', receipts, receipt_name) == 1 then
  return 'lost'
end
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- A script that fails is not rolled back, so the keys that other tournaments share go first.
if new_state ~= '' then
  if revision == '' and max_held ~= '' then
    redis.call('ZREMRANGEBYSCORE', held, '-inf', now)
    if redis.call('ZCARD', held) >= tonumber(max_held) then
      return 'too_many'
    end
    if (tonumber(redis.call('GET', opened)) or 0) >= tonumber(max_a_day) then
      return 'too_many_today'
    end
    redis.call('INCR', opened)
    redis.call('PEXPIRE', opened, 86400000, 'NX')
    redis.call('ZADD', held, now + keep, id)
  end
  -- A damaged count must not stop a tournament that exists. XX keeps a deleted organizer's key from coming back.
  if status == 'waiting' or status == 'playing' then
    redis.pcall('ZADD', held, 'XX', now + keep, id)
    redis.call('PEXPIRE', held, keep)
  else
    redis.pcall('ZREM', held, id)
  end
  if status == 'playing' then
    redis.call('ZADD', queue, 'LT', now + due_in, id)
    redis.call('SET', state, new_state)
  else
    redis.call('SET', state, new_state, 'PX', keep)
  end
  if revision == '' then
    redis.call('DEL', receipts)
  end
  redis.pcall('PUBLISH', channel, '') -- This is only a signal, so an ACL that forbids it must not stop the script.
end

if receipt_name ~= '' and (max_receipts == '0' or redis.call('HINCRBY', receipts, quota, 1) <= tonumber(max_receipts)) then
  redis.call('HSET', receipts, receipt_name, receipt)
end
local expires_at = redis.call('PEXPIRETIME', state)
if expires_at > 0 then
  redis.call('PEXPIREAT', receipts, expires_at)
else
  redis.call('PERSIST', receipts)
end
return 'saved'
