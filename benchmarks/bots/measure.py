"""Measure the hard bot on the real engine: `python -m benchmarks.bots.measure field`, `options` or `speed`."""

import argparse
from random import Random
from time import process_time

from benchmarks.bots.field import rivals_for
from gofish.domain.bots import hard
from gofish.domain.bots.clues import learn, no_clues
from gofish.domain.engine.play import deal, play
from gofish.domain.engine.rules import Rules
from gofish.domain.engine.view import as_seen_by, view_of
from gofish.tools.arena.game import Entrant
from gofish.tools.arena.match import play_match, seeds_for

FIRST_SEED = 1_000_000
OPTIONS = {
    "hit_again=false": Rules(hit_again=False),
    "early_books=true": Rules(early_books=True),
    "steal_on_miss=true": Rules(steal_on_miss=True),
    "lucky_draw=true": Rules(lucky_draw=True),
    "book_size=3": Rules(book_size=3),
    "book_size=2": Rules(book_size=2),
    "end=stock_or_hand": Rules(end="stock_or_hand"),
    "end=all_books": Rules(end="all_books"),
}


def share_against(rival: Entrant, seats: int, rules: Rules, games: int) -> str:
    standing = play_match(["hard", *[rival] * (seats - 1)], rules, seeds_for(games, seats, FIRST_SEED))[0]
    low, high = standing.interval or (0, 1)
    return f"{standing.win_share:.1%} ± {50 * (high - low):.1f}"


def field(games: int) -> None:
    for one, three in zip(rivals_for(2), rivals_for(4), strict=True):
        shares = share_against(one, 2, Rules(), games), share_against(three, 4, Rules(), games)
        print(f"| `{one.name}` | {' | '.join(shares)} |", flush=True)


def options(games: int) -> None:
    for name, rules in OPTIONS.items():
        shares = (share_against("medium", seats, rules, games) for seats in (2, 4))
        print(f"| `{name}` | {' | '.join(shares)} |", flush=True)


def speed(games: int) -> None:
    """Processor time for an ask, in games between hard bots. A give or a lay takes next to none."""
    for seats in (2, 4, 6):
        spent, asks, rng = 0.0, 0, Random(0)
        for seed in seeds_for(games, 1, FIRST_SEED):
            (game, events), clues = deal(Rules(), seats, str(seed)), no_clues(seats)
            while not game.result:
                clues = learn(clues, [as_seen_by(None, event) for event in events])
                view = view_of(game, game.to_move)
                started = process_time()
                move = hard.choose(view, clues, rng)
                spent += process_time() - started
                asks += view.can.ask is not None
                game, events = play(game, game.to_move, move, ["decide"] * seats)
        print(f"{seats} seats: {1000 * spent / asks:.2f} ms an ask")


if __name__ == "__main__":
    measures = {"field": field, "options": options, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--games", type=int, default=1000)
    given = parser.parse_args()
    measures[given.measure](given.games)
