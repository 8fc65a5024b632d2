"""What callers are shown: the Game, its events in words, hints and records. Pure."""
