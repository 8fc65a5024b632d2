"""Fit the hard bot's weights by play: `python -m benchmarks.bots.fit duel`.

Fit again after any change to the notes, odds or features. The constants in `notes.py`, `habits.py` and `odds.py` are
set, not fitted. There are three sets of weights: `duel` for two seats, `table` for more, and `pairs` for when two cards
make a book. Each command takes a few minutes on one core, and overwrites its file in `hard/weights/`:

    pip install -r benchmarks/bots/requirements.txt
    python -m benchmarks.bots.fit pairs
    python -m benchmarks.bots.fit duel --start benchmarks/bots/earlier/duel.json
    python -m benchmarks.bots.fit table --start benchmarks/bots/earlier/table.json

The weights in `earlier/` come from this script without `--start`: `duel --rounds 60`, and the first save (round 360) of
`table --rounds 1800`.

The bot plays under all the rule options, against `easy`, `medium`, the scripted styles, itself and its earlier
versions. The games have their own shuffles, so it never meets a deal of the engine's seeds.
"""

import argparse
import json
import time
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.bots import rollouts
from benchmarks.bots.learning import Critic, Policy
from benchmarks.bots.quick_game import QuickRules
from benchmarks.bots.rollouts import EARLIER, LEARNER
from benchmarks.bots.styles import CAUTIOUS, LIKELIEST, LURKER, RANDOM, SURE_FIRST
from gofish.domain.bots import hard
from gofish.domain.bots.hard.features import GameFeatures, RankFeatures, TargetFeatures

WEIGHTS = Path(hard.__file__).with_name("weights")
SEATS = {"duel": (2,), "table": (3, 3, 4, 4, 4, 4, 4, 5, 6), "pairs": (2, 2, 2, 3, 4, 4, 5, 6)}
UNITS = {"duel": 40, "table": 24, "pairs": 12}
ROUNDS = {"duel": 700, "table": 550, "pairs": 300}
DECISIONS_A_ROUND = 16_384
CRITICS_HEAD_START = 15  # rounds in which a new critic may not yet spoil weights that are good already

# A rival is a style, and whether it gives one card.
MEDIUM = (SURE_FIRST, False)
FIELD = {
    MEDIUM: 45,
    (RANDOM, False): 2,
    (SURE_FIRST, True): 8,
    (LIKELIEST, True): 8,
    (LIKELIEST, False): 2,
    (CAUTIOUS, True): 8,
    (LURKER, True): 8,
    (EARLIER, True): 16,
    (LEARNER, True): 16,
}


def some_rules(name: str, rng: Random) -> QuickRules:
    """Mostly the default rules, but every option often enough to be learnt."""
    seats = rng.choice(SEATS[name])
    often = rng.choice((0.0, 0.0, 0.1, 0.3))
    early_books = name == "pairs" and rng.random() < 0.7
    book_size = 2 if name == "pairs" and not early_books else 3 if rng.random() < often / 2 else 4
    ending = rng.choice(("stock_or_hand", "all_books")) if rng.random() < often * 1.5 else "stock"
    return QuickRules(
        seats=seats,
        hand_size=rng.randint(3, min(10, 50 // seats)) if rng.random() < often else 7 if seats <= 4 else 5,
        book_size=book_size,
        must_give_all=rng.random() < 0.22,
        hit_again=rng.random() >= often,
        early_books=early_books,
        steal_on_miss=rng.random() < often,
        lucky_draw=rng.random() < often,
        ends_with_a_hand=ending == "stock_or_hand",
        plays_out=ending == "all_books",
    )


def some_players(seats: int, rng: Random) -> tuple[np.ndarray, np.ndarray]:
    """The learner in any seat, against rivals who are usually all alike."""
    players = rng.choices(list(FIELD), list(FIELD.values()), k=seats)
    if rng.random() < 0.7:
        players = players[:1] * seats
    players[rng.randrange(seats)] = (LEARNER, True)
    styles, gives_one = zip(*players, strict=True)
    return np.array(styles), np.array(gives_one)


def fit(name: str, rounds: int, start: Path | None, folder: Path) -> None:
    rng, random = Random(name), np.random.default_rng(0)
    rollouts.seed(0)
    policy, critic = Policy(UNITS[name], random), Critic(random)
    if start:
        load(policy, start)
    log = rollouts.empty_log(DECISIONS_A_ROUND)
    earlier = [tuple(layer.copy() for layer in policy.weights)]
    games, started = 0, time.process_time()
    for number in range(1, rounds + 1):
        logged = 0
        while logged < DECISIONS_A_ROUND:
            rules = some_rules(name, rng)
            players, rival = some_players(rules.seats, rng), rng.choice(earlier[len(earlier) // 2 :])
            _, logged = rollouts.play(rules, *players, policy.weights, rival, True, log, logged)
            games += 1
        left = 1.02 - number / rounds
        gains = critic.gains(log, logged, rate=0.002 * left)
        if not start:
            policy.improve(log, gains, rate=0.008 * left, curiosity=0.03 * left)
        elif number > CRITICS_HEAD_START:
            policy.improve(log, gains, rate=0.004 * left, curiosity=0.02 * left)
        if number % 25 == 0:
            earlier.append(tuple(layer.copy() for layer in policy.weights))
        if number % max(rounds // 5, 1) == 0 or number == rounds:
            save(policy, folder / f"{name}.json")
            spent = time.process_time() - started
            print(f"round {number}, {games} games, {spent:.0f} s: {progress(name, policy, log)}", flush=True)


def progress(name: str, policy: Policy, log: rollouts.Log, games: int = 500) -> str:
    """Win shares against a few rivals, to watch the fit by."""
    seats, shares = 4 if name == "table" else 2, {}
    for label, (style, gives_one), must_give_all in (
        ("medium", MEDIUM, False),
        ("medium giving all", MEDIUM, True),
        ("likeliest", (LIKELIEST, True), False),
        ("lurker", (LURKER, True), False),
    ):
        rules = QuickRules(seats, 7, 4, must_give_all, True, name == "pairs", False, False, False, False)
        shares[label] = 0.0
        for game in range(games):
            learner = np.arange(seats) == game % seats
            players = np.where(learner, LEARNER, style), learner | gives_one
            won, _ = rollouts.play(rules, *players, policy.weights, policy.weights, False, log, 0)
            shares[label] += won[game % seats] / games
    return ", ".join(f"{label} {share:.1%}" for label, share in shares.items())


def load(policy: Policy, path: Path) -> None:
    rows = np.array(list(json.loads(path.read_bytes()).values()))
    inner, outer = policy.weights
    inner[:], outer[:] = rows[:-2].T, rows[-2:]


def save(policy: Policy, path: Path) -> None:
    """Write a line for each feature, with its weight in every unit."""
    inner, outer = policy.weights
    names = [
        *(f"game.{name}" for name in GameFeatures._fields),
        *(f"rank.{name}" for name in RankFeatures._fields),
        *(f"target.{name}" for name in TargetFeatures._fields),
        *("bias", "worth_of_a_hit", "worth_of_a_miss"),
    ]
    rows = np.vstack([inner.T, outer]).astype(float).round(3).tolist()
    lines = [f'  "{name}": {json.dumps(row)}' for name, row in zip(names, rows, strict=True)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=SEATS)
    parser.add_argument("--rounds", type=int)
    parser.add_argument("--start", type=Path, help="weights to go on from, in place of random ones")
    parser.add_argument("--folder", type=Path, default=WEIGHTS)
    given = parser.parse_args()
    name = given.network
    fit(name, given.rounds or ROUNDS[name], given.start, given.folder)
