"""Plays quick games, and records each ask of the learning seats for the fit."""

from typing import NamedTuple

import numpy as np
from numba import njit

from benchmarks.bots.compiled import make_compilable
from benchmarks.bots.quick_game import STOCK, TURN, ask, come_to_an_ask, deal
from benchmarks.bots.styles import SURE_FIRST, appeal
from gofish.domain.bots.hard.candidates import asks_to_weigh
from gofish.domain.bots.hard.features import (
    GameFeatures,
    RankFeatures,
    TargetFeatures,
    game_features,
    rank_features,
    target_features,
)
from gofish.domain.bots.hard.odds import odds_of
from gofish.domain.bots.hard.position import Position, cards_for_a_book
from gofish.domain.bots.notes import SHOWN, SINCE_EMPTY, SINCE_PASSED, page_of

make_compilable()

# Styles beyond the scripted ones.
LEARNER, EARLIER = 10, 11

GAME_WIDTH, RANK_WIDTH = len(GameFeatures._fields), len(RankFeatures._fields)
CHANCE = GAME_WIDTH + RANK_WIDTH
ASK_WIDTH = CHANCE + len(TargetFeatures._fields) + 1
TRUTH_WIDTH, SETTING_WIDTH = 24, GAME_WIDTH + 5
MOST_ASKS = 300
WORTH_OF_A_BOOK = 0.05  # beside 1 for a win: it steadies the fit, as it tells of lopsided games too


class Log(NamedTuple):
    asks: np.ndarray  # the features of every candidate of every decision
    starts: np.ndarray  # where each decision's candidates start
    chosen: np.ndarray
    truths: np.ndarray  # for the critic: where the cards of each rank really are
    settings: np.ndarray  # and the game at large
    following: np.ndarray  # the same seat's next decision, or -1
    rewards: np.ndarray  # after a seat's last decision


def empty_log(decisions: int) -> Log:
    room = decisions + MOST_ASKS
    return Log(
        np.zeros((room * 39, ASK_WIDTH), np.float32),
        np.zeros(room + 1, np.int64),
        np.zeros(room, np.int64),
        np.zeros((room, 13, TRUTH_WIDTH), np.float32),
        np.zeros((room, SETTING_WIDTH), np.float32),
        np.zeros(room, np.int64),
        np.zeros(room, np.float32),
    )


@njit
def seed(number):
    np.random.seed(number)


@njit
def play(rules, styles, gives_one, network, earlier, explore, log, logged):
    """Play one game, and return each seat's share of the win and the new length of the log."""
    game = deal(rules)
    latest = np.full(rules.seats, -1)
    for _ in range(MOST_ASKS):
        if not come_to_an_ask(game, rules):
            break
        position = _position(game, rules)
        seat, style = position.seat, styles[position.seat]
        if style <= SURE_FIRST:
            rank, target = _plain_ask(position, style)
        else:
            odds = odds_of(position)
            asks = asks_to_weigh(position, odds)
            if style < LEARNER:
                scores = np.array([appeal(style, position, odds, ask[0], ask[1]) for ask in asks])
            else:
                rows = _describe(position, odds, asks, log.asks[log.starts[logged] :])
                scores = _scores(rows, network if style == LEARNER else earlier)
            choice = _pick(scores, 1.0 if explore and style == LEARNER else 1e-5)
            rank, target = asks[choice]
            if explore and style == LEARNER:
                log.starts[logged + 1] = log.starts[logged] + len(asks)
                log.chosen[logged] = log.starts[logged] + choice
                _tell_the_truth(game, position, odds, styles, gives_one, log, logged)
                log.following[logged] = -1
                if latest[seat] >= 0:
                    log.following[latest[seat]] = logged
                latest[seat] = logged
                logged += 1
        ask(game, rules, rank, target, gives_one[target])
    winners = game.scores == game.scores.max()
    shares = winners / winners.sum()
    for seat in range(rules.seats):
        if latest[seat] >= 0:
            margin = (game.scores[seat] * rules.seats - game.scores.sum()) / (rules.seats - 1)
            log.rewards[latest[seat]] = shares[seat] + WORTH_OF_A_BOOK * margin
    return shares, logged


@njit
def _position(game, rules):
    seat = game.counters[TURN]
    return Position(
        seat,
        game.hands[seat],
        game.laid,
        game.card_counts,
        game.scores,
        game.counters[STOCK],
        game.notes,
        rules.book_size,
        rules.must_give_all,
        rules.hit_again,
        rules.early_books,
        rules.steal_on_miss,
        rules.lucky_draw,
        rules.ends_with_a_hand,
        rules.plays_out,
    )


@njit
def _plain_ask(position, style):
    """The ask of `easy` or `medium`, which need no odds."""
    best, choice = -1.0, (0, 0)
    for rank in range(13):
        for target in range(len(position.card_counts)):
            if position.held[rank] and position.card_counts[target] and target != position.seat:
                sure = style == SURE_FIRST and position.notes[page_of(target) + SHOWN + rank] > 0
                score = sure + np.random.random()
                if score > best:
                    best, choice = score, (rank, target)
    return choice


@njit
def _pick(scores, temperature):
    """Draw from the softmax of the scores."""
    best, choice = -np.inf, 0
    for index in range(len(scores)):
        score = scores[index] - temperature * np.log(-np.log(np.random.random()))
        if score > best:
            best, choice = score, index
    return choice


@njit
def _describe(position, odds, asks, rows):
    of_game = game_features(position)
    described, of_rank = asks[0][0], rank_features(position, odds, asks[0][0])
    for row, (rank, target) in enumerate(asks):
        if rank != described:
            described, of_rank = rank, rank_features(position, odds, rank)
        of_target = target_features(position, odds, rank, target)
        for column in range(GAME_WIDTH):
            rows[row, column] = of_game[column]
        for column in range(RANK_WIDTH):
            rows[row, GAME_WIDTH + column] = of_rank[column]
        for column in range(len(of_target)):
            rows[row, CHANCE + column] = of_target[column]
        rows[row, -1] = 1.0
    return rows[: len(asks)]


@njit(fastmath=True)
def _scores(rows, network):
    inner, outer = network
    scores = np.zeros(len(rows))
    for row in range(len(rows)):
        chance = rows[row, CHANCE]
        for unit in range(len(inner)):
            level = np.float32(0)
            for column in range(ASK_WIDTH):
                level += rows[row, column] * inner[unit, column]
            scores[row] += max(level, 0) * (chance * outer[0, unit] + (1 - chance) * outer[1, unit])
    return scores


@njit
def _tell_the_truth(game, position, odds, styles, gives_one, log, logged):
    """Describe the game with all hands open. The critic judges asks by it; the bot never sees it."""
    me, seats, notes = position.seat, len(styles), game.notes
    setting = log.settings[logged]
    setting[:] = 0
    for column in range(GAME_WIDTH):
        setting[column] = log.asks[log.starts[logged], column]
    for seat in range(seats):
        if seat != me:
            setting[-5] += (styles[seat] <= SURE_FIRST) / (seats - 1)
            setting[-4] += (styles[seat] >= LEARNER) / (seats - 1)
            setting[-3] += gives_one[seat] / (seats - 1)
            setting[-2] += (game.scores[me] - game.scores[seat]) / (seats - 1) / 4
    setting[-1] = 1
    for rank in range(13):
        truth, held = log.truths[logged, rank], game.hands[me, rank]
        truth[:] = 0
        if 4 - game.laid[rank] < cards_for_a_book(position):
            continue
        mine, top, in_hands = page_of(me) + rank, (me + 1) % seats, 0
        for step in range(1, seats):
            seat = (me + step) % seats
            in_hands += game.hands[seat, rank]
            if game.hands[seat, rank] > game.hands[top, rank]:
                top = seat
        theirs, most = page_of(top) + rank, game.hands[top, rank]
        truth[held] = truth[4 + most] = truth[8 + min(4 - game.laid[rank] - held - in_hands, 3)] = 1
        truth[12], truth[13] = notes[mine + SHOWN] > 0, notes[mine + SHOWN] / 2
        truth[14], truth[15] = notes[theirs + SHOWN] > 0, (notes[rank] - notes[mine + SHOWN]) / 2
        truth[16], truth[17] = min(notes[mine + SINCE_PASSED] / 64, 1), min(notes[mine + SINCE_EMPTY] / 64, 1)
        truth[18], truth[19] = (in_hands - most) / 2, game.laid[rank] / 2
        if most:
            truth[20] = odds.shares[top][rank] * 2
            truth[21] = ((top - me) % seats - 1) / (seats - 1)
            truth[22] = (game.scores[top] - game.scores[me]) / 4
            truth[23] = styles[top] <= SURE_FIRST
