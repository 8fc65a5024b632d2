#!lua flags=allow-oom
-- Take an expired game out of its partition's indexes.
-- KEYS: state, then the indexes
-- ARGV: sort key
if redis.call('EXISTS', KEYS[1]) == 1 then
  return 0
end
for index = 2, #KEYS do
  redis.call('ZREM', KEYS[index], ARGV[1])
end
return 1
