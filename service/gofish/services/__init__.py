"""What callers do, with no word of HTTP."""
