#!lua flags=allow-oom
-- Compare and set a small value.
-- KEYS: its key
-- ARGV: what it must be ('' for none), what it becomes ('' for none), for how many ms to keep it (0: for ever)
-- Returns what it is afterwards, or ''.
local value = redis.call('GET', KEYS[1]) or ''
if value == ARGV[1] then
  value = ARGV[2]
end
-- Written even if it is unchanged: that renews it, and lets WAIT vouch for it.
if value == '' then
  redis.call('DEL', KEYS[1])
elseif ARGV[3] == '0' then
  redis.call('SET', KEYS[1], value)
else
  redis.call('SET', KEYS[1], value, 'PX', ARGV[3])
end
return value
