"""Bots against bots, with no server: the same tables as the API sets, played in memory."""
