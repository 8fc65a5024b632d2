#!lua flags=allow-oom
-- Delete a player, and keep only what erasure needs: the games that may name them, and the time.
-- KEYS: player, games, unfinished, history, deleted
-- Returns the ms since they were first deleted.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
if redis.call('SET', KEYS[5], now, 'NX') then
  -- If one of the two lists is damaged, the other's games must still be erased.
  local sound = {}
  for _, list in ipairs({KEYS[2], KEYS[4]}) do
    if type(redis.pcall('ZCARD', list)) == 'number' then
      table.insert(sound, list)
    end
  end
  if #sound > 0 then
    redis.call('ZUNIONSTORE', KEYS[4], #sound, unpack(sound))
  end
  redis.call('PERSIST', KEYS[3])
  redis.call('UNLINK', KEYS[1], KEYS[2])
end
return now - redis.call('GET', KEYS[5])
