"""Opening a tournament, entering it, and what its organizer may do."""

import csv
import io
from dataclasses import replace

import pytest

from gofish.domain.tournament.state import MAX_ENTRANTS
from gofish.services.tournaments import commit
from gofish.store import keys
from tests.support.admin import ADMIN_KEY, acting
from tests.support.tournaments import act, game_of, get, hold, play_round, read, standing_of, started

ACTIONS = {"join": {}, "leave": {}, "entry": {"is_entry_open": False}, "start": {}, "remove": {"entrant": 0}, "end": {}}


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,), signup_rate_limit=0, rate_limit=0)


@pytest.fixture
def admin(api):
    return replace(api, token=ADMIN_KEY)


def listed(caller, **query):
    return [each["id"] for each in caller.call("GET", "/v1/tournaments", **query).ok["tournaments"]]


def test_a_name_alone_opens_a_swiss_whose_organizer_does_not_play(ada, bo):
    reply = ada.call("POST", "/v1/tournaments", {"name": "x" * 64})
    tournament = reply.ok
    assert (reply.status, reply.headers["Location"]) == (201, f"/v1/tournaments/{tournament['id']}")
    expected = {
        "organizer_id": ada.id,
        "status": "waiting",
        "format": "swiss",
        "rounds": 5,
        "table_size": 2,
        "games": 1,
        "turn_seconds": 30,
        "pause_seconds": 30,
        "ladder": None,
        "is_entry_open": True,
        "round": 0,
        "next_round_at": None,
        "standings": [],
        "tables": [],
        "you": {"entrant": None, "status": None, "is_organizer": True, "game_id": None, "give_policy": None},
    }
    assert {name: tournament[name] for name in expected} == expected
    assert read(bo, {"id": tournament["id"].upper()}) == tournament | {"you": None}
    assert [get(bo, {"id": each}).code for each in ("0" * 12, "club")] == ["tournament_not_found"] * 2


def test_a_form_means_the_same_as_json(ada):
    form = b"name=Class&format=Round_Robin&games=20&bots=medium,hard&rules.hand_size=5&is_entry_open=false"
    tournament = ada.call("POST", "/v1/tournaments", form).ok
    assert [tournament[name] for name in ("format", "rounds", "games", "is_entry_open")] == [
        *("round_robin", None, 20, False)
    ]
    bots = [(each["entrant"], each["name"], each["bot"]) for each in tournament["standings"]]
    assert bots == [(0, "Marlin", "medium"), (1, "Pike", "hard")]


def test_bad_choices_are_named_and_store_nothing(ada, admin, store):
    before = set(store.scan_iter())
    for options, pointer in [
        ({"name": None}, "/name"),
        ({"name": "x" * 65}, "/name"),
        ({"rounds": 16}, "/rounds"),
        ({"games": 5}, "/games"),
        ({"turn_seconds": 0}, "/turn_seconds"),
        ({"pause_seconds": 86_401}, "/pause_seconds"),
        ({"bots": ["easy"] * 4}, "/bots"),
        ({"format": "round_robin", "rounds": 5}, "/rounds"),
        ({"format": "round_robin", "table_size": 2}, "/table_size"),
        ({"format": "round_robin", "games": 21}, "/games"),
        ({"table_size": 6, "rules": {"hand_size": 9}}, "/rules/hand_size"),
        ({"ladder": "match"}, "/ladder"),
    ]:
        reply = admin.call("POST", "/v1/tournaments", {"name": "x"} | options)
        assert (reply.status, [error["pointer"] for error in reply.json["errors"]]) == (422, [pointer])
    assert ada.call("POST", "/v1/tournaments", {"name": "x", "ladder": "club"}).code == "admin_only"
    assert set(store.scan_iter()) == before


def test_a_player_holds_ten_that_are_not_over_and_the_admin_any_number(ada, admin, store):
    held = [hold(ada) for _ in range(10)]
    assert ada.call("POST", "/v1/tournaments", {"name": "x"}).code == "too_many_tournaments"
    assert store.zcard(keys.of_tournament_list(ada.id)) == 10
    assert act(ada, held[0], "end").ok["status"] == "cancelled"
    assert hold(ada)
    store.zadd(keys.of_organizer(ada.id)[0], {held[1]["id"]: 1})  # as if it had expired
    assert hold(ada)
    assert [hold(admin)["organizer_id"] for _ in range(11)] == [None] * 11


def test_a_player_opens_200_in_the_day_from_their_first_and_a_repeat_does_not_count(ada, bo, store):
    def open_one(key):
        return ada.call("POST", "/v1/tournaments", {"name": "x"}, key=key)

    opened = keys.of_organizer(ada.id)[1]
    first = open_one("first").ok
    assert 0 < store.ttl(opened) <= 86_400
    store.set(opened, 199, ex=1000)
    assert (open_one("first").ok["id"], open_one("last").status) == (first["id"], 201)
    refusal = open_one("one too many")
    assert (refusal.code, "200 tournaments" in refusal.json["detail"]) == ("too_many_tournaments", True)
    assert (store.zcard(keys.of_tournament_list(ada.id)), store.ttl(opened) <= 1000) == (2, True)
    assert (open_one("first").ok["id"], hold(bo)["status"]) == (first["id"], "waiting")
    store.delete(opened)  # as if the day had ended
    assert open_one("one too many").status == 201


def test_the_list_has_what_i_hold_or_have_joined_newest_first(ada, bo, admin):
    held, joined, left, admins = hold(ada, bo), started(bo, ada, bo), hold(bo, ada), hold(admin, ada)
    act(ada, left, "leave")
    assert listed(ada) == [admins["id"], joined["id"], held["id"]]
    assert listed(admin) == [admins["id"]]
    first = ada.call("GET", "/v1/tournaments", limit=2).ok
    assert first["tournaments"][1] == read(ada, joined) | {"standings": [], "tables": []}
    last = ada.call("GET", "/v1/tournaments", limit=1, cursor=first["next_cursor"]).ok
    assert ([each["id"] for each in last["tournaments"]], last["next_cursor"]) == ([held["id"]], None)


def test_an_entrant_keeps_their_number_and_asking_for_what_is_so_changes_nothing(ada, bo, cy):
    tournament = hold(ada, bo, cy)
    assert act(bo, tournament, "leave").ok["you"] is None
    tournament = read(ada, tournament)
    assert [(each["entrant"], each["name"]) for each in tournament["standings"]] == [(1, "Cy")]
    for reply in (
        act(bo, tournament, "leave"),
        act(cy, tournament, "join", key="k"),
        act(ada, tournament, "entry", is_entry_open=True),
    ):
        assert reply.ok["version"] == tournament["version"]
    assert act(bo, tournament, "join").ok["you"]["entrant"] == 2


def test_closed_entry_stops_only_newcomers_whom_the_admin_does_not_bring(ada, bo, cy, admin):
    tournament = started(ada, bo, bots=["easy"])
    assert act(ada, tournament, "entry", is_entry_open=False).ok["is_entry_open"] is False
    assert act(cy, tournament, "join").code == "entry_closed"
    assert act(bo, tournament, "leave").ok["you"]["status"] == "withdrawn"
    assert act(bo, tournament, "join").ok["you"]["status"] == "active"
    assert act(acting(admin, cy), tournament, "join").ok["you"]["status"] == "active"


@pytest.mark.parametrize("options", [{"format": "round_robin"}, {"rounds": 1}])
def test_nobody_enters_a_round_robin_after_its_start_or_a_swiss_in_its_last_round(ada, bo, cy, admin, options):
    tournament = started(ada, ada, bo, **options)
    assert [act(who, tournament, "join").code for who in (cy, acting(admin, cy))] == ["entry_closed"] * 2
    act(bo, tournament, "leave")
    assert act(bo, tournament, "join").ok["you"]["status"] == "active"


def test_bots_and_those_who_have_gone_since_the_start_take_places(ada, bo, cy, monkeypatch):
    assert MAX_ENTRANTS == {"swiss": 128, "round_robin": 32}
    monkeypatch.setitem(MAX_ENTRANTS, "swiss", 3)
    tournament = hold(ada, ada, bo, bots=["easy"])
    assert act(cy, tournament, "join").code == "tournament_full"
    act(ada, tournament, "start")
    act(bo, tournament, "leave")
    assert act(cy, tournament, "join").code == "tournament_full"


def test_only_the_organizer_and_the_admin_alone_have_the_organizers_powers(ada, bo, admin):
    tournament = hold(ada, ada, bo, bots=["easy"])
    for action in ("entry", "start", "remove", "end"):
        for caller in (bo, acting(admin, bo)):
            assert act(caller, tournament, action, **ACTIONS[action]).code == "not_organizer"
        assert act(admin, tournament, action, **ACTIONS[action]).ok["you"] is None
    assert act(acting(admin, ada), tournament, "end").ok["status"] == "finished"


def test_a_start_needs_two_entrants_with_a_person_and_no_running_round(ada):
    bots, alone = hold(ada, bots=["easy", "easy"]), hold(ada, ada)
    assert [act(ada, each, "start").code for each in (bots, alone)] == ["too_few_players"] * 2
    tournament = started(ada, ada, bots=["easy"])
    assert (tournament["round"], tournament["tables"][0]["game_ids"]) == (1, [tournament["you"]["game_id"]])
    assert act(ada, tournament, "start").code == "round_running"


def test_somebody_who_is_removed_before_the_start_is_gone_for_good(ada, bo):
    tournament = hold(ada, bo)
    removed = act(ada, tournament, "remove", entrant=0).ok
    assert removed["standings"] == []
    assert act(ada, tournament, "remove", entrant=0).ok == removed
    assert act(ada, tournament, "remove", entrant=1).code == "invalid_target"
    assert act(bo, tournament, "leave").ok["you"]["status"] == "removed"
    assert act(bo, tournament, "join").code == "not_invited"


def test_once_it_is_over_only_end_is_answered(ada):
    ended = act(ada, hold(ada, ada), "end").ok
    codes = {action: act(ada, ended, action, **body).code for action, body in ACTIONS.items()}
    assert codes == dict.fromkeys(ACTIONS, "tournament_over") | {"end": None}
    assert read(ada, ended) == ended


def test_a_repeat_with_its_key_does_nothing(ada, bo, admin, backend, monkeypatch):
    for caller in (admin, ada):
        first, repeat = (caller.call("POST", "/v1/tournaments", {"name": "x"}, key="k") for _ in range(2))
        assert (repeat.status, repeat.ok, repeat.headers["Idempotent-Replayed"]) == (201, first.ok, "true")
        assert caller.call("POST", "/v1/tournaments", {"name": "y"}, key="k").code == "idempotency_key_reused"
        assert listed(caller) == [first.ok["id"]]
    tournament = first.ok
    monkeypatch.setattr(commit, "MAX_RECEIPTS", 1)
    act(bo, tournament, "leave", key="idle")
    for player in (ada, bo):
        act(player, tournament, "join", key="join")
    assert act(bo, tournament, "leave", key="idle").ok["you"]["status"] == "active"
    assert act(bo, tournament, "leave", key="join").code == "idempotency_key_reused"
    act(ada, tournament, "start", key="start")
    play_round(backend, tournament, ada, bo)
    assert act(ada, tournament, "start", key="start").ok["round"] == 1


def test_a_wait_that_has_its_answer_or_no_time_is_not_held(ada, bo, cy):
    tournament = started(ada, ada, bo)
    assert read(bo, tournament, wait=60, until="game")["you"]["game_id"] == game_of(ada, tournament)["id"]
    assert read(cy, tournament, wait=60, until="game")["you"] is None
    for after in (tournament["version"] - 1, tournament["version"] + 1):
        assert read(ada, tournament, wait=60, after=after) == tournament
    assert read(ada, tournament, wait=0.01) == tournament
    assert get(ada, tournament, until="game").code == "invalid_request"


def test_a_guest_reads_just_what_a_stranger_does(api, ada, bo, cy):
    tournament = started(ada, ada, bo)
    for part in ("", "rounds/1", "standings.csv"):
        reply = get(api, tournament, part)
        assert (reply.status, reply.text, reply.headers["Cache-Control"]) == (
            200,
            get(cy, tournament, part).text,
            "no-store",
        )
        assert get(api, {"id": "0" * 12}, part).code == "unauthenticated"
    assert read(api, tournament, wait=0.01)["you"] is None
    assert {act(api, tournament, action, **body).code for action, body in ACTIONS.items()} == {"unauthenticated"}


def test_only_rounds_that_have_begun_can_be_read(ada, bo):
    tournament = started(ada, ada, bo)
    assert get(bo, tournament, "rounds/1").ok == {"round": 1, "tables": tournament["tables"]}
    assert {get(bo, tournament, f"rounds/{n}").code for n in (0, 2, -1, "one", "9" * 99)} == {"round_not_found"}


def test_the_spreadsheet_has_every_standing_and_no_formula(api, ada, cy, backend):
    sly = api.sign_up('=1+1,"Şen"')
    tournament = started(ada, ada, sly)
    act(cy, tournament, "join")
    tournament = play_round(backend, tournament, ada, sly)
    reply = get(cy, tournament, "standings.csv")
    assert reply.headers["Content-Type"] == "text/csv; charset=utf-8"
    for accept, kind in (("text/plain", "text/plain"), ("application/json, text/plain, */*", "text/csv")):
        assert get(cy, tournament, "standings.csv", headers={"Accept": accept}).headers["Content-Type"].startswith(kind)
    header = "rank,entrant,player_id,name,bot,status,points,opponents_points,books,games,round_1"
    assert reply.text.startswith(f"\ufeff{header}\r\n")
    rows = {row["player_id"]: row for row in csv.DictReader(io.StringIO(reply.text[1:]))}
    assert list(rows) == [each["player_id"] for each in tournament["standings"]]
    assert rows[sly.id]["name"] == '\'=1+1,"Şen"'
    assert float(rows[ada.id]["round_1"]) == float(rows[ada.id]["points"]) == standing_of(ada, tournament)["points"]
    assert rows[cy.id]["round_1"] == ""
