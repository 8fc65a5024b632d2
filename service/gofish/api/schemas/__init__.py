"""Input as people send it."""
