"""Play at a table: the deal, a move with the bots' replies, and the clock that they restart."""

from gofish.domain.bots import STRATEGIES, Level
from gofish.domain.bots.clues import learn, no_clues
from gofish.domain.engine import chance, play
from gofish.domain.engine.cards import Seat
from gofish.domain.engine.dealer import Outcome
from gofish.domain.engine.moves import Give, Move
from gofish.domain.engine.rules import GivePolicy
from gofish.domain.engine.view import as_seen_by, view_of
from gofish.domain.table.checks import running_game
from gofish.domain.table.draft import Draft


def deal(draft: Draft) -> None:
    table = draft.table
    top = table.setup.practice.deck if table.setup.practice else ()
    _record(draft, play.deal(table.setup.rules, len(table.seats), table.seed, top))
    let_bots_play(draft)


def move(draft: Draft, seat: Seat, chosen: Move) -> None:
    table = draft.table
    policies: list[GivePolicy] = ["decide" if each.played_by else each.give_policy for each in table.seats]
    _record(draft, play.play(running_game(table), seat, chosen, policies, table.stand_ins))
    draft.moves += 1


def move_as_bot(draft: Draft, level: Level) -> None:
    """Make the move that is due, as a bot of this level would. For a person, give what their policy says."""
    game, clues = draft.table.game, draft.table.clues
    assert game and clues
    # The policy may have been chosen while this give was awaited, or the seat may have a stand-in.
    if game.awaited and (sitter := draft.table.seats[game.to_move]).player_id and sitter.give_policy != "decide":
        move(draft, game.to_move, Give(sitter.give_policy))
        return
    # The bot's random numbers depend on the cards' position, and not on the game's version. So a practice game's bots
    # play the same way however often somebody leaves and comes back.
    decision = 100 * game.asks + 2 * sum(map(len, game.books)) + bool(game.awaited)
    rng = chance.generator(game.key, decision)
    move(draft, game.to_move, STRATEGIES[level](view_of(game, game.to_move), clues, rng))


def let_bots_play(draft: Draft) -> None:
    """Play on until a person is to move, or the game is over."""
    while (game := draft.table.game) and not game.result:
        level = draft.table.seats[game.to_move].played_by
        if not level:
            return
        move_as_bot(draft, level)
        draft.pause()


def abandon(draft: Draft) -> None:
    _record(draft, play.abandon(running_game(draft.table), draft.table.stand_ins))


def claim(draft: Draft) -> None:
    _record(draft, play.claim(running_game(draft.table), draft.table.stand_ins))


def end(draft: Draft) -> None:
    _record(draft, play.end(running_game(draft.table), draft.table.stand_ins))


def _record(draft: Draft, outcome: Outcome) -> None:
    game, events = outcome
    table = draft.table
    clues = learn(table.clues or no_clues(len(table.seats)), [as_seen_by(None, event) for event in events])
    seconds = table.setup.turn_seconds
    deadline = draft.now + seconds * 1000 if seconds and not game.result else None
    draft.update(game=game, clues=clues, deadline=deadline)
    draft.log(*events)
