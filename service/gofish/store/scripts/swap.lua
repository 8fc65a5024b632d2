-- Compare and set a small value. With no flags line, a full Redis refuses only the SET, so it can be read or cleared.
-- KEYS: its key
-- ARGV: what it must be ('' for none), what it becomes ('' for none), for how many ms to keep it (0: for ever)
-- Returns what it is afterwards, or ''.
local value = redis.call('GET', KEYS[1]) or ''
if value == ARGV[1] and value ~= ARGV[2] then
  value = ARGV[2]
  if value == '' then
    redis.call('DEL', KEYS[1])
  else
    redis.call('SET', KEYS[1], value)
  end
end
-- Its expiry is written even if nothing has changed: that renews it, and lets WAIT vouch for it.
redis.call('PEXPIRE', KEYS[1], ARGV[3] == '0' and '1000000000000' or ARGV[3])
if ARGV[3] == '0' then
  redis.call('PERSIST', KEYS[1])
end
return value
