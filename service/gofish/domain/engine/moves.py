"""The three moves, and why one may be refused. A refusal speaks only of what its mover can see."""

from typing import Literal

from msgspec import Struct

from gofish.domain.engine.cards import PLURAL, Cards, Rank, Seat, of_rank, ranks_in
from gofish.domain.engine.game import GameState
from gofish.errors import ServiceError, one_of

Amount = Literal["one", "all"]


class Ask(Struct, frozen=True):
    """Ask for a rank. `target` may be left out when only one seat can be asked."""

    rank: Rank
    target: Seat | None = None


class Give(Struct, frozen=True):
    give: Amount


class Lay(Struct, frozen=True):
    """Lay an early book; without `count`, of all that are held."""

    rank: Rank
    count: int | None = None


Move = Ask | Give | Lay


def targets_of(game: GameState, asker: Seat) -> tuple[Seat, ...]:
    return tuple([seat for seat, hand in enumerate(game.hands) if hand and seat != asker])


def check_turn(game: GameState, seat: Seat) -> None:
    if game.result:
        raise ServiceError("game_over", "The game is over. Ask for a rematch, or open a new game.")
    if seat != game.to_move:
        raise ServiceError(
            "not_your_turn",
            f"It is seat {game.to_move}'s move. Read the game with ?wait=25&until=turn to wait for yours.",
        )


def check_action(game: GameState, move: Move) -> None:
    if game.awaited and not isinstance(move, Give):
        rank = PLURAL[game.awaited.rank]
        raise ServiceError("wrong_action", f"Seat {game.asker} asked you for {rank}. Give one or all first.")
    if isinstance(move, Give) and not game.awaited:
        raise ServiceError("wrong_action", "Nobody is waiting for cards from you. It is your turn to ask.")
    if isinstance(move, Lay) and not game.rules.early_books:
        raise ServiceError("wrong_action", "Without early_books, books go down by themselves. Ask instead.")


def checked_target(game: GameState, ask: Ask) -> Seat:
    """The seat that a legal ask goes to."""
    targets = targets_of(game, game.asker)
    target = targets[0] if ask.target is None and len(targets) == 1 else ask.target
    if target is None or target not in targets:
        fault = "Say whom you ask, as target." if target is None else "That target cannot be asked."
        raise ServiceError("invalid_target", f"{fault} You can ask seat {one_of(*targets)}.")
    ranks = ranks_in(game.hands[game.asker])
    if ask.rank not in ranks:
        raise ServiceError("rank_not_held", f"You hold no {PLURAL[ask.rank]}. You can ask for {one_of(*ranks)}.")
    return target


def checked_book(game: GameState, lay: Lay) -> Cards:
    """The cards that a legal lay puts down."""
    hand = game.hands[game.asker]
    held = of_rank(hand, lay.rank)
    count = len(held) if lay.count is None else lay.count
    if 2 <= count <= len(held):
        return held[:count]
    layable = [rank for rank in ranks_in(hand) if len(of_rank(hand, rank)) >= 2]
    advice = f"You can lay a pair of {one_of(*layable)}." if layable else "You hold no pair, so ask instead."
    if not held:
        raise ServiceError("rank_not_held", f"You hold no {PLURAL[lay.rank]}. {advice}")
    raise ServiceError("too_few_cards", f"You hold only {len(held)} of the {PLURAL[lay.rank]}. {advice}")
