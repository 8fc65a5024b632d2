"""The connection to Redis. Nothing here knows of games."""
