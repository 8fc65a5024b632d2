#!lua
-- Store a player who has signed up.
-- KEYS: player
-- ARGV: profile, the token's hash, the term in ms
redis.call('HSET', KEYS[1], 'profile', ARGV[1], 'token', ARGV[2])
redis.call('PEXPIRE', KEYS[1], ARGV[3])
return 1
