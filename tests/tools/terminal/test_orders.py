import pytest

from gofish.tools.terminal.orders import CommandError, read_order
from tests.support.games import dealt, seated


@pytest.fixture
def table(api):
    def make(*names):
        players = [api.sign_up(name) for name in ("Ada", *names)]
        return seated(*players, practice={"seed": "orders"})

    return make


def test_with_one_opponent_a_rank_is_enough(table):
    game = table("Bo")

    for line, rank in {"8": "8", " Queens ": "queens", "any 8?": "8", "ask for sixes": "sixes", "KIZ": "kiz"}.items():
        assert read_order(line, game) == ("ask", {"rank": rank})


def test_a_player_is_named_as_people_name_one(table):
    game = table("Bo", "Bob", "Gül Işık", "Queen", "8")
    meanings = {
        "bo queens": (1, "queens"),
        "BOB, any queens?": (2, "queens"),
        "ask bo for 8": (1, "8"),
        "8 bob": (2, "8"),
        "queens from g": (3, "queens"),
        "gul isik 10": (3, "10"),
        "Gül k": (3, "k"),
        "queen 8": (4, "8"),
        "bo queen": (1, "queen"),
        "q bo": (1, "q"),
        "2 3": (2, "3"),
        "5 8": (5, "8"),
    }

    for line, (target, rank) in meanings.items():
        assert read_order(line, game) == ("ask", {"rank": rank, "target": target}), line


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("8", r"1 for Bo, 2 for Bo \(2\), 3 for Bea"),
        ("b 8", r"1 for Bo or 2 for Bo \(2\)"),
        ("b 8", "more than one player"),
        ("zed 8", "Type a name or seat number"),
        ("ask", "Type a name or seat number"),
        ("!!", "Type a name or seat number"),
        ("all", "It is your turn to ask"),
        ("lay", "Type lay and a rank"),
    ],
)
def test_a_line_with_no_one_meaning_gets_advice(table, line, advice):
    with pytest.raises(CommandError, match=advice):
        read_order(line, table("Bo", "Bo", "Bea"))


def test_a_lay_takes_its_count_on_either_side(table):
    game = table("Bo")

    assert read_order("lay eights", game) == ("lay", {"rank": "eights"})
    for line, rank in {
        "lay 8 2": "8",
        "lay two eights": "eights",
        "lay 2 8": "8",
        "lay 3 2": "3",
        "lay two 3": "3",
    }.items():
        assert read_order(line, game) == ("lay", {"rank": rank, "count": 2})


def test_while_a_give_is_awaited_only_the_giver_may_answer(ada, bo):
    game = seated(ada, bo, **dealt("8C 2C 3C / 8D 8H 4C"))
    assert bo.set_policy(game, "decide").ok
    asked = ada.post(game, "ask", rank="8").ok

    for line, amount in {"one": "one", "1": "one", "Give ALL": "all", "give one card": "one"}.items():
        assert read_order(line, bo.read(game)) == ("give", {"give": amount})
    with pytest.raises(CommandError, match="Type one or all"):
        read_order("8", bo.read(game))
    with pytest.raises(CommandError, match="not your move"):
        read_order("all", asked)


def test_namesakes_are_told_apart_by_their_labels(table):
    game = table("Bo", "Bo")
    assert [read_order(line, game)[1]["target"] for line in ("bo 8", "bo (2) 8")] == [1, 2]
