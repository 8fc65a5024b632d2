#!lua
-- Do nothing. Having no flags, this is refused whenever a move would be: by a Redis that is full, is a replica, cannot
-- write to its disk or has fewer replicas than its min-replicas-to-write.
-- KEYS: any key of the primary in question
return 1
