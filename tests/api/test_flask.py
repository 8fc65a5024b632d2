"""What a Flask developer knows is true here."""

import re
from dataclasses import replace

import flask
import pytest
from flask import Blueprint, abort, g, request, url_for
from marshmallow import fields, validate

from gofish.api.auth import public
from gofish.api.operations import operation
from gofish.api.schemas.base import RequestSchema
from gofish.api.schemas.errors import FieldError
from gofish.api.schemas.fields import WholeNumber
from tests.support.games import seated
from tests.support.processes import ROOT

OPEN_TO_ALL = {
    *(
        "/",
        "/web/<path:name>",
        "/web/site.json",
        "/web/tournaments/<tournament_id:tournament_id>/qr.svg",
        "/docs",
        "/embed",
        "/docs/<name>",
        "/openapi.json",
        "/openapi.yaml",
    ),
    *("/healthz", "/readyz", "/metrics", "/v1/players"),
}


@pytest.fixture
def extended(service, ada):
    """Gives Ada at a new app that also has this blueprint."""

    def extend(blueprint):
        api = service()
        api.send.app.register_blueprint(blueprint)
        return replace(ada, send=api.send)

    return extend


@pytest.fixture
def blueprint():
    return Blueprint("mine", __name__)


def test_no_view_runs_for_an_unchecked_token_unless_it_is_listed_here(service, ada):
    api = service(signup_rate_limit=0, guests=False)  # test_access.py has the routes that guests reach.
    app, reached = api.send.app, set()
    app.add_url_rule("/new", "new", lambda: "")
    app.before_request(lambda: reached.add(request.url_rule.rule))  # It runs last, just before the view.
    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"OPTIONS"}:
            for token in (None, ada.token[:-8] + "0" * 8):
                headers = {"Authorization": f"Bearer {token}"} if token else {}
                reply = api.send(method, re.sub("<.*?>", "0" * 12, rule.rule), None, headers)
                assert (reply.status == 401) == (rule.rule not in OPEN_TO_ALL), (method, rule)
    assert reached == OPEN_TO_ALL


def test_a_plain_view_gets_the_caller_and_may_return_a_dict(extended, blueprint):
    @blueprint.get("/mine/<int:number>/")
    def mine(number):
        return {"name": g.principal.player.name, "next": url_for(".mine", number=number + 1)}

    @blueprint.post("/echo")
    @public
    def echo():
        return request.get_json(), 202

    ada = extended(blueprint)
    assert ada.call("GET", "/mine/1/").ok == {"name": "Ada", "next": "/mine/2/"}
    reply = replace(ada, token=None).call("POST", "/echo", [1], headers={"Content-Type": "application/json"})
    assert (reply.status, reply.json) == (202, [1])


def test_hooks_and_signals_run(extended, blueprint):
    seen = []
    blueprint.get("/mine")(lambda: "ok")
    blueprint.before_request(lambda: seen.append("before"))
    blueprint.after_request(lambda response: seen.append("after") or response)
    blueprint.teardown_request(lambda _: seen.append("teardown"))
    ada = extended(blueprint)
    with flask.request_finished.connected_to(lambda *_, **__: seen.append("finished"), ada.send.app):
        ada.call("GET", "/mine")
    assert seen == ["before", "after", "finished", "teardown"]


@pytest.mark.parametrize(("status", "code"), [(400, "bad_request"), (403, "forbidden"), (404, "not_found")])
def test_abort_keeps_its_status_and_its_words(extended, blueprint, status, code):
    blueprint.get("/mine")(lambda: "secret")
    blueprint.before_request(lambda: abort(status, "Not today."))
    ada = extended(blueprint)
    reply = ada.send("GET", "/mine", None, {"Authorization": f"Bearer {ada.token}"})
    assert (reply.status, reply.code, reply.json["detail"]) == (status, code, "Not today.")


def test_a_bug_is_a_500_that_flask_signals_and_whose_log_has_nothing_typed(extended, blueprint, caplog):
    blueprint.get("/mine/<word>")(lambda word: 1 / 0)
    ada, errors = extended(blueprint), []
    with flask.got_request_exception.connected_to(lambda _, exception: errors.append(exception), ada.send.app):
        assert ada.call("GET", f"/mine/{ada.token}").code == "internal_error"
    assert [type(error) for error in errors] == [ZeroDivisionError]
    assert "/mine/<word>" in caplog.text and ada.token not in caplog.text


def test_marshmallows_own_fields_and_validators_are_loaded_and_documented(extended, blueprint):
    class MineBody(RequestSchema):
        odd = WholeNumber("An odd number.", 0, 9, validate=validate.OneOf([1, 3]))
        word = fields.String(load_default="fish", validate=validate.Length(max=4))

    @blueprint.post("/mine/<name>")
    @operation(body=MineBody)
    def mine(name, body):
        """Echo."""
        return {"name": name, **body}

    ada = extended(blueprint)
    assert ada.call("POST", "/mine/x", {"odd": "3", "word": None}).ok == {"name": "x", "odd": 3, "word": "fish"}
    errors = ada.call("POST", "/mine/x", {"odd": 2, "word": "fishes"}).json["errors"]
    assert [error["pointer"] for error in errors] == ["/odd", "/word"]
    document = ada.call("GET", "/openapi.json").json
    assert document["paths"]["/mine/{name}"]["post"]["parameters"][0]["name"] == "name"
    assert document["components"]["schemas"]["MineBody"]["properties"]["word"]["maxLength"] == 4


@pytest.mark.parametrize("host", ["my_api:8000", "[::1]:8000", "fish.example."])
def test_any_real_host_name_is_served(ada, host):
    assert ada.call("POST", "/v1/games", headers={"Host": host}).headers["Location"].startswith("/v1/games/")


def test_the_manuals_new_route_works(extended, ada, bo, cy):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/developing.md").read_text(), re.DOTALL)
    exec(code, module := {"__name__": __name__})
    game, there = seated(ada, bo, practice={"seed": "x"}), extended(module["blueprint"])
    assert there.get(game, "score", seat=1).ok == {"name": "Bo", "books": 0}
    assert [there.get(game, "score", **query).code for query in ({}, {"seat": 5})] == [
        "invalid_request",
        "invalid_target",
    ]
    assert [
        replace(who, send=there.send).get(game, "score", seat=1).status for who in (cy, replace(cy, token=None))
    ] == [403, 401]
    assert (
        there.call("GET", "/openapi.json").json["paths"]["/v1/games/{id}/score"]["get"]["operationId"] == "read_score"
    )


def test_hooks_run_under_a_test_request_context(api, ada):
    app = api.send.app
    with app.test_request_context("/v1/players/me", headers={"Authorization": f"Bearer {ada.token}"}):
        assert app.preprocess_request() is None
        assert g.principal.player.name == "Ada"
    with app.test_request_context("/v1/players/me"):
        assert app.full_dispatch_request().json["code"] == "unauthenticated"


@pytest.mark.parametrize(
    ("declared", "advice"),
    [
        ({"response": RequestSchema}, "Use a msgspec Struct class"),
        ({"response": RequestSchema()}, "Use a msgspec Struct class"),
        ({"body": RequestSchema()}, "Use a marshmallow schema's class"),
        ({"query": FieldError}, "Use a marshmallow schema's class"),
        ({"body": RequestSchema, "raw_body": FieldError}, "not both"),
    ],
)
def test_a_wrong_declaration_fails_at_import_and_says_what_to_use(declared, advice):
    with pytest.raises(TypeError, match=advice):
        operation(**declared)
