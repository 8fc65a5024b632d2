"""Deals, rewards and refusals."""

import pickle
import re
import subprocess
import sys
import warnings
from random import Random

import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from gofish.domain.engine.play import deal
from gofish.domain.engine.rules import Rules
from gofish.env import env, single_agent_env
from tests.learning.playing import as_lists, counts_in, legal, random_play
from tests.support.processes import ROOT


def openings(table, seed):
    """The first observations of one seeded game and four unseeded ones, from either kind of environment."""
    observations = []
    for each in (seed, None, None, None, None):
        start = table.reset(seed=each)
        observations.append(str(as_lists(start[0] if start else table.observe("player_0"))))
    return observations


def rewards_by_books(observation, seats):
    """What each place should get, worked out from a last observation."""
    books = [place["books"] for place in counts_in(observation)[1][:seats]]
    return [(count == max(books)) / books.count(max(books)) - 1 / seats for count in books]


@pytest.mark.parametrize("make", [env, single_agent_env])
def test_later_deals_follow_from_the_seed_and_neighbouring_seeds_share_none(make):
    assert openings(make(), 7) == openings(make(), 7)
    assert len({*openings(make(), 7), *openings(make(), 8)}) == 10
    assert openings(make(), None) != openings(make(), None)


@pytest.mark.parametrize("seats", [2, 3, 6])
def test_the_only_reward_is_the_share_of_the_win_less_an_even_share(seats):
    table, outcomes = env(seats), set()
    for seed in range(30):
        for _ in random_play(table, seed):
            assert not any(table.rewards.values())
        expected = rewards_by_books(table.observe("player_0"), seats)
        rewards = {}
        for agent in table.agent_iter():
            observation, rewards[agent], terminated, truncated, _ = table.last()
            assert (legal(observation), terminated, truncated) == ([], True, False)
            table.step(None)
        assert [rewards[f"player_{seat}"] for seat in range(seats)] == pytest.approx(expected)
        outcomes.add(max(expected))
    assert len(outcomes) > 1  # Some wins were shared.


def test_the_learner_sits_in_every_seat_and_is_rewarded_at_the_end():
    table, rng, seats, rewards = single_agent_env(["easy", "medium"]), Random(0), set(), set()
    for seed in range(30):
        (observation, info), is_over, reward = table.reset(seed=seed), False, 0
        seats.add(info["seat"])
        while not is_over:
            assert reward == 0
            assert np.flatnonzero(table.action_masks()).tolist() == legal(observation)
            observation, reward, is_over, truncated, info = table.step(rng.choice(legal(observation)))
            assert (truncated, info) == (False, {"illegal": False})
        assert reward == pytest.approx(rewards_by_books(observation, 3)[0])
        rewards.add(reward)
    assert seats == {0, 1, 2}
    assert min(rewards) < 0 < max(rewards)


def test_a_game_that_ends_before_anybody_can_choose_is_dealt_again():
    rules = {"book_size": 2, "end": "stock_or_hand", "hand_size": 4}
    assert any(deal(Rules(**rules), 6, str(seed))[0].result for seed in range(40))
    table, learner = env(6, rules), single_agent_env(["medium"] * 5, rules)
    for seed in range(40):
        table.reset(seed=seed)
        assert legal(table.last()[0])
        assert legal(learner.reset(seed=seed)[0])


# A give that nobody awaits, a seat that is not there, and a lay without early_books.
ILLEGAL = [65, 13, 67]
NO_ACTIONS = [93, -1, None, 1.5, float("nan"), "8", np.array([1, 2]), np.array([]), [[1], [2, 3]], {"rank": "8"}]


@pytest.mark.parametrize("action", ILLEGAL + NO_ACTIONS)
def test_an_illegal_action_raises_and_changes_nothing(action):
    table = env()
    table.reset(seed=0)
    before = as_lists(table.last()[0])
    with pytest.raises(ValueError, match=r"action_mask allows \[\d|whole number from 0 to 92"):
        table.step(action)
    assert as_lists(table.last()[0]) == before


@pytest.mark.parametrize("action", ILLEGAL)
def test_an_illegal_action_loses_the_learner_its_game(action):
    table = single_agent_env(rules={"giving": "all"})
    table.reset(seed=0)
    with pytest.warns(UserWarning, match="action_mask"):
        observation, *rest = table.step(action)
    assert rest == [-0.5, True, False, {"illegal": True}]
    assert not legal(observation) and not table.action_masks().any()
    with pytest.raises(ResetNeeded):
        table.step(0)


def test_ignoring_the_mask_is_warned_of_once(recwarn):
    warnings.simplefilter("always")
    table = single_agent_env()
    for seed in range(3):
        table.reset(seed=seed)
        assert table.step(13)[-1] == {"illegal": True}
    assert len(recwarn) == 1


@pytest.mark.parametrize("action", NO_ACTIONS)
def test_what_is_no_action_raises_and_the_learners_game_goes_on(action):
    table = single_agent_env()
    observation, _ = table.reset(seed=0)
    with pytest.raises(ValueError, match="one whole number from 0 to 92"):
        table.step(action)
    assert table.step(legal(observation)[0])[-1] == {"illegal": False}


def in_a_batch(number):
    return np.array([number])


def in_a_batch_of_floats(number):
    return np.array([[number]], np.float32)


def in_a_list(number):
    return [number]


@pytest.mark.parametrize(
    "kind", [np.int64, np.uint8, np.array, float, np.float32, in_a_batch, in_a_batch_of_floats, in_a_list]
)
def test_an_action_is_played_in_any_form_that_policies_give(kind):
    table, other = env(), env()
    other.reset(seed=np.int64(3))
    for observation, action in random_play(table, 3):
        assert as_lists(other.last()[0]) == as_lists(observation)
        other.step(kind(action))
    plain, learner = single_agent_env(), single_agent_env()
    action = legal(plain.reset(seed=3)[0])[-1]
    learner.reset(seed=3)
    assert as_lists(learner.step(kind(action))[0]) == as_lists(plain.step(action)[0])


@pytest.mark.parametrize("use", [lambda: env().step(0), lambda: env().observe("player_0"), lambda: env().last()])
def test_playing_before_a_reset_says_to_reset(use):
    with pytest.raises(ResetNeeded, match="reset"):
        use()


def test_a_copy_plays_on_by_itself():
    table = env()
    table.reset(seed=0)
    before = as_lists(table.last()[0])
    copy = pickle.loads(pickle.dumps(table))
    copy.step(legal(copy.last()[0])[0])
    assert as_lists(table.last()[0]) == before != as_lists(copy.observe("player_0"))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: env(1), "seats must be a whole number from 2 to 6"),
        (lambda: env(7), "seats must be a whole number from 2 to 6"),
        (lambda: env({"giving": "all"}), "seats must be a whole number from 2 to 6"),
        (lambda: env(rules={"givng": "all"}), "Did you mean giving"),
        (lambda: env(rules={"book_size": 5}), "book_size: Must be a whole number from 2 to 4"),
        (lambda: env(6, {"hand_size": 9}), "hand_size: Must be at most 8 with 6 seats"),
        (lambda: env(render_mode="human"), 'render_mode must be "ansi" or None'),
        (lambda: single_agent_env(render_mode="rgb_array"), 'render_mode must be "ansi" or None'),
        (lambda: single_agent_env([]), "opponents must be 1 to 5 of easy, medium, hard"),
        (lambda: single_agent_env(["easy"] * 6), "opponents must be 1 to 5"),
        (lambda: single_agent_env(["expert"]), "opponents must be 1 to 5"),
        (lambda: single_agent_env(rules={"end": "never"}), "end: Must be stock"),
    ],
)
def test_a_bad_choice_says_what_is_allowed(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_one_opponent_needs_no_list():
    assert openings(single_agent_env("Hard"), 1) == openings(single_agent_env(["hard"]), 1)


@pytest.mark.parametrize("missing", ["gymnasium", "numpy", "pettingzoo"])
def test_without_the_extra_the_import_says_what_to_install(missing):
    program = f"import sys; sys.modules[{missing!r}] = None; import gofish.app, gofish.cli, gofish.env"
    error = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr.splitlines()[-1]
    assert error.startswith("ModuleNotFoundError: gofish.env needs") and error.endswith('pip install ".[env]"')


def test_the_manuals_loop_plays_a_whole_game():
    names = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/learning.md").read_text(), re.DOTALL)[1], names)
    assert names["terminated"] and not names["table"].agents
