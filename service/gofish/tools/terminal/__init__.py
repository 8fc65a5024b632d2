"""A table in the terminal. It is a client like any other: all that it knows comes over the public API."""
