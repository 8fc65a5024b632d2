"""The game and what is shown of it. Pure: no Flask, Redis or clock."""
