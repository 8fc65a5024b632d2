#!lua flags=allow-oom
-- Fail unless this server allows all that the service calls. It changes nothing, and passes when Redis is full.
-- KEYS: any key of the primary in question
local key = KEYS[1]
redis.call('TIME')
redis.set_repl(redis.REPL_ALL)
redis.sha1hex('')
if not redis.acl_check_cmd then -- Some hosts' own servers lack it.
  return 1
end

-- Commands by how many arguments they need. Only keys matter to an ACL, so the key stands in for every argument.
local commands = {
  'DEL EXISTS GET HGETALL HKEYS HLEN INCR LLEN PERSIST PEXPIRETIME PTTL UNLINK XLEN ZCARD ZPOPMIN',
  'HDEL HEXISTS HGET HMGET PEXPIRE PEXPIREAT RENAME RPUSH SET XDEL ZRANK ZREM ZSCORE',
  'GETRANGE HINCRBY HSET LRANGE LSET XRANGE XREVRANGE XTRIM ZADD ZLEXCOUNT ZRANGE ZREMRANGEBYRANK ZREMRANGEBYSCORE',
  'XADD',
}
local calls = {{'EVAL', '', '0'}, {'EVALSHA', '', '0'}, {'SCAN', '0'}, {'ZUNIONSTORE', key, '1', key}}
for count, names in ipairs(commands) do
  for name in string.gmatch(names, '%S+') do
    table.insert(calls, {name, unpack({key, key, key, key}, 1, count)})
  end
end
for _, call in ipairs(calls) do
  local exists, is_allowed = pcall(redis.acl_check_cmd, unpack(call))
  if not (exists and is_allowed) then
    return redis.error_reply('ERR the service needs the command ' .. call[1] .. ', which this server forbids')
  end
end
return 1
