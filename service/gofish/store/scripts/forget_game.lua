#!lua flags=allow-oom
-- Take a game off a player's unfinished ones, unless a join may still be on its way.
-- KEYS: games, unfinished, history
-- ARGV: sort key, the seconds for which a fresh entry is spared, and what became of the game:
--       'listed' (it is still theirs), 'left' (only erasure needs it) or 'gone'
-- Returns 1 if it was taken off.
local games, unfinished, history, sort_key = KEYS[1], KEYS[2], KEYS[3], ARGV[1]
local noted_at = redis.call('ZSCORE', unfinished, sort_key)
if noted_at and redis.call('TIME')[1] - noted_at < tonumber(ARGV[2]) then
  return 0
end
redis.call('ZREM', unfinished, sort_key)
if ARGV[3] == 'gone' then
  redis.call('ZREM', games, sort_key)
  redis.call('ZREM', history, sort_key)
elseif ARGV[3] == 'left' then
  local expires_at = redis.call('PEXPIRETIME', games)
  if redis.call('ZREM', games, sort_key) == 1 then
    redis.call('ZADD', history, 0, sort_key)
    if expires_at > 0 then
      redis.call('PEXPIREAT', history, expires_at)
    end
  end
end
return 1
