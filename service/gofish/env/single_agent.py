"""The Gymnasium environment, in which the caller plays one seat and built-in bots play the others."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from gofish.domain.bots import STRATEGIES, Level
from gofish.domain.engine.game import GameState
from gofish.domain.engine.moves import Move
from gofish.domain.engine.rules import MAX_SEATS, Rules
from gofish.domain.engine.view import SeatView, as_seen_by, view_of
from gofish.domain.table import seating, turns
from gofish.domain.table.draft import Draft
from gofish.domain.table.events import TableEvent
from gofish.domain.table.opening import empty_table
from gofish.domain.table.state import Person, Setup, Table
from gofish.env.actions import ACTION_COUNT, Action, IllegalActionError, action_mask, action_space, move_for
from gofish.env.episodes import DealSeeds, final_reward
from gofish.env.history import History
from gofish.env.observation import Observation, observation_space, observe
from gofish.env.rendering import NO_RENDER_MODE, RENDER_MODES, checked_render_mode, table_text
from gofish.tools.arena.rules import read_rules

Step = tuple[Observation, float, bool, bool, dict[str, Any]]  # observation, reward, terminated, truncated, info

_LEARNER = Person("learner", "Learner")
_LEVELS: dict[str, Level] = {level: level for level in STRATEGIES}
_MASK_IGNORED = (
    "An action that the mask forbids has ended the episode as a loss. Most actions are illegal at any moment, so "
    'choose among those of observation["action_mask"]. With sb3-contrib, pass action_masks to predict(), and take '
    "evaluate_policy from sb3_contrib.common.maskable.evaluation."
)


def single_agent_env(
    opponents: Sequence[str] = ("medium",), rules: Mapping[str, object] | None = None, render_mode: str | None = None
) -> "SingleAgentEnv":
    """A Gymnasium environment against built-in bots, who sit after the learner in the order given."""
    names = [opponents] if isinstance(opponents, str) else list(opponents)
    if not 1 <= len(names) < MAX_SEATS or any(str(name).lower() not in _LEVELS for name in names):
        raise ValueError(f"opponents must be 1 to {MAX_SEATS - 1} of {', '.join(_LEVELS)}, not {opponents!r}.")
    levels = [_LEVELS[name.lower()] for name in names]
    return SingleAgentEnv(levels, read_rules(rules or {}, len(names) + 1), checked_render_mode(render_mode))


class _Episode:
    """One game. It is played at a table like the service's and the arena's, so the bots move as they do there."""

    def __init__(self, opponents: Sequence[Level], rules: Rules, seat: int, seed: str) -> None:
        seats = len(opponents) + 1
        self.seat = seat
        self.is_over = False
        self.history = History(seats)
        draft = Draft(empty_table("episode", Setup(seats, rules), now=0, secret=b"", seed=seed), now=0)
        for each in range(seats):
            if each == seat:
                seating.seat_person(draft, _LEARNER, "decide")
            else:
                seating.seat_bot(draft, opponents[(each - seat) % seats - 1])
        self._keep(draft)

    @property
    def game(self) -> GameState:
        assert self._table.game  # a full table is dealt at once
        return self._table.game

    @property
    def view(self) -> SeatView:
        return view_of(self.game, self.seat)

    def observe(self) -> Observation:
        return observe(self.view, self.history)

    def render(self) -> str:
        names = [sitter.bot or "learner" for sitter in self._table.seats]
        text = table_text(self.game, self.seat, names)
        return f"{text}\nlearner chose an illegal action, and lost." if self.is_over and not self.game.result else text

    def play(self, move: Move) -> None:
        """Make the learner's move, and the bots' replies."""
        draft = Draft(self._table, now=0)
        turns.move(draft, self.seat, move)
        turns.let_bots_play(draft)
        self._keep(draft)

    def _keep(self, draft: Draft) -> None:
        self._table: Table = draft.table
        events = (entry.event for entry in draft.entries)
        self.history.add(as_seen_by(None, event) for event in events if not isinstance(event, TableEvent))


class SingleAgentEnv(Env[Observation, Action]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(self, opponents: Sequence[Level], rules: Rules, render_mode: str | None = None) -> None:
        self.render_mode = render_mode
        self.observation_space = observation_space()
        self.action_space = action_space()
        self._opponents = opponents
        self._rules = rules
        self._seats = len(opponents) + 1
        self._seeds = DealSeeds()
        self._episode: _Episode | None = None
        self._has_warned_of_masks = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal, and play up to the learner's first move. `info["seat"]` is where the learner sits."""
        super().reset(seed=seed)
        if seed is not None:
            self._seeds = DealSeeds(seed)
        while True:
            seat = int(self.np_random.integers(self._seats))
            episode = _Episode(self._opponents, self._rules, seat, self._seeds.take())
            if not episode.game.result:  # a short game can end before the learner has a move
                self._episode = episode
                return episode.observe(), {"seat": seat}

    def step(self, action: Action) -> Step:
        """An illegal action loses the game instead of raising, because Gymnasium's checker ignores the mask."""
        episode = self._episode
        if not episode or episode.is_over:
            raise ResetNeeded("No game is running. Call reset() before step().")
        try:
            move = move_for(action, episode.view)
        except IllegalActionError:
            if not self._has_warned_of_masks:
                self._has_warned_of_masks = True
                warnings.warn(_MASK_IGNORED, stacklevel=1)  # From one place, so Python shows it once for all copies.
            return self._end(episode, winners=(), is_illegal=True)
        episode.play(move)
        if result := episode.game.result:
            return self._end(episode, result.winners, is_illegal=False)
        return episode.observe(), 0.0, False, False, {"illegal": False}

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal, under the name and type that sb3-contrib looks for. None are between games."""
        if not self._episode or self._episode.is_over:
            return np.zeros(ACTION_COUNT, np.bool_)
        return action_mask(self._episode.view).astype(np.bool_)

    def render(self) -> Any:
        """The table as the learner sees it, as text."""
        if not self.render_mode:
            warnings.warn(NO_RENDER_MODE, stacklevel=2)
            return None
        if not self._episode:
            raise ResetNeeded("Call reset() before render().")
        return self._episode.render()

    def _end(self, episode: _Episode, winners: tuple[int, ...], *, is_illegal: bool) -> Step:
        episode.is_over = True
        observation = episode.observe()
        observation["action_mask"][:] = 0  # after an illegal action the engine's game is still running
        return observation, final_reward(episode.seat, winners, self._seats), True, False, {"illegal": is_illegal}
