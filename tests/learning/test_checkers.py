"""PettingZoo's and Gymnasium's own checks, under every combination of rules."""

from functools import partial

import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from gofish.env import env, single_agent_env
from tests.learning.playing import every_table

# The deal alone often ends the first of these games, and the second is often over before the last seat's turn.
SHORT_GAMES = [(6, {"book_size": 2, "end": "stock_or_hand", "hand_size": 4}), (5, {"hand_size": 10, "giving": "all"})]
# A sample of the combinations is checked on every change, and the rest before a release.
COMBINATIONS = [
    pytest.param(*table, marks=pytest.mark.release if number % 13 else ()) for number, table in enumerate(every_table())
]
at_every_table = pytest.mark.parametrize(("seats", "rules"), [(2, None), *SHORT_GAMES, *COMBINATIONS])

pytestmark = pytest.mark.filterwarnings(
    "error",
    "ignore:An action that the mask forbids",  # Gymnasium's checker ignores the mask.
    "ignore:.*Not able to test alternative render modes",  # It can do that only for an environment in its registry.
    "ignore:Observation.*(probably should be|is not a NumPy array)",  # Older PettingZoos frown on any action mask.
)


@at_every_table
def test_pettingzoos_checks_pass(seats, rules):
    table = env(seats, rules, render_mode="ansi")
    for agent in table.possible_agents:
        table.action_space(agent).seed(0)
    api_test(table)
    seed_test(partial(env, seats, rules))


@at_every_table
def test_gymnasiums_check_passes(seats, rules):
    table = single_agent_env(["medium", "easy", "hard", "medium", "easy"][: seats - 1], rules, render_mode="ansi")
    table.reset(seed=0)
    table.action_space.seed(0)
    check_env(table)
