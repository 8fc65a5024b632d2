"""Logs and metrics. Neither ever holds a token, a ticket, a seed or a card."""
