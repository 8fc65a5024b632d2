import pytest

from tests.support.games import play_out, seated, seqs

ALL_ALTERNATIVES = {"hit_again": False, "early_books": True, "steal_on_miss": True, "lucky_draw": True}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"give_policy": "decide", "rules": {"end": "all_books"}},
        {"bots": ["easy", "medium", "hard"], "rules": ALL_ALTERNATIVES},
        {"bots": ["hard"] * 4, "give_policy": "one", "rules": {"book_size": 2, "end": "stock_or_hand"}},
    ],
)
def test_a_game_can_be_played_to_its_end_from_what_the_api_lists(ada, bo, options):
    game = play_out(seated(ada, bo, practice={"seed": "whole"}, **options), ada, bo)

    books = [len(seat["books"]) for seat in game["seats"]]
    assert game["result"]["winners"] == [seat for seat, count in enumerate(books) if count == max(books)]
    assert (game["status"], game["turn"]) == ("finished", None)
    assert game["you"]["can"] == {"ask": None, "give": None, "lay": None}
    assert seqs(bo.read(game, after=0)) == list(range(1, game["version"] + 1))
