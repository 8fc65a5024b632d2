#!lua flags=allow-oom
-- Write to a key and leave it as it was, so that WAIT has a write to wait for. A full Redis runs it too.
-- KEYS: any key, of any type, which need not exist
redis.set_repl(redis.REPL_REPLICA) -- The primary's own disk has no use for it.
local expires_at = redis.call('PEXPIRETIME', KEYS[1])
if expires_at == -2 then
  redis.call('SET', KEYS[1], '')
  redis.call('DEL', KEYS[1])
elseif expires_at == -1 then
  redis.call('PEXPIRE', KEYS[1], '1000000000000')
  redis.call('PERSIST', KEYS[1])
else
  redis.call('PEXPIREAT', KEYS[1], expires_at)
end
return 1
