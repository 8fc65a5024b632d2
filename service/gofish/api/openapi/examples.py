"""Examples of answers, made by playing a small game, so that they cannot drift from the truth."""

from typing import Any

from msgspec import json
from msgspec.structs import replace

from gofish.api.converters import GameIdConverter, TokenIdConverter, TournamentIdConverter
from gofish.domain.engine.rules import Rules
from gofish.domain.players import Profile, Token
from gofish.domain.presenters.game import GamePage, show_game
from gofish.domain.presenters.hint import Hint, HintBody
from gofish.domain.presenters.language import ENGLISH
from gofish.domain.presenters.notice import FeedPage, show_notice
from gofish.domain.presenters.player import (
    PlayerPage,
    Ticket,
    TokenList,
    show_issued_token,
    show_player,
    show_player_with_token,
    show_token,
)
from gofish.domain.presenters.presence import show_presence
from gofish.domain.presenters.record import show_record
from gofish.domain.presenters.results import LadderPage, ResultPage, show_result, show_standing, show_stats
from gofish.domain.presenters.tournament import TournamentPage, show_round, show_standings, show_summary, show_you
from gofish.domain.ratings import RatedFinish, rate
from gofish.domain.replay.steps import replay_of
from gofish.domain.table import commands
from gofish.domain.table.draft import Draft
from gofish.domain.table.finish import FinalSeat, Finish
from gofish.domain.table.notices import summary_of
from gofish.domain.table.opening import empty_table
from gofish.domain.table.state import DAY, MATCH_LADDER, Person, Practice, Setup, Viewer
from gofish.domain.tournament import commands as tournament_commands
from gofish.domain.tournament.progress import advance
from gofish.domain.tournament.state import Plan

GAME_ID = GameIdConverter.example
_ADA = Person("p4w8c2hd6r0t", "Ada")
_NOW = 1_800_000_000_000


def answer_examples() -> dict[str, Any]:
    """An example of each answer, under the name of its schema."""
    deck = ("8C", "8S", "8D", "2C", "8H", "5D", "3C", "KH")
    setup = Setup(rules=Rules(hand_size=4), practice=Practice("example", deck))
    draft = Draft(empty_table(GAME_ID, setup, _NOW, secret=b"", seed=""), _NOW)
    commands.Open(setup, bots=("medium",)).perform(draft, _ADA)
    dealt = draft.version
    commands.Ask("8").perform(draft, _ADA)
    playing = draft.sealed(30 * DAY)
    viewer, profile = Viewer(_ADA.id), Profile(_ADA.id, _ADA.name, _NOW, b"")
    token = Token(TokenIdConverter.example, "phone", _NOW, _NOW + DAY)
    game = show_game(playing, viewer, draft.entries[dealt:], ENGLISH)
    notice = show_notice("game.changed", summary_of(playing, after=dealt))
    commands.Leave().perform(draft, _ADA)
    record = show_record(draft.sealed(30 * DAY), viewer, draft.entries)
    examples = (
        game,
        GamePage([show_game(playing, viewer, (), ENGLISH)], next_cursor=None),
        record,
        replay_of(record, seat=0, language=ENGLISH),
        Hint("ask", HintBody(target=1, rank="8"), "Marlin asked for eights and has given none away."),
        show_player(profile),
        PlayerPage([show_player(profile)], next_cursor=None),
        show_presence(playing, {_ADA.id}),
        show_player_with_token(profile, "your-token"),
        show_issued_token(token, "their-token"),
        TokenList([show_token(token)]),
        Ticket("your-ticket"),
        notice,
        FeedPage([notice], next_cursor=f"{_NOW}-0-5f3a9c1e"),
        *_after_a_rated_win(),
        *_in_a_first_round(profile),
    )
    return {type(example).__name__: json.decode(json.encode(example)) for example in examples}


def _after_a_rated_win() -> tuple[object, ...]:
    seats = (FinalSeat(_ADA.id, None, None, 7, False), FinalSeat(None, "medium", "Marlin", 4, False))
    finish = Finish(GAME_ID, _NOW, "stock_empty", MATCH_LADDER, (0,), seats)
    ratings, changes = rate(finish, {})
    standing = show_standing(MATCH_LADDER, 1, _ADA.id, _ADA.name, ratings[_ADA.id])
    return (
        ResultPage([show_result(RatedFinish(finish, changes), _ADA.id, {_ADA.id: _ADA.name}, None)], next_cursor=None),
        show_stats(ratings[_ADA.id].tally, [standing]),
        LadderPage(MATCH_LADDER, 1, [standing], standing, next_cursor=None),
    )


def _in_a_first_round(profile: Profile) -> tuple[object, ...]:
    viewer = Viewer(profile.id)
    opening = tournament_commands.Open(Plan("Friday club", rounds=3), bots=("medium",))
    state = opening.perform(viewer, TournamentIdConverter.example, b"", _NOW * 1000)
    for command in (tournament_commands.Join(), tournament_commands.Start()):
        state = advance(command.perform(state, viewer, _NOW), _NOW)
    state = replace(state.with_table(0, dealt=(0,)), version=4)
    summary, first = show_summary(state, show_you(state, viewer, state.current_games())), show_round(state, 1)
    return (
        replace(summary, standings=show_standings(state, {profile.id: profile}), tables=first.tables),
        TournamentPage([summary], next_cursor=None),
        first,
    )
