#!lua
-- Rename a damaged game's keys, which frees its id. If that has been done already, the keys that are there now are
-- those of the cancelled game that took its place, so they stay.
-- KEYS: state, log, receipts; then their new names
-- ARGV: for how many ms to keep a key that has lost its expiry
if redis.call('EXISTS', KEYS[4], KEYS[5], KEYS[6]) > 0 then
  return 0
end
for place = 1, 3 do
  if redis.call('EXISTS', KEYS[place]) == 1 then
    redis.call('RENAME', KEYS[place], KEYS[place + 3])
    redis.call('PEXPIRE', KEYS[place + 3], ARGV[1], 'NX')
  end
end
return 1
