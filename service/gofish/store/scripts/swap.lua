-- Compare and set a small value.
-- This script has no flags line, so a full Redis refuses only its SET, and the value can still be read or cleared.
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
if ARGV[3] ~= '0' then
  redis.call('PEXPIRE', KEYS[1], ARGV[3]) -- Every use renews the value.
end
return value
