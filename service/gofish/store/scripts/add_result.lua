#!lua
-- Store a result and count it, unless the player has it already or no longer exists.
-- KEYS: player, results, totals, trimmed
-- ARGV: the result's sort key, the packed result, its outcome, the totals' field for its ladder or '',
--       how many results to keep, for how many ms to remember those that make way
-- Returns what has become of the player: 'valid', 'suspended' or 'dead'.
local player, results, totals, trimmed = unpack(KEYS)
local sort_key, packed, outcome, ladder_field, most, remember = unpack(ARGV)
local expires_at = redis.call('PEXPIRETIME', player)
if expires_at == -2 then
  return 'dead'
end

-- A script is not rolled back, so a key of the wrong type must fail it here, before the first write.
if not string.match(redis.call('HGET', totals, outcome) or '0', '^%d+$') then
  return redis.error_reply('WRONGTYPE a total is not a number')
end
local kept = redis.call('ZRANGE', results, '[' .. sort_key, '(' .. sort_key .. '\255', 'BYLEX')[1]
local is_trimmed = redis.call('ZSCORE', trimmed, sort_key)
local now = redis.call('TIME')[1] * 1000

if ladder_field ~= '' then
  redis.call('HSET', totals, ladder_field, 1)
end
if is_trimmed then -- A finish that is tried again and again must never outlive this memory of it.
  redis.call('ZADD', trimmed, now, sort_key)
  redis.call('PEXPIRE', trimmed, remember)
elseif not kept then
  redis.call('HINCRBY', totals, outcome, 1)
  redis.call('ZADD', results, 0, sort_key .. packed)
  if redis.call('ZCARD', results) > tonumber(most) then
    redis.call('ZADD', trimmed, now, string.sub(redis.call('ZPOPMIN', results)[1], 1, #sort_key))
    redis.call('ZREMRANGEBYSCORE', trimmed, '-inf', now - remember)
    redis.call('PEXPIRE', trimmed, remember)
  end
elseif ladder_field ~= '' then -- The result may have been stored without its ratings, while the ladder was damaged.
  redis.call('ZREM', results, kept)
  redis.call('ZADD', results, 0, sort_key .. packed)
end
if expires_at > 0 then -- A managed player never expires.
  redis.call('PEXPIREAT', results, expires_at)
  redis.call('PEXPIREAT', totals, expires_at)
end
return redis.call('HEXISTS', player, 'suspended') == 1 and 'suspended' or 'valid'
