"""Train an agent against the `medium` bot, then enter it in the arena: python train.py [--steps N] [--games N]

It needs the extra `env`, PyTorch and sb3-contrib; docs/learning.md says how to install them. The agent is saved as
agent.zip in the current directory. From there, `path/to/train.py` plays it wherever a bot can be named.
"""

import argparse
import subprocess
import sys
import time
from functools import cache

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env

from gofish.env import as_bot, single_agent_env

AGENT = "agent.zip"
PARALLEL_GAMES = 64  # The network chooses for all of them in one call, which costs little more than for one.

torch.set_num_threads(1)  # The network is so small that more threads only get in each other's way.


class ShowProgress(BaseCallback):
    def _on_rollout_end(self):
        if rewards := [game["r"] for game in self.model.ep_info_buffer]:
            share = sum(rewards) / len(rewards) + 0.5  # A reward is the share of the win, less an even share.
            print(f"{self.num_timesteps:9,} steps: won {share:.0%} of the last {len(rewards):,} games", flush=True)

    def _on_step(self):
        return True


def train(steps, seed):
    model = MaskablePPO(
        "MultiInputPolicy",
        make_vec_env(single_agent_env, PARALLEL_GAMES, env_kwargs={"opponents": ["medium"]}),
        n_steps=128,
        batch_size=1024,
        n_epochs=4,
        learning_rate=lambda remaining: 2e-3 * max(remaining, 0),
        gamma=1.0,  # The only reward comes at the end, and a late win is as good as an early one.
        stats_window_size=1000,
        device="cpu",
        seed=seed,
    )
    return model.learn(steps, callback=ShowProgress())


@cache
def saved_agent():
    return MaskablePPO.load(AGENT, device="cpu")


def policy(observation):
    action, _ = saved_agent().predict(observation, action_masks=observation["action_mask"], deterministic=True)
    return action


choose = as_bot(policy)


def main():
    parser = argparse.ArgumentParser(description="Train an agent against the medium bot, and enter it in the arena.")
    parser.add_argument("--steps", type=int, default=500_000, help="moves to learn from (default: %(default)s)")
    parser.add_argument("--games", type=int, default=1000, help="games to play in the arena (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=1_000_000, help="of the training (default: %(default)s)")
    options = parser.parse_args()

    model = train(options.steps, options.seed)
    model.save(AGENT)
    print(f"Saved {AGENT} after {model.num_timesteps:,} steps and {time.process_time():.0f} s of CPU.", flush=True)

    arena = [
        sys.executable,
        "-m",
        "gofish",
        "arena",
        f"agent={__file__}",
        "medium",
        "--games",
        str(options.games),
    ]
    sys.exit(subprocess.call(arena))


if __name__ == "__main__":
    main()
