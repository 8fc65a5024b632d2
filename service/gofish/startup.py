"""Why the server would not start."""


class CannotStart(Exception):
    """Its message is one line that says what to do."""
