"""The PettingZoo environment, in which the caller plays every seat."""

import operator
import warnings
from collections.abc import Mapping
from typing import Any

from gymnasium import Space
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from gofish.domain.engine.dealer import Outcome
from gofish.domain.engine.game import GameState
from gofish.domain.engine.play import deal, play
from gofish.domain.engine.rules import MAX_SEATS, MIN_SEATS, GivePolicy, Rules
from gofish.domain.engine.view import as_seen_by, view_of
from gofish.env.actions import Action, action_space, move_for
from gofish.env.episodes import DealSeeds, final_reward
from gofish.env.history import History
from gofish.env.observation import Observation, observation_space, observe
from gofish.env.rendering import NO_RENDER_MODE, RENDER_MODES, checked_render_mode, table_text
from gofish.tools.arena.rules import read_rules

_EVERY_SEAT_DECIDES: list[GivePolicy] = ["decide"] * MAX_SEATS


def env(seats: int = 2, rules: Mapping[str, object] | None = None, render_mode: str | None = None) -> "MultiAgentEnv":
    """A PettingZoo AEC environment with the agents `player_0` and up. `rules` is a dict as in the API."""
    if seats not in range(MIN_SEATS, MAX_SEATS + 1):
        raise ValueError(f"seats must be a whole number from {MIN_SEATS} to {MAX_SEATS}, not {seats!r}.")
    return MultiAgentEnv(int(seats), read_rules(rules or {}, int(seats)), checked_render_mode(render_mode))


class MultiAgentEnv(AECEnv[str, Observation, Action | None]):
    metadata = {"name": "gofish_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, seats: int, rules: Rules, render_mode: str | None = None) -> None:
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self.agents = []
        self.agent_selection = self.possible_agents[0]
        self.observation_spaces = {agent: observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: action_space() for agent in self.possible_agents}
        self._rules = rules
        self._seeds = DealSeeds()
        self._game: GameState | None = None
        self._history = History(seats)

    def observation_space(self, agent: str) -> Space[Observation]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Action | None]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds = DealSeeds(operator.index(seed))
        self._begin(self._playable_deal())

    def observe(self, agent: str) -> Observation:
        if not self._game:
            raise ResetNeeded("Call reset() before observe().")
        return observe(view_of(self._game, self.possible_agents.index(agent)), self._history)

    def step(self, action: Action | None) -> None:
        """Move for `agent_selection`. An illegal action raises `ValueError`, and changes nothing."""
        game = self._game
        if not game or not self.agents:
            raise ResetNeeded("No game is running. Call reset() before step().")
        if game.result:
            self._was_dead_step(action)
            return
        move = move_for(action, view_of(game, game.to_move))
        self._advance(play(game, game.to_move, move, _EVERY_SEAT_DECIDES))

    def render(self) -> str | None:
        """The table as `agent_selection` sees it."""
        if not self.render_mode:
            warnings.warn(NO_RENDER_MODE, stacklevel=2)
            return None
        if not self._game:
            raise ResetNeeded("Call reset() before render().")
        return table_text(self._game, self.possible_agents.index(self.agent_selection), self.possible_agents)

    def close(self) -> None:
        """There is nothing to release, but PettingZoo's checks demand this of an environment that renders."""

    def _playable_deal(self) -> Outcome:
        """Under some rules the deal itself can end the game. PettingZoo wants live agents, so skip those deals."""
        while True:
            game, events = deal(self._rules, self.max_num_agents, self._seeds.take())
            if not game.result:
                return game, events

    def _begin(self, dealt: Outcome) -> None:
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._history = History(self.num_agents)
        self._advance(dealt)

    def _advance(self, outcome: Outcome) -> None:
        game, events = outcome
        self._game = game
        self._history.add([as_seen_by(None, event) for event in events])
        self.agent_selection = self.possible_agents[game.to_move]
        if game.result:
            for seat, agent in enumerate(self.possible_agents):
                self.rewards[agent] = final_reward(seat, game.result.winners, self.max_num_agents)
                self.terminations[agent] = True
            self._accumulate_rewards()
