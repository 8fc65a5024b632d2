"""Input as people send it."""

import codecs

import pytest

from gofish.api.parsing import read_body
from gofish.api.schemas.bodies import AskBody
from gofish.api.schemas.errors import load
from gofish.errors import ServiceError

RULES = '{"rules": {"lucky_draw": true}}'


@pytest.mark.parametrize("label", ["application/json", "application/x-www-form-urlencoded", "text/plain", ""])
@pytest.mark.parametrize(
    "body",
    [RULES.encode(each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")]
    + [codecs.BOM_UTF16_BE + f"\r\n {RULES}\r\n".encode("utf-16-be")],
)
def test_json_is_read_whatever_its_label_and_encoding(ada, label, body):
    assert ada.call("POST", "/v1/games/", body, headers={"Content-Type": label}).ok["rules"]["lucky_draw"]


def test_form_fields_are_read(api, ada):
    game = ada.call("POST", "/v1/games", b"max_seats=3&hints=False&visibility=UNLISTED").ok
    assert (game["max_seats"], game["hints"], game["visibility"]) == (3, False, "unlisted")
    for form in (b"name=%C3%87a%C4%9Fla+K", "name=Çağla K\n".encode()):
        assert api.call("POST", "/v1/players", form).ok["name"] == "Çağla K"


@pytest.mark.parametrize("body", [b"", b" \n", b"null", b'{"bots": null, "rules": {"end": null}, "practice": null}'])
def test_empty_and_null_mean_left_out(ada, body):
    game = ada.call("POST", "/v1/games", body).ok
    assert (game["max_seats"], game["rules"]["end"], game["is_practice"]) == (2, "stock", False)


@pytest.mark.parametrize(
    ("rank", "spellings"),
    [
        ("8", [8, "8", 8.0, " 8 ", "Eight", "eights", "sekiz", "SEKİZLİ", "SEKIZLI"]),
        ("Q", ["q", " Queen ", "queens", "kız", "KIZ", "kiz"]),
        ("10", [10, "T", "t", "tens", "on", "onlu"]),
        ("6", ["sixes", "altı", "ALTILI"]),
        ("3", ["üç", "uclu", "U\u0308C\u0327LU\u0308"]),
        ("A", ["a", "as", "aces"]),
        ("J", ["vale"]),
        ("K", ["papaz"]),
    ],
)
def test_a_rank_is_read_however_it_is_spelt(rank, spellings):
    assert {load(AskBody(), {"rank": spelling})["rank"] for spelling in spellings} == {rank}


@pytest.mark.parametrize("rank", [1, 11, "1", True, 8.5, "8s", "8H", "", "none", None, ["8"], {}, 10**30])
def test_what_is_no_rank_is_refused_with_the_list_of_ranks(rank):
    with pytest.raises(ServiceError, match="A, 2, 3, 4, 5, 6, 7, 8, 9, 10, J, Q or K"):
        load(AskBody(), {"rank": rank})


@pytest.mark.parametrize(
    "options",
    [{"max_seats": bad} for bad in (2.5, True, "2.5", "1e999", "two", "", [2], "\u0663", "1_0", "\x1f3")]
    + [{"hints": bad} for bad in (1, 0, "yes", "", [])],
)
def test_numbers_and_flags_are_not_guessed_at(ada, options):
    assert ada.call("POST", "/v1/games", options).code == "invalid_request"


@pytest.mark.parametrize(
    ("body", "query", "pointer", "advice"),
    [
        (b'{"bot": ["easy"]}', "", "/bot", "Did you mean bots?"),
        (b'{"rules": {"luckyDraw": null}}', "", "/rules/luckyDraw", "Did you mean lucky_draw?"),
        (b'{"a/b~": 1}', "", "/a~1b~0", "Unknown."),
        (b'{"rules": {"end": "stock", "end": "stock"}}', "", "/rules/end", "more than once"),
        (b"hints=true&hints=true", "", "/hints", "more than once"),
        (b"", "?afer=1", "/afer", "Did you mean after?"),
        (b"", "?after=1&after=1", "/after", "more than once"),
        (b"", "?after=-1", "/after", "whole number"),
        (b"", "?after=1.5", "/after", "whole number"),
        (b"", "?afer=", "/afer", "Did you mean after?"),
        (b"_=1", "", "/_", "Unknown."),
        (b"bot[]=easy", "", "/bot", "Did you mean bots?"),
        (b"rules.handsize=", "", "/rules/handsize", "Did you mean hand_size?"),
        (b"rules.end=stock&rules[end]=stock", "", "/rules/end", "more than once"),
        (b"rules={}&rules.end=stock", "", "/rules", "more than once"),
        (b"rules=stock", "", "/rules", "field.name=value"),
        (b"bots[0]=easy&bots[0]=hard", "", "/bots/0", "more than once"),
        (b"bots[0]=easy&bots=hard", "", "/bots", "Number every item"),
        (b"bots=easy,expert", "", "/bots/1", "easy, medium or hard"),
        (b"bots=[easy]", "", "/bots", "a,b"),
        (b"bots=" + b"easy," * 6, "", "/bots", "up to 5"),
        (b"hints[]=1", "", "/hints", "leave [] out"),
        (b"hints=2", "", "/hints", "true or false"),
        (b"rules" + b"[a]" * 5000 + b"=1", "", "/rules/a", "Unknown."),
        (b'{"bots": {"0": "easy"}}', "", "/bots", "list"),
        (b"", "?lang=de", "/lang", "en or tr"),
        (b"", "?%ff=1", "", "UTF-8"),
        (b"[1]", "", "", "JSON object"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_nothing_is_silently_ignored(ada, body, query, pointer, advice):
    (fault,) = ada.call("POST", f"/v1/games{query}", body).json["errors"]
    assert fault["pointer"] == pointer
    assert advice in fault["detail"]


def test_a_body_is_refused_where_none_is_taken(ada):
    assert ada.call("GET", "/v1/games", {"scope": "open"}).json["errors"][0]["pointer"] == "/scope"


@pytest.mark.parametrize(
    "query",
    [{"wait": bad} for bad in (61, "nan", -1, "\x1f5", "\x1c.5")] + [{"until": "turn"}, {"wait": 1, "until": "x"}],
)
def test_a_wait_that_makes_no_sense_is_refused(ada, query):
    assert ada.get(ada.create(), **query).code == "invalid_request"


@pytest.mark.parametrize(
    ("body", "where"),
    [
        (b'{"rank":\n 8 9}', "line 2, column 4"),
        (b"'{rank:8}'", "double quotes"),
        (b'{"rank": NaN}', "NaN"),
        (b'{"rank": "\\ud800"}', "/rank"),
        (b'{"\\udc00": 1}', "surrogate"),
        (b'{"rank": "\xff"}', "Byte 10"),
        (b"rank=%ff", "UTF-8"),
        (b'{"rank": ' + b"9" * 5000 + b"}", "digits"),
        (b"[" * 17 + b"]" * 17, "16 deep"),
        (b"[" * 16_000, "16 deep"),
        (b"--boundary\r\nContent-Disposition: form-data", "form fields"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_body_is_refused_with_its_place(ada, body, where):
    reply = ada.call("POST", "/v1/games", body)
    assert reply.code == "malformed_body"
    assert where in reply.json["detail"]


def test_sixteen_levels_and_sixteen_kibibytes_are_within_the_limits(ada):
    assert read_body(b"[" * 16 + b"]" * 16, AskBody())
    assert [ada.call("POST", "/v1/games", b"{}".ljust(size)).status for size in (16_384, 16_385)] == [201, 413]


def test_a_flood_of_faults_gets_a_short_answer(ada):
    assert len(ada.call("POST", "/v1/games", {f"f{number}": 1 for number in range(1200)}).json["errors"]) == 10


def test_a_form_or_a_query_has_at_most_a_thousand_fields(ada):
    most, too_many = ("&".join(["lang="] * count) for count in (1000, 1001))
    assert ada.call("GET", f"/v1/games?{most}").status == 200
    assert ada.call("POST", "/v1/games", most.replace("lang", "bots").encode()).status == 201
    for reply in ada.call("GET", f"/v1/games?{too_many}"), ada.call("POST", "/v1/games", too_many.encode()):
        assert reply.code == "invalid_request"
        assert "at most 1,000 fields" in reply.json["detail"]
