"""Checking a finished game's record, with no server."""
