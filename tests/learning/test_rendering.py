"""The `ansi` render mode."""

import re

import pytest
from gymnasium.error import ResetNeeded

from gofish.domain.engine.play import deal
from gofish.domain.engine.rules import Rules
from gofish.env import env, single_agent_env
from tests.learning.playing import legal, random_play
from tests.support.processes import ROOT


def cards_in(text):
    return tuple(re.findall(r"\b(?:10|[2-9AJQK])[CDHS]\b", text))


def test_the_table_is_as_the_manual_shows_it():
    table = env(render_mode="ansi")
    texts = [table.render() for _ in random_play(table, 0)]
    assert re.search(r"```text\n(.*?)\n```", (ROOT / "docs/learning.md").read_text(), re.DOTALL)[1] in texts
    winners = [agent for agent, reward in table.rewards.items() if reward >= 0]
    assert table.render().endswith(f"Won by {' and '.join(winners)}.")


def test_only_the_hand_of_the_agent_to_move_is_shown():
    table = env(3, render_mode="ansi")
    table.reset(seed=4)
    assert cards_in(table.render()) == deal(Rules(), 3, "4")[0].hands[0]


def test_the_learner_is_shown_its_own_hand_to_the_end():
    table, is_over = single_agent_env(["hard"], render_mode="ansi"), False
    observation, _ = table.reset(seed=0)
    while not is_over:
        assert len(cards_in(table.render())) == round(4 * observation["observation"][:13].sum())
        observation, reward, is_over, *_ = table.step(legal(observation)[0])
    assert reward == -0.5 and table.render().endswith("Won by hard.")


@pytest.mark.parametrize("make", [env, single_agent_env])
def test_render_says_what_it_lacks(make):
    with pytest.warns(UserWarning, match='render_mode="ansi"'):
        assert make(render_mode=None).render() is None
    with pytest.raises(ResetNeeded):
        make(render_mode="ansi").render()
