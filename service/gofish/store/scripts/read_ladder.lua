#!lua flags=no-writes
-- Read part of a ladder, and one player's rating on it, at one instant.
-- KEYS: the ladder's ratings, its order
-- ARGV: that player's id, where in the order to start, how many players at most
-- Returns {the ladder's size, that player's value or nil, 1 if they are in the order, the sort keys read, their values}.
local ratings, order = unpack(KEYS)
local sort_key_length, id_length = 26, 12
local own = redis.call('HGET', ratings, ARGV[1])
local is_listed = own and redis.call('ZSCORE', order, string.sub(own, 1, sort_key_length))
local sort_keys = redis.call('ZRANGE', order, ARGV[2], '+', 'BYLEX', 'LIMIT', 0, ARGV[3])
local values = {}
for place, sort_key in ipairs(sort_keys) do
  values[place] = redis.call('HGET', ratings, string.sub(sort_key, -id_length))
end
return {redis.call('ZCARD', order), own, is_listed and 1 or 0, sort_keys, values}
