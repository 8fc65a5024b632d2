"""The card game itself: immutable, and ignorant of people, clocks and storage."""
