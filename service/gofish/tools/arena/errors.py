"""What can be wrong with a bot."""

_LONGEST_ERROR = 300


class UnusableBotError(Exception):
    """A bot cannot be found or loaded, so no game begins. The message is one line that says why."""


class BotError(Exception):
    """A bot crashed, was late, or answered with nonsense or an illegal move.

    The message reads on from the bot's name, as in "raised KeyError: 'you'". If the bot's function raised an
    exception in this process, that exception is the cause.
    """


class FaultError(BotError):
    """A `BotError` that stopped a game in the arena, with what is needed to blame it and to repeat the game."""

    def __init__(self, name: str, seat: int, seed: str, error: BotError) -> None:
        super().__init__(f"{name}, in seat {seat}, {error}")
        self.seat = seat
        self.seed = seed
        self.error = error
        self.what = str(error)


def in_a_line(error: BaseException) -> str:
    text = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
    return text if len(text) <= _LONGEST_ERROR else f"{text[:_LONGEST_ERROR]}…"


def as_sentence(what: str) -> str:
    """A `BotError`'s message as a sentence of its own. It quotes the bot, so it may hold anything."""
    printable = "".join(character if character.isprintable() else "?" for character in what)
    return f"It {printable}" if printable.endswith((".", "?")) else f"It {printable}."
