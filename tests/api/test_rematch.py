import pytest

from gofish.errors import ServiceError
from gofish.store import keys
from tests.support.games import play_out, seated, types

QUICK = {"rules": {"book_size": 2, "hand_size": 3, "end": "stock_or_hand"}}


@pytest.fixture
def old(ada, bo):
    game = seated(ada, bo, bots=["hard"], max_seats=5, turn_seconds=90, hints=False, practice={"seed": "x"}, **QUICK)
    return play_out(ada.post(game, "start").ok, ada, bo)


def test_the_first_call_opens_the_same_table_and_later_calls_join_it(ada, bo, old):
    reply = bo.post(old, "rematch")
    new = reply.json
    assert (reply.status, new["status"], new["max_seats"], new["is_practice"]) == (200, "waiting", 3, False)
    assert all(new[key] == old[key] for key in ("rules", "turn_seconds", "hints", "visibility"))
    stamped = ada.read(old, after=old["version"])
    assert (stamped["rematch_id"], types(stamped), stamped["events"][0]["game_id"]) == (new["id"], "rematch", new["id"])

    joined = ada.post(old, "rematch").ok
    assert [seat["name"] for seat in joined["seats"]] == ["Bo", "Marlin", "Ada"]
    assert bo.post(old, "rematch").ok["id"] == joined["id"] == new["id"]
    assert ada.read(old)["version"] == old["version"] + 1


def test_only_the_old_games_players_may_come(ada, bo, cy):
    game = seated(ada, bo, visibility="public")
    assert ada.post(game, "rematch").code == "game_not_finished"
    play_out(game, ada, bo)
    assert cy.post(game, "rematch").code == "not_seated"
    new = ada.post(game, "rematch").ok
    assert (new["visibility"], cy.post(new, "join").code, bo.post(new, "join").code) == (
        "unlisted",
        "not_invited",
        None,
    )


def test_a_repeat_is_a_replay_even_with_a_version_that_it_made_stale(ada, bo, old):
    first, repeat = (ada.post(old, "rematch", key="k", if_version=old["version"]) for _ in range(2))
    assert (repeat.json, repeat.headers["Idempotent-Replayed"]) == (first.json, "true")
    assert bo.post(old, "rematch", if_version=old["version"]).code == "stale_version"
    assert ada.post(first.json, "leave", key="k").ok["status"] == "cancelled"


def test_a_failure_between_its_two_steps_is_mended_by_a_repeat(ada, old, backend, monkeypatch):
    real_commit = backend.services.committer.commit

    def failing_on_the_old_game(game_id, *rest):
        if game_id == old["id"]:
            raise ServiceError("unavailable", "Gone.")
        return real_commit(game_id, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(backend.services.committer, "commit", failing_on_the_old_game)
        assert ada.post(old, "rematch", key="k").status == 503
    new = ada.post(old, "rematch", key="k").ok
    assert (ada.read(old)["rematch_id"], len(ada.games()["games"])) == (new["id"], 2)


def test_a_cancelled_rematch_is_followed_by_another_but_not_by_a_repeat(ada, bo, old):
    first = ada.post(old, "rematch", key="k").ok
    ada.post(first, "leave")
    second = bo.post(old, "rematch").ok
    assert (second["status"], second["you"]["seat"]) == ("waiting", 0)
    assert ada.post(old, "rematch", key="k").ok["id"] == first["id"] != second["id"]
    assert ada.read(old)["rematch_id"] == ada.post(old, "rematch").ok["id"] == second["id"]


def test_an_expired_rematchs_id_is_not_used_again_and_rematches_are_bounded(ada, old, store):
    ids = []
    for _ in range(10):
        ids.append(ada.post(old, "rematch").ok["id"])
        store.delete(*keys.of_game(ids[-1]))
    assert (len(set(ids)), ada.post(old, "rematch").code) == (10, "game_over")


def test_each_player_keeps_their_give_policy(ada, bo):
    game = seated(ada, bo, give_policy="one", **QUICK)
    bo.set_policy(game, "decide")
    play_out(game, ada, bo)
    assert [who.post(game, "rematch").ok["you"]["give_policy"] for who in (bo, ada)] == ["decide", "one"]
