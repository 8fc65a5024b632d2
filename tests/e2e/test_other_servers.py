"""`create_app()` under servers other than `gofish serve`, and under monitoring libraries."""

import json
import subprocess
import sys

import pytest

from tests.support.games import AT_THE_DEAL, dealt, play_out, seated, types
from tests.support.processes import Instance, RedisServer, environment

GUNICORN = "gunicorn --worker-class gevent --no-control-socket --bind 127.0.0.1:{port} gofish.app:create_app()"
SERVERS = {
    "gunicorn": GUNICORN,
    "preloaded": f"{GUNICORN} --preload --workers 2",
    "flask run": "flask --app gofish.app run --port {port}",
}

MONITORED = """
import json, sentry_sdk
from opentelemetry.instrumentation.flask import FlaskInstrumentor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from sentry_sdk.integrations.flask import FlaskIntegration
from sentry_sdk.transport import Transport

events, spans, provider = [], InMemorySpanExporter(), TracerProvider()

class InMemory(Transport):
    def capture_envelope(self, envelope):
        events.extend(filter(None, [envelope.get_event()]))

sentry_sdk.init("http://key@127.0.0.1/1", transport=InMemory, integrations=[FlaskIntegration()])
provider.add_span_processor(SimpleSpanProcessor(spans))
FlaskInstrumentor().instrument(tracer_provider=provider)

from gofish.app import create_app
app = create_app()

@app.get("/bug")
def bug():
    return 1 / 0

client = app.test_client()
token = client.post("/v1/players", data="name=Ada").json["token"]
client.get("/v1/games/x").close()
client.get("/bug", headers={"Authorization": f"Bearer {token}"}).close()
print(json.dumps({
    "sentry": [[each["transaction"], each["exception"]["values"][0]["type"]] for each in events if "exception" in each],
    "spans": [span.name for span in spans.get_finished_spans()],
}))
"""


class Hosted(Instance):
    def command(self):
        return [sys.executable, "-m", *self.program.format(port=self.port).split()]


@pytest.mark.parametrize("server", SERVERS.values(), ids=list(SERVERS))
def test_games_streams_waits_and_clocks_work(server):
    with RedisServer() as redis, Hosted(server, redis_url=redis.url) as instance:
        ada, bo = instance.api.sign_up(), instance.api.sign_up("Bo")
        game = seated(ada, bo, turn_seconds=1, **dealt("2C 3C 4C / 5C 6C 7C", stock="KS QS"))
        with bo.stream(game, after=AT_THE_DEAL) as stream:
            assert types(ada.read(game, wait=25, after=AT_THE_DEAL)).startswith("timed_out asked")
            assert types(next(message for message in stream if message["events"])).startswith("timed_out asked")
        assert play_out(ada.create(bots=["easy"]), ada)["status"] == "finished"
        assert ada.call("POST", "/v1/games", b" " * 20_000).code == "body_too_large"
        assert [instance.api.call("GET", path).status for path in ("/", "/docs", "/readyz", "/metrics")] == [200] * 4
        assert "Traceback" not in instance.log


def test_without_a_redis_it_says_what_to_set():
    command = [sys.executable, "-m", "flask", "--app", "gofish.app", "routes"]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True, check=False)
    assert "Set GOFISH_REDIS_URL" in done.stderr


def test_sentry_and_opentelemetry_each_see_a_request():
    with RedisServer() as redis:
        seen = json.loads(
            subprocess.check_output([sys.executable, "-c", MONITORED], env=environment(redis_url=redis.url))
        )
    assert seen == {
        "sentry": [["/bug", "ZeroDivisionError"]],
        "spans": ["POST /v1/players", "GET /v1/games/<game_id:game_id>", "GET /bug"],
    }
