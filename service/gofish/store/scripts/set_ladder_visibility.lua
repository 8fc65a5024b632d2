#!lua flags=allow-oom
-- Show some players on a ladder, hide them while keeping their rating, or forget their rating.
-- A full Redis runs it too, so that a player can always be suspended or deleted.
-- KEYS: the ladder's ratings, its order
-- ARGV: pairs of a player's id and 'shown', 'hidden' or 'forgotten'
local ratings, order = unpack(KEYS)
local sort_key_length = 26
for place = 1, #ARGV, 2 do
  local player_id, visibility = ARGV[place], ARGV[place + 1]
  local stored = redis.call('HGET', ratings, player_id)
  if stored and visibility == 'shown' then
    redis.call('ZADD', order, 0, string.sub(stored, 1, sort_key_length))
  elseif stored then
    redis.call('ZREM', order, string.sub(stored, 1, sort_key_length))
    if visibility == 'forgotten' then
      redis.call('HDEL', ratings, player_id)
    end
  end
end
return 1
