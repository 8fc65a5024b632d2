#!lua flags=allow-oom
-- Note that a player is online now, unless they have been deleted.
-- KEYS: player
if redis.call('EXISTS', KEYS[1]) == 1 then
  redis.set_repl(redis.REPL_NONE) -- This is soon out of date, so it is not worth an fsync.
  local time = redis.call('TIME')
  redis.call('HSET', KEYS[1], 'seen', time[1] * 1000 + math.floor(time[2] / 1000))
end
return 1
