import random
from types import SimpleNamespace

import pytest

from gofish.domain.engine.rules import Rules
from gofish.domain.presenters.game import Game
from gofish.tools.arena.errors import FaultError
from gofish.tools.arena.function import move_from
from gofish.tools.arena.game import play_game
from gofish.tools.arena.match import play_match, seeds_for
from gofish.tools.arena.own_bot import OwnBot


def any_move(game):
    can = game["you"]["can"]
    if can["give"]:
        return "give", {"give": "one"}
    if can["lay"]:
        return "lay", {"rank": can["lay"][0]["rank"]}
    return "ask", {"rank": random.choice(can["ask"]["ranks"]), "target": random.choice(can["ask"]["targets"])}


def own(choose, game_over=lambda _: None):
    bot = SimpleNamespace(
        choose=lambda game: move_from(choose(game)), game_over=game_over, cause_of_refusal=lambda: None
    )
    return OwnBot("mine", bot)


def watched(games):
    return own(lambda game: games.append(game) or any_move(game))


def test_games_are_rounded_up_to_whole_deals():
    assert seeds_for(games=10, seats=4, first=7) == range(7, 10)


def test_every_deal_is_played_from_every_seat():
    games = []
    play_match([watched(games), "easy", "easy"], Rules(), [5])
    hands = {
        game["you"]["seat"]: tuple(event["cards"])
        for game in games
        for event in game["events"]
        if event["type"] == "started"
    }
    assert list(hands) == [0, 1, 2]
    assert len({card for hand in hands.values() for card in hand}) == 21


def test_shares_add_up_and_lie_in_their_intervals():
    standings = play_match(["medium", "easy", "easy"], Rules(), range(20))
    assert sum(each.win_share for each in standings) == pytest.approx(1)
    assert all(each.interval[0] < each.win_share < each.interval[1] for each in standings)
    assert standings[0].books > standings[1].books


def test_a_bot_against_itself_gets_exactly_its_share():
    assert [each.win_share for each in play_match(["medium"] * 2, Rules(), range(5))] == [0.5, 0.5]


def test_one_deal_gives_no_interval():
    assert play_match(["easy", "easy"], Rules(), [0])[0].interval is None


def test_a_seed_repeats_even_a_bot_that_uses_random():
    seated, rules = [own(any_move), "easy"], Rules(early_books=True)
    assert play_match(seated, rules, range(5)) == play_match(seated, rules, range(5))


def test_an_own_bot_gets_the_game_with_each_event_once_and_no_secret():
    games = []
    play_game(["medium", watched(games)], Rules(), 1, "id")
    events = [event for game in games for event in game["events"]]
    assert all(tuple(game) == Game.__struct_fields__ and game["turn"]["seat"] == 1 for game in games)
    assert [event["seq"] for event in events] == list(range(1, games[-1]["version"] + 1))
    assert {event["cards"] is None for event in events if event["type"] == "drew" and event["seat"] == 0} == {True}
    assert {game["turn"]["action"] for game in games} == {"ask", "give"}
    assert games[0]["seats"][0]["bot"] == "medium"


def test_a_body_is_read_as_the_api_reads_it():
    def loosely(game):
        if game["you"]["can"]["give"]:
            return ["give", {"give": "ALL", "if_version": game["version"]}]
        rank = game["you"]["can"]["ask"]["ranks"][0]
        return "ask", {"rank": int(rank) if rank.isdigit() else rank.lower(), "target": None}

    assert play_game([own(loosely), "easy"], Rules(), 1, "id").table.is_over


def test_a_whole_number_may_be_anything_with_an_index():
    class One:
        def __index__(self):
            return 1

    assert move_from(("ask", {"rank": "8", "target": One()})) == ("ask", {"rank": "8", "target": 1})


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (None, "returned None"),
        (("fish", {}), "returned"),
        (("ask", {"rank": {"8"}}), "returned"),
        (("ask", {"rnak": "8"}), "Did you mean rank"),
        (("ask", {"rank": "8", "target": 0}), "invalid_target"),
        (("give", {"give": "one"}), "wrong_action"),
    ],
)
def test_a_bad_answer_is_a_foul_with_its_seed(answer, complaint):
    with pytest.raises(FaultError, match=complaint) as error:
        play_game([own(lambda game: answer), "easy"], Rules(), 9, "id")
    assert error.value.seed == "9"
