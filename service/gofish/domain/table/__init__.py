"""The people round a game: seats, host, stand-ins and the clock. Pure: the time is an argument."""
