"""Proximal policy optimisation of the hard bot's network, with a critic that sees every hand."""

import numpy as np
from numba import njit

from benchmarks.bots.rollouts import ASK_WIDTH, CHANCE, SETTING_WIDTH, TRUTH_WIDTH, Log

CLIP = 0.2
TRACE = 0.75  # how far an ask is judged by what really followed, and not by the critic
BATCH = 1024
CRITIC_UNITS = 48


class Adam:
    def __init__(self, weights: tuple[np.ndarray, ...]) -> None:
        self.weights = weights
        self.means = [np.zeros_like(layer) for layer in weights]
        self.squares = [np.zeros_like(layer) for layer in weights]
        self.steps = 0

    def climb(self, slopes: tuple[np.ndarray, ...], rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.995**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for layer, slope, mean, square in zip(self.weights, slopes, self.means, self.squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.005 * (slope * slope - square)
            layer += rate * mean / (np.sqrt(square) + 1e-8)


class Policy:
    """The network of `gofish.domain.bots.hard.network`, as arrays."""

    def __init__(self, units: int, random: np.random.Generator) -> None:
        self.weights = (_layer(random, units, ASK_WIDTH), _layer(random, 2, units) * 0.1)
        self.adam = Adam(self.weights)

    def chances(self, log: Log, first: int, last: int) -> tuple[np.ndarray, ...]:
        """How likely each candidate of these decisions is to be picked, and the steps on the way."""
        inner, outer = self.weights
        rows, starts = log.asks[log.starts[first] : log.starts[last]], log.starts[first : last + 1]
        starts, sizes = starts[:-1] - starts[0], np.diff(starts)
        levels = np.maximum(rows @ inner.T, 0)
        outcomes = np.stack([rows[:, CHANCE], 1 - rows[:, CHANCE]], axis=1)
        worths = (levels @ outer.T) * outcomes
        scores = worths[:, 0] + worths[:, 1]
        odds = np.exp(np.maximum(scores - np.maximum.reduceat(scores, starts).repeat(sizes), -30))
        return odds / np.add.reduceat(odds, starts).repeat(sizes), rows, levels, outcomes, starts, sizes

    def improve(self, log: Log, gains: np.ndarray, rate: float, curiosity: float) -> None:
        batches = [(first, first + BATCH) for first in range(0, len(gains) - BATCH + 1, BATCH)]
        picked = {first: log.chosen[first:last] - log.starts[first] for first, last in batches}
        before = {first: self.chances(log, first, last)[0][picked[first]] for first, last in batches}
        for first, last in batches:
            chances, rows, levels, outcomes, starts, sizes = self.chances(log, first, last)
            ratio, gain = chances[picked[first]] / before[first], gains[first:last]
            push = np.where(np.sign(gain) * (ratio - 1) > CLIP, 0, ratio * gain)
            by_score = -chances * push.repeat(sizes)
            by_score[picked[first]] += push
            surprise = -chances * np.log(chances)
            by_score += curiosity * (surprise - chances * np.add.reduceat(surprise, starts).repeat(sizes))
            by_worth = outcomes * by_score[:, None]
            by_level = by_worth @ self.weights[1]
            by_level *= levels > 0
            self.adam.climb((by_level.T @ rows, by_worth.T @ levels), rate)


class Critic:
    """Expects a seat's reward: it judges each rank, adds the ranks up, and judges the sum."""

    def __init__(self, random: np.random.Generator) -> None:
        widths = (TRUTH_WIDTH, SETTING_WIDTH, CRITIC_UNITS, SETTING_WIDTH)
        last = _layer(random, 1, CRITIC_UNITS)[0] * 0.1
        self.weights = (*(_layer(random, CRITIC_UNITS, width) for width in widths), last)
        self.adam = Adam(self.weights)

    def values(self, log: Log, batch: slice) -> tuple[np.ndarray, ...]:
        of_truth, of_setting, of_sum, of_setting_again, last = self.weights
        truths, settings = log.truths[batch].reshape(-1, TRUTH_WIDTH), log.settings[batch]
        ranks = truths @ of_truth.T
        summed = _add_up_ranks(ranks, settings @ of_setting.T)
        levels = np.maximum(summed @ of_sum.T + settings @ of_setting_again.T, 0)
        return levels @ last, truths, settings, ranks, summed, levels

    def gains(self, log: Log, logged: int, rate: float) -> np.ndarray:
        """How much better than expected each decision turned out. The critic then learns from that."""
        batches = [slice(first, min(first + BATCH // 2, logged)) for first in range(0, logged, BATCH // 2)]
        expected = np.concatenate([self.values(log, batch)[0] for batch in batches])
        gains = _look_ahead(expected, log.following, log.rewards)
        for batch in batches[:-1]:
            values, truths, settings, ranks, summed, levels = self.values(log, batch)
            error = expected[batch] + gains[batch] - values
            by_level = error[:, None] * self.weights[4] * (levels > 0)
            by_setting = _share_among_ranks(ranks, by_level @ self.weights[2])
            slopes = (ranks.T @ truths, by_setting.T @ settings, by_level.T @ summed, by_level.T @ settings)
            self.adam.climb((*slopes, error @ levels), rate)
        return (gains - gains.mean()) / gains.std()


def _layer(random: np.random.Generator, units: int, inputs: int) -> np.ndarray:
    return (random.standard_normal((units, inputs)) / inputs**0.5).astype(np.float32)


@njit(fastmath=True)
def _add_up_ranks(ranks, settings):
    """Activate `ranks` in place, and sum each decision's thirteen."""
    summed = np.zeros_like(settings)
    for row in range(len(ranks)):
        rank, setting, total = ranks[row], settings[row // 13], summed[row // 13]
        for unit in range(CRITIC_UNITS):
            rank[unit] = max(rank[unit] + setting[unit], np.float32(0))
            total[unit] += rank[unit] * np.float32(0.25)
    return summed


@njit(fastmath=True)
def _share_among_ranks(ranks, by_sum):
    """The way back through `_add_up_ranks`, which leaves the slopes in `ranks`."""
    by_setting = np.zeros_like(by_sum)
    for row in range(len(ranks)):
        rank, slope, total = ranks[row], by_sum[row // 13], by_setting[row // 13]
        for unit in range(CRITIC_UNITS):
            rank[unit] = slope[unit] * np.float32(0.25) * np.float32(rank[unit] > 0)
            total[unit] += rank[unit]
    return by_setting


@njit
def _look_ahead(expected, following, rewards):
    gains = np.zeros_like(expected)
    for now in range(len(expected) - 1, -1, -1):
        then = following[now]
        gains[now] = (rewards[now] if then < 0 else expected[then] + TRACE * gains[then]) - expected[now]
    return gains
