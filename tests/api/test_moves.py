import pytest

from tests.support.games import dealt, seated, types

POSITION = "2C 8C 8D / 8H 8S KS"


def test_a_refusal_says_what_to_do_and_changes_nothing(ada, bo):
    game = seated(ada, bo, **dealt("3C 8C JD / 8H 8S KS"))
    reply = ada.post(game, "ask", rank="K")
    assert (reply.status, reply.json["detail"]) == (422, "You hold no kings. You can ask for 3, 8 or J.")
    assert reply.json["type"] == "/docs#rank_not_held"
    assert ada.read(game) == game


def test_deciding_holds_the_game_for_the_giver(ada, bo):
    game = seated(ada, bo, **dealt(POSITION))
    bo.set_policy(game, "decide")
    asked = ada.post(game, "ask", rank="8").ok
    assert asked["turn"] == {"seat": 1, "action": "give", "asker": 0, "rank": "8", "deadline": None}
    assert bo.set_policy(game, "all").ok["you"]["can"] == {"ask": None, "give": ["one", "all"], "lay": None}
    assert [player.post(game, "ask", rank="8").code for player in (ada, bo)] == ["not_your_turn", "wrong_action"]
    given = bo.post(game, "give", give="one").ok
    assert (types(given), given["events"][0]["count"], given["turn"]["seat"]) == ("received", 1, 0)


def test_a_lay_without_a_count_lays_all_that_are_held(ada, bo):
    game = seated(ada, bo, **dealt("2C 8C 8D 8H / 3C 4C 8S KS", early_books=True))
    assert game["you"]["can"]["lay"] == [{"rank": "8", "counts": [2, 3]}]
    assert [ada.post(game, "lay", rank=rank).code for rank in ("2", "K")] == ["too_few_cards", "rank_not_held"]
    assert ada.post(game, "lay", rank="8").ok["seats"][0]["books"] == [{"rank": "8", "cards": ["8C", "8D", "8H"]}]


def test_a_target_is_needed_only_when_there_is_a_choice(ada, bo, cy):
    game = seated(ada, bo, cy, **dealt(f"{POSITION} / 2D 3D 4D"))
    assert ada.post(game, "ask", rank="8").json["detail"] == "Say whom you ask, as target. You can ask seat 1 or 2."
    assert ada.post(game, "ask", rank="2", target=cy.id).ok["events"][0]["target"] == 2
    assert ada.post(game, "ask", rank="8", target="1").ok["events"][0]["target"] == 1


def test_the_bots_replies_come_in_the_same_answer(ada):
    game = ada.create(bots=["medium"], **dealt("2C 3C 4C / 5C 6C 7C", stock="KS QS"))
    assert types(ada.post(game, "ask", rank="2").ok) == "asked missed drew asked missed drew"


def test_checks_run_in_the_documented_order(api, ada, bo, cy):
    game, waiting = seated(ada, bo, **dealt(POSITION)), ada.create()
    path = f"/v1/games/{game['id']}/ask"
    wrong_token = {"Authorization": f"Bearer {ada.token[:-8]}00000000"}
    refusals = [
        api.call("PUT", path, b"{" * 20_000),
        api.call("POST", path, b"{" * 20_000),
        api.call("POST", path, b"{", headers=wrong_token),
        cy.call("POST", "/v1/games/nowhere/ask", b"{"),
        cy.post({"id": "nowhere"}, "ask", rank="1"),
        cy.post({"id": "nowhere"}, "ask", rank="K"),
        cy.post(game, "ask", rank="K", if_version=0),
        ada.post(waiting, "ask", rank="K", if_version=0),
        ada.post(waiting, "ask", rank="K"),
        bo.post(game, "give", give="one"),
        ada.post(game, "lay", rank="K"),
        ada.post(game, "ask", rank="K", target=0),
    ]
    assert [reply.code for reply in refusals] == [
        *("method_not_allowed", "body_too_large", "unauthenticated", "malformed_body", "invalid_request"),
        *("game_not_found", "not_seated", "stale_version", "game_not_started", "not_your_turn", "wrong_action"),
        "invalid_target",
    ]


@pytest.mark.parametrize("action", ["join", "leave", "bots", "start", "ask"])
def test_an_ended_game_is_over_whatever_is_tried(ada, action):
    game = ada.create(bots=["easy"])
    while game["status"] == "playing":
        game = ada.post(game, "ask", rank=game["you"]["can"]["ask"]["ranks"][0]).ok
    assert ada.post(game, action, **({"rank": "8"} if action == "ask" else {})).code == "game_over"


@pytest.mark.parametrize("lang", ["en", "tr"])
def test_hints_can_be_followed_through_a_whole_game_and_change_nothing(ada, lang):
    options = {"give_policy": "decide", "rules": {"early_books": True}, "practice": {"seed": "hints"}}
    game, actions = ada.create(bots=["medium", "easy"], **options), set()
    while game["status"] == "playing":
        hint = ada.get(game, "hint", lang=lang).ok
        assert hint["why"]
        assert ada.get(game, "hint", lang=lang).ok == hint
        actions.add(hint["action"])
        game = ada.post(game, hint["action"], **hint["body"], if_version=game["version"]).ok
    assert actions == {"ask", "give", "lay"}
    assert ada.get(game, "hint").code == "game_over"


def test_a_hint_is_only_for_the_seat_to_move_at_a_table_with_hints(ada, bo, cy):
    game = seated(ada, bo, visibility="unlisted")
    assert [player.get(game, "hint").code for player in (bo, cy)] == ["not_your_turn", "not_seated"]
    assert ada.get(ada.create(hints=False), "hint").code == "hints_off"
    assert ada.get(ada.create(), "hint").code == "game_not_started"
