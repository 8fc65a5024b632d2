"""Holding a tournament: the organizer's and entrants' actions, reading it, and keeping it going."""
