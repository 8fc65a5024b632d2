#!lua
-- Store the new ratings of one game's players, all in one step, unless that game has been rated already.
-- KEYS: the ladder's ratings, its order, the memo of this game
-- ARGV: the packed changes, for how many ms to keep the memo; then for each player their id, their value as it was
--       loaded ('' for a newcomer), their new sort key and their new packed rating
-- Returns the game's packed changes, or nil if another game has changed one of these ratings since it was loaded.
local ratings, order, memo = unpack(KEYS)
local earlier = redis.call('GET', memo)
if earlier then
  redis.call('PEXPIRE', memo, ARGV[2]) -- A finish that is tried again and again must never outlive its memo.
  return earlier
end
for place = 3, #ARGV, 4 do
  if (redis.call('HGET', ratings, ARGV[place]) or '') ~= ARGV[place + 1] then
    return nil
  end
end

redis.call('ZCARD', order) -- A script is not rolled back, so a key of the wrong type must fail it before any write.
for place = 3, #ARGV, 4 do
  local player_id, loaded, sort_key, rating = unpack(ARGV, place, place + 3)
  redis.call('ZREM', order, string.sub(loaded, 1, #sort_key))
  redis.call('ZADD', order, 0, sort_key) -- The caller hides the player again if they are suspended or deleted.
  redis.call('HSET', ratings, player_id, sort_key .. rating)
end
redis.call('SET', memo, ARGV[1], 'PX', ARGV[2])
return ARGV[1]
