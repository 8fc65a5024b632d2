"""A policy is shown the same observations in the environments, in the arena and over HTTP."""

import json
import subprocess
from collections import defaultdict

import pytest

from gofish.domain.table import commands
from gofish.domain.table.draft import Draft
from gofish.domain.table.opening import empty_table
from gofish.domain.table.state import DAY, Setup
from gofish.env import as_bot, bot, env, single_agent_env
from gofish.tools.arena.rules import read_rules
from tests.learning.playing import Recorder, as_lists, every_table, game_json, random_play
from tests.support.processes import GOFISH
from tests.support.twins import PEOPLE

COMMANDS = {"ask": commands.Ask, "give": commands.Give, "lay": commands.Lay}


@pytest.mark.parametrize("stride", [7, pytest.param(1, marks=pytest.mark.release)], ids=["a sample", "all"])
def test_a_bot_in_every_seat_sees_what_the_environment_shows_under_all_rules(stride):
    policy, games = Recorder(), 0
    choose = as_bot(policy)  # One bot for all the games, which have one id.
    for seed, (seats, rules) in list(enumerate(every_table()))[::stride]:
        setup = Setup(seats, read_rules(rules, seats))
        draft = Draft(empty_table("game", setup, 0, secret=b"", seed=str(seed)), 0)
        commands.Open(setup, give_policy="decide").perform(draft, PEOPLE[0])
        for person in PEOPLE[1:seats]:
            commands.Join("decide").perform(draft, person)
        if draft.table.is_over:
            continue
        told = [0] * seats
        for observation, policy.action in random_play(env(seats, rules), seed):
            seat = draft.table.game.to_move
            action, body = choose(game_json(draft.sealed(DAY), PEOPLE[seat], draft.entries[told[seat] :]))
            assert policy.seen.pop() == as_lists(observation)
            told[seat] = len(draft.entries)
            COMMANDS[action](**body).perform(draft, PEOPLE[seat])
        assert draft.table.is_over
        games += 1
    assert games > 270 / stride


def episode(opponents, seed):
    """The learner's seat, and what it is shown if it always takes the first legal action."""
    table, policy, is_over = single_agent_env(opponents), Recorder(), False
    observation, info = table.reset(seed=seed)
    while not is_over:
        observation, _, is_over, _, _ = table.step(policy(observation))
    return info["seat"], json.loads(json.dumps(policy.seen))


SPY = """
import json
from gofish.env import as_bot

def choose(game):
    global seat
    seat = game["you"]["seat"]
    return bot(game)

@as_bot
def bot(observation):
    lists = {key: (str(array.dtype), array.tolist()) for key, array in observation.items()}
    with open("seen.jsonl", "a") as seen:
        print(json.dumps([seat, lists]), file=seen)
    return observation["action_mask"].argmax()
"""


@pytest.mark.parametrize(("opponents", "seed"), [(["medium"], 5), (["hard", "easy"], 11)])
def test_an_episode_is_the_arenas_game_of_that_seed(tmp_path, opponents, seed):
    (tmp_path / "spy.py").write_text(SPY)
    arena = [*GOFISH, "arena", "spy.py:choose", *opponents, "--games", "1", "--seed", str(seed)]
    subprocess.run(arena, cwd=tmp_path, check=True)
    by_seat = defaultdict(list)
    for seat, observation in map(json.loads, (tmp_path / "seen.jsonl").read_text().splitlines()):
        by_seat[seat].append(observation)
    seat, seen = episode(opponents, seed)
    assert by_seat[seat] == seen


class Practice:
    """Ada against `medium` through the API, in the game that `single_agent_env` plays for one seed."""

    SEED = 1

    def __init__(self, ada):
        seat, self.expected = episode(["medium"], self.SEED)
        assert seat == 0
        self.ada, self.policy = ada, Recorder()
        self.choose = as_bot(self.policy)
        self.game = ada.create(bots=["medium"], give_policy="decide", practice={"seed": str(self.SEED)})

    def move(self, shown=None):
        action, body = self.choose(shown or self.game)
        self.game = self.ada.post(self.game, action, **body).ok

    @property
    def seen(self):
        return json.loads(json.dumps(self.policy.seen))


@pytest.fixture
def practice(ada):
    return Practice(ada)


@pytest.mark.parametrize(
    "events",
    [
        pytest.param(lambda log, new: new, id="new"),
        pytest.param(lambda log, new: log, id="all"),
        pytest.param(lambda log, new: log[-len(new) - 3 :], id="overlapping"),
        pytest.param(lambda log, new: log[:2] + new + new, id="repeated"),
    ],
)
def test_over_the_api_it_sees_the_same_however_events_repeat(practice, events):
    while practice.game["turn"]:
        log = practice.ada.read(practice.game, after=0)["events"]
        practice.move(practice.game | {"events": events(log, practice.game["events"])})
    assert practice.seen == practice.expected


@pytest.mark.parametrize("kept", [slice(1, None), slice(None, -1), slice(0)], ids=["first", "last", "all"])
@pytest.mark.parametrize("moves", [0, 3])
def test_a_gap_is_refused_until_it_is_filled(practice, kept, moves):
    for _ in range(moves):
        practice.move()
    with pytest.raises(ValueError, match="needs every event from 1"):
        practice.choose(practice.game | {"events": practice.game["events"][kept]})
    practice.move()
    assert practice.seen == practice.expected[: moves + 1]


def test_it_can_be_asked_twice_but_not_about_a_position_that_it_has_passed(practice):
    practice.move()
    earlier = practice.game
    assert practice.choose(earlier) == practice.choose(earlier | {"events": []})
    practice.move()
    practice.move()
    with pytest.raises(ValueError, match="needs every event from 1"):
        practice.choose(earlier)


def test_an_unknown_event_or_rule_from_a_later_release_is_ignored(practice):
    game = practice.game
    news = {"seq": game["version"] + 1, "type": "waved"}
    practice.choose(
        game | {"version": news["seq"], "events": [*game["events"], news], "rules": game["rules"] | {"x": 1}}
    )
    assert practice.seen == practice.expected[:1]


def test_an_illegal_action_or_a_game_without_a_move_is_refused(practice):
    practice.policy.action = 65
    with pytest.raises(ValueError, match="Action 65 is not legal"):
        practice.move()
    with pytest.raises(ValueError, match="You have no move"):
        practice.choose(practice.ada.create())


def test_only_the_game_that_has_waited_longest_is_forgotten(practice, monkeypatch):
    monkeypatch.setattr(bot, "REMEMBERED_GAMES", 2)
    first, second, third = (practice.game | {"id": name} for name in ("first", "second", "third"))
    for game in (first, second, first | {"events": []}, third, first | {"events": []}):
        practice.choose(game)
    with pytest.raises(ValueError, match="needs every event from 1"):
        practice.choose(second | {"events": []})
