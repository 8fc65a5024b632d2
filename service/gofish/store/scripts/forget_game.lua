#!lua flags=allow-oom
-- Take a game off some of a player's lists, unless a join may still be on its way.
-- KEYS: unfinished, then the other lists that it leaves
-- ARGV: sort key, the seconds for which a fresh note is spared
local noted_at = redis.call('ZSCORE', KEYS[1], ARGV[1])
if noted_at and redis.call('TIME')[1] - noted_at < tonumber(ARGV[2]) then
  return 0
end
for _, key in ipairs(KEYS) do
  redis.call('ZREM', key, ARGV[1])
end
return 1
