"""What every answer carries, and the routes that need no token."""

import json
import re
from typing import get_args

import pytest
import yaml

from gofish.api.openapi.document import as_yaml, openapi_document
from gofish.api.routes import common
from gofish.errors import KINDS, Code
from gofish.store.redis.address import parse_address
from tests.support.contract import SPEC_FILE, check_shape, spec
from tests.support.processes import free_port

ORIGIN = {"Origin": "https://app.example"}
PREFLIGHT = ORIGIN | {"Access-Control-Request-Method": "POST"}


def test_the_spec_file_is_not_stale(api):
    assert SPEC_FILE.read_text(encoding="utf-8") == as_yaml(openapi_document(api.send.app)), "run `make openapi`"


def test_the_spec_is_served_in_both_forms(api):
    served = spec() | {"servers": [{"url": "http://localhost"}]}
    assert api.call("GET", "/openapi.json").json == yaml.safe_load(api.call("GET", "/openapi.yaml").text) == served


BEHIND_A_PROXY = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "fish.example", "X-Forwarded-Prefix": "/cards/"}


@pytest.mark.parametrize(
    ("proxies", "headers", "url"),
    [
        (0, {"Host": "Fish.example:8000"}, "http://fish.example:8000"),
        (0, BEHIND_A_PROXY, "/"),
        (1, BEHIND_A_PROXY, "https://fish.example/cards"),
        (1, {}, "/"),
        (1, BEHIND_A_PROXY | {"X-Forwarded-Host": 'a"b', "X-Forwarded-Prefix": "//elsewhere.example"}, "/"),
    ],
)
def test_the_served_document_has_the_services_address_if_that_can_be_known(service, proxies, headers, url):
    assert service(trusted_proxies=proxies).call("GET", "/openapi.json", headers=headers).json["servers"] == [
        {"url": url}
    ]


def test_every_operation_has_a_summary_an_id_an_example_and_its_refusals():
    for page in (page for methods in spec()["paths"].values() for page in methods.values()):
        assert page["summary"] and page["operationId"]
        assert max(map(int, page["responses"])) >= 400
        for part in (page.get("requestBody", {}), *page["responses"].values()):
            assert all({"example", "examples"} & media.keys() for media in part.get("content", {}).values())


def test_the_specs_examples_fit_their_schemas():
    for name, example in spec()["components"]["examples"].items():
        check_shape("Problem" if name in KINDS else name, example["value"])


def test_the_reference_needs_no_other_host_and_explains_every_code(api):
    page = api.call("GET", "/docs").text
    assert api.call("GET", "/docs/").text == page
    assert {api.call("GET", link).status for link in re.findall('(?:src|href)="([^"]+)"', page)} == {200}
    assert all(f'id="{code}"' in page for code in get_args(Code))


@pytest.mark.parametrize(
    "path", ["/v1", "/v1//games", "/v2/games", "/web/../app.py", "/web/%00", "/docs/..", "/docs/%00"]
)
def test_an_unknown_path_is_a_problem_too(api, path):
    reply = api.call("GET", path)
    assert (reply.code, reply.headers["Content-Type"]) == ("not_found", "application/problem+json")


def test_a_wrong_method_is_told_the_right_ones(api):
    assert api.call("PUT", "/v1/players/me").headers["Allow"] == "DELETE, GET, HEAD, OPTIONS, PATCH"


def test_every_answer_can_be_read_from_any_origin(api, ada):
    for reply in (api.call("GET", "/nowhere"), api.call("GET", "/v1/games"), ada.get(ada.create())):
        assert reply.headers["Access-Control-Allow-Origin"] == "*"
        assert {"ETag", "Retry-After", "X-Request-Id"} <= set(
            reply.headers["Access-Control-Expose-Headers"].split(", ")
        )


def test_a_preflight_needs_no_token(api):
    reply = api.call("OPTIONS", "/v1/games/any/ask", headers=PREFLIGHT)
    assert reply.status == 204
    assert {"Authorization", "Idempotency-Key"} <= set(reply.headers["Access-Control-Allow-Headers"].split(", "))


@pytest.mark.parametrize(
    ("listed", "allowed"), [("https://app.example", "https://app.example"), ("https://b.example", None)]
)
def test_only_listed_origins_are_allowed(service, listed, allowed):
    reply = service(cors_origins=(listed, "https://c.example")).call("GET", "/healthz", headers=ORIGIN)
    assert (reply.headers.get("Access-Control-Allow-Origin"), reply.headers["Vary"]) == (allowed, "Origin")


def test_without_redis_the_process_lives_but_is_not_ready(service, api, ada):
    assert api.call("GET", "/readyz").status == 200
    away = service(redis_url=parse_address(f"redis://127.0.0.1:{free_port()}"))
    assert away.call("GET", "/healthz").status == 200
    for reply in (away.call("GET", "/readyz"), away.call("POST", "/v1/players", {"name": "A"})):
        assert (reply.code, reply.headers["Retry-After"]) == ("unavailable", "1")
    stream = away.call("GET", "/v1/games/any/stream", headers={"Authorization": f"Bearer {ada.token}"})
    assert stream.status == 200 and re.fullmatch(r": unavailable\nretry: 1\d{3}\n", stream.text)


def metrics_status(api, address, **headers):
    return (
        api.send.app.test_client().get("/metrics", headers=headers, environ_base={"REMOTE_ADDR": address}).status_code
    )


def test_metrics_answer_only_addresses_that_are_not_globally_routable(api):
    inside = ("127.0.0.1", "::1", "10.1.2.3", "172.18.0.2", "100.64.0.9", "fd00::1", "::ffff:10.1.2.3", "")
    outside = ("1.2.3.4", "2a00::1", "::ffff:1.2.3.4")
    assert {metrics_status(api, address) for address in inside} == {200}
    assert {metrics_status(api, address) for address in outside} == {401}


@pytest.mark.parametrize("proxies", [0, 1])
def test_metrics_are_refused_through_a_proxy_whatever_address_it_names(service, proxies):
    api = service(trusted_proxies=proxies)
    for header in ("Forwarded", "X-Forwarded-For", "X-Real-IP", "Via"):
        for value in ("127.0.0.1", ""):
            reply = api.call("GET", "/metrics", headers={header: value})
            assert (reply.code, "GOFISH_METRICS_KEY" in reply.json["detail"]) == ("unauthenticated", True)


def test_the_metrics_key_opens_the_metrics_from_anywhere_and_nothing_else(service, ada):
    api = service(metrics_key="sesame")
    tokens = ("sesame", "sesam", "é", "", ada.token)
    statuses = [metrics_status(api, "1.2.3.4", Authorization=f"Bearer {token}", Via="1.1 a") for token in tokens]
    assert statuses == [200, 401, 401, 401, 401]
    assert metrics_status(api, "10.1.2.3") == 200
    assert api.call("GET", "/v1/games", headers={"Authorization": "Bearer sesame"}).status == 401


def test_a_bug_is_logged_under_the_requests_id_and_shows_nothing(ada, monkeypatch, caplog):
    game = ada.create()
    monkeypatch.setattr(common, "show_game", lambda *_: {}["a secret"])
    reply = ada.get(game)
    assert (reply.code, "secret" in reply.text) == ("internal_error", False)
    assert [record.request_id for record in caplog.records] == [reply.headers["X-Request-Id"]]


def test_each_request_logs_one_json_line(ada, capfd):
    game = ada.create()
    capfd.readouterr()
    reply = ada.post(game, "start")
    line = json.loads(capfd.readouterr().err)
    assert line.pop("time") and line.pop("ms") >= 0
    assert line == {
        "level": "info",
        "request_id": reply.headers["X-Request-Id"],
        "method": "POST",
        "route": "/v1/games/{id}/start",
        "status": 409,
        "address": "127.0.0.1",
        "player_id": ada.id,
        "game_id": game["id"],
        "code": "too_few_players",
    }


@pytest.mark.parametrize("header", ["If-Modified-Since", "If-Unmodified-Since", "If-Range"])
def test_files_are_cached_by_etag_and_a_wild_date_is_harmless(api, header):
    reply = api.call("GET", "/", headers={header: f"Mon, 01 Jan {'9' * 20} 00:00:00 GMT", "Range": "bytes=0-1"})
    assert reply.status == 200
    assert api.call("GET", "/", headers={"If-None-Match": reply.headers["ETag"]}).status == 304
