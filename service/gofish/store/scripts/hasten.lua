#!lua flags=allow-oom
-- Bring a queued task forward. It is never put off, and a task that has left the queue is not put back.
-- KEYS: the queue
-- ARGV: the task, when it is due in ms
return redis.call('ZADD', KEYS[1], 'XX', 'LT', ARGV[2], ARGV[1])
