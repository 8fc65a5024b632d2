"""A tournament: its entrants, who meets whom, and what each game is worth. It knows a game only by its outcome."""
