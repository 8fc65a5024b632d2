"""Games for named players, and telling namesakes apart."""

import pytest

from gofish.domain.presenters.labels import labels_for
from tests.support.games import dealt, play_out, seated, types
from tests.tools.verify.records import flaw_in


def test_only_the_invited_may_join_or_see_who_is(ada, bo, cy, store):
    game = ada.create(invited=[bo.id, "0" * 12, bo.id])
    assert [who.read(game)["invited"] for who in (ada, bo, cy)] == [[ada.id, bo.id, "0" * 12]] * 2 + [[]]
    assert [cy.post(game, "join").code, bo.post(game, "join").code] == ["not_invited", None]
    assert (ada.create()["invited"], store.keys(f"*{'0' * 12}*")) == (None, [])


@pytest.mark.parametrize(
    "options", [{"invited": []}, {"invited": ["0" * 12] * 21}, {"invited": ["0" * 12], "visibility": "public"}]
)
def test_impossible_invitations_are_refused(ada, options):
    assert ada.call("POST", "/v1/games", options).json["errors"][0]["pointer"] == "/invited"


def test_declining_names_nobody_and_may_be_repeated(api, ada, bo, cy):
    game = ada.create(invited=[bo.id, cy.id], visibility="unlisted")
    declined = bo.post(game, "decline").ok
    assert (declined["events"][0].keys(), declined["invited"]) == ({"seq", "type", "at", "text"}, [])
    assert (ada.read(game)["invited"], declined["updated_at"]) == ([ada.id, cy.id], declined["events"][0]["at"])
    assert (types(bo.post(game, "decline").ok), bo.post(game, "join").code) == ("", "not_invited")
    assert {who.post(game, "decline").code for who in (ada, api.sign_up())} == {"not_invited"}
    assert bo.post(ada.create(), "decline").code == "not_invited"
    cy.post(game, "join")
    assert [who.post(game, "decline").code for who in (bo, cy)] == ["not_invited", "game_already_started"]
    record = ada.get(play_out(game, ada, cy), "record").ok
    assert (record["format"], flaw_in(record), "label" in record["seats"][0]) == (2, None, False)


def test_a_rematch_can_be_declined(ada, bo):
    rematch = ada.post(play_out(seated(ada, bo), ada, bo), "rematch").ok
    assert [rematch["invited"], types(bo.post(rematch, "decline").ok)] == [[ada.id, bo.id], "declined"]


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        ("Ada,Bo,Ada,ADA", "Ada,Bo,Ada (2),ADA (3)"),
        ("You,sen,you", "You (2),sen (2),you (3)"),
        ("Ada,Ada,Ada (2)", "Ada,Ada (2),Ada (2) (2)"),
        ("Ada,A\u200bda,\uff21da,Ada\ufe0f", "Ada,A\u200bda (2),\uff21da (3),Ada\ufe0f (4)"),
        ("Straße,STRASSE", "Straße,STRASSE (2)"),
    ],
)
def test_labels_differ_from_each_other_and_from_you(names, labels):
    assert labels_for(tuple(names.split(","))) == tuple(labels.split(","))


def test_sentences_and_hints_use_labels(api, ada, cy):
    twin = api.sign_up("Ada")
    game = seated(ada, twin, visibility="unlisted", **dealt("2C 3C 8C / 8D 8H KS", stock="QH JH"))
    ada.post(game, "ask", rank="8")
    texts = [event["text"] for event in cy.read(game, after=1)["events"]]
    assert (texts[0], texts[2]) == ("Ada joins the table.", "Ada asks Ada (2) for eights.")
    assert [seat["label"] for seat in game["seats"]] == ["Ada", "Ada (2)"]
    assert "Ada " not in ada.get(game, "hint").ok["why"].replace("Ada (2)", "")
