"""The `ansi` render mode: the table as text, as one seat sees it."""

from collections.abc import Sequence

from gofish.domain.engine.game import GameState
from gofish.domain.engine.view import view_of

RENDER_MODES = ["ansi"]
NO_RENDER_MODE = 'render() gives nothing unless the environment is made with render_mode="ansi".'


def checked_render_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, *RENDER_MODES):
        raise ValueError(f'render_mode must be "ansi" or None, not {render_mode!r}.')
    return render_mode


def table_text(game: GameState, seat: int, names: Sequence[str]) -> str:
    """Only `seat` shows its hand. `names` are by seat."""
    view = view_of(game, seat)
    board, width = view.board, max(map(len, ["player", *names]))
    lines = [f"seat  {'player':<{width}}  cards  books"]
    for each, name in enumerate(names):
        books = " ".join(book[0][:-1] for book in board.books[each]) or "-"
        lines.append(f"{each:>4}  {name:<{width}}  {board.card_counts[each]:>5}  {books}")
    lines += [f"Stock: {board.stock_count}", f"Hand of {names[seat]}: {' '.join(view.hand) or '-'}"]
    if game.result:
        lines.append(f"Won by {' and '.join(names[winner] for winner in game.result.winners)}.")
    elif board.awaited:
        lines.append(f"{names[game.to_move]} is to give: {names[board.asker]} asked for {board.awaited.rank}.")
    else:
        lines.append(f"{names[game.to_move]} is to ask.")
    return "\n".join(lines)
