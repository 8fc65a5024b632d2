"""A small client for tests, the same in process and over HTTP. It checks every answer against the spec."""

import json
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from http.client import HTTPConnection
from urllib.parse import urlencode

from tests.support.contract import check_answer, check_shape


@dataclass
class Reply:
    status: int
    headers: object
    text: str

    @cached_property
    def json(self):
        return json.loads(self.text)

    @property
    def code(self):
        return self.json["code"] if self.status >= 400 else None

    @property
    def ok(self):
        """The body of an answer that must be a success."""
        assert self.status < 300, self.text
        return self.json


def over_http(port):
    def send(method, path, body, headers):
        with closing(HTTPConnection("127.0.0.1", port, timeout=90)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode(errors="replace"))

    send.port = port
    return send


def in_process(app):
    def send(method, path, body, headers):
        with closing(app.test_client().open(path, method=method, data=body, headers=headers)) as response:
            return Reply(response.status_code, response.headers, response.get_data().decode(errors="replace"))

    return send


@dataclass(frozen=True)
class Api:
    """Somebody at a server: a stranger, or once signed up a player."""

    send: object
    token: str | None = None
    id: str | None = None
    acting_as: str | None = None

    def call(self, method, path, body=None, key=None, headers=None, **query):
        headers = dict(headers or {})
        if self.token:
            headers.setdefault("Authorization", f"Bearer {self.token}")
        if self.acting_as is not None:
            headers["Gofish-Player"] = self.acting_as
        if key is not None:
            headers["Idempotency-Key"] = key
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        reply = self.send(method, f"{path}?{urlencode(query)}" if query else path, data, headers)
        if self._follows_spec:
            check_answer(method, path, reply)
        return reply

    @property
    def _follows_spec(self):
        """An earlier release lacks the keys that were added since."""
        return not hasattr(self.send, "release")

    def sign_up(self, name="Ada"):
        player = self.call("POST", "/v1/players", {"name": name}).ok
        return replace(self, token=player["token"], id=player["id"])

    def at(self, instance):
        """The same player, at another server."""
        return replace(self, send=instance.api.send)

    def create(self, **options):
        return self.call("POST", "/v1/games", options).ok

    def get(self, game, part="", **query):
        return self.call("GET", f"/v1/games/{game['id']}/{part}".rstrip("/"), **query)

    def post(self, game, action, key=None, **body):
        return self.call("POST", f"/v1/games/{game['id']}/{action}", body, key)

    def read(self, game, **query):
        return self.get(game, **query).ok

    def set_policy(self, game, policy):
        return self.call("PATCH", f"/v1/games/{game['id']}/seats/me", {"give_policy": policy})

    def games(self, **query):
        return self.call("GET", "/v1/games", **query).ok

    def stream(self, game, headers=None, **query):
        """Open the game's stream, over HTTP."""
        headers = ({"Authorization": f"Bearer {self.token}"} if self.token else {}) | (headers or {})
        headers |= {"Gofish-Player": self.acting_as} if self.acting_as else {}
        return Stream(self.send.port, f"/v1/games/{game['id']}/stream?{urlencode(query)}", headers, self._follows_spec)


class Stream:
    """Iterates over the Games of an event stream, until it closes."""

    def __init__(self, port, path, headers, follows_spec=True):
        self._follows_spec = follows_spec
        self._connection = HTTPConnection("127.0.0.1", port, timeout=40)
        self._connection.request("GET", path, headers=headers)
        self.response = self._connection.getresponse()
        self.status = self.response.status
        self.retry = None
        self.is_unwanted = lambda: False  # Asked at each line, since heartbeats keep a stream from timing out.

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.response.close()
        self._connection.close()

    def __iter__(self):
        return self

    def __next__(self):
        fields = {}
        while not self.is_unwanted() and (line := self.next_line()) is not None:
            name, _, value = line.partition(":")
            if name == "retry":
                self.retry = int(value)
            elif name:
                fields[name] = value.strip()
            elif not line and "data" in fields:
                game = json.loads(fields["data"])
                if self._follows_spec:
                    check_shape("Game", game)
                assert fields["id"] == str(game["version"])
                return game
        raise StopIteration

    def next_line(self):
        """`None` once the stream has closed."""
        line = self.response.readline().decode()
        return line[:-1] if line.endswith("\n") else None
