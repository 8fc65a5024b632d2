#!lua flags=allow-oom
-- Take a tournament that is not playing out of the queue, unless it has changed since it was loaded.
-- KEYS: state, the queue
-- ARGV: the revision that was loaded, or '' if it was missing; its id
if redis.call('GETRANGE', KEYS[1], 0, 7) == ARGV[1] then
  redis.call('ZREM', KEYS[2], ARGV[2])
end
