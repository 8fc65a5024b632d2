#!lua flags=allow-oom
-- Take an expired game out of its partition's indexes.
-- KEYS: state, then the indexes
-- ARGV: sort key
if redis.call('EXISTS', KEYS[1]) == 1 then
  return 0
end
for index = 2, #KEYS do
  redis.pcall('ZREM', KEYS[index], ARGV[1]) -- A damaged index must not keep the game in the others.
end
return 1
