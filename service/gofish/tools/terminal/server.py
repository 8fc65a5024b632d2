"""Calls to the service, repeated until they are answered."""

import json
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

Json = dict[str, Any]

PATIENCE_SECONDS = 90  # longer than a rate limit's minute
WAIT_SECONDS = 25  # for a held read: under the 30 s after which some proxies hang up
_ANSWER_SECONDS = 15
_DATE_PRECISION_SECONDS = 2  # The header has whole seconds, and takes time to arrive.
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class PlayError(Exception):
    """Ends the command, with a sentence that says what to do."""


class ApiError(PlayError):
    """The service said no, and nothing has changed."""

    def __init__(self, problem: Json) -> None:
        super().__init__(problem["detail"])
        self.code: str = problem["code"]
        self.fields: list[str] = [fault["pointer"] for fault in problem.get("errors", ())]


class _RetryableError(Exception):
    def __init__(self, reason: str, seconds: int = 0) -> None:
        super().__init__(reason)
        self.seconds = seconds


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: Any, **__: Any) -> None:
        """Follow no redirect, since that could send the token to another host."""


class Server:
    def __init__(self, url: str, warn: Callable[[str], None], patience: float = PATIENCE_SECONDS) -> None:
        self.url = _base_url(url)
        self.token: str | None = None
        self._warn = warn
        self._patience = patience
        self._has_answered = False
        self._seconds_ahead = 0.0
        is_local = urlsplit(self.url).hostname in _LOOPBACK
        self._opener = build_opener(_NoRedirects, ProxyHandler({} if is_local else None))

    def check(self) -> None:
        """Raise `PlayError` unless a Go Fish server is there."""
        with suppress(ApiError):
            self.get("/players/me")

    def get(self, path: str, **query: Any) -> Json:
        return self._call(path, query, None, {})

    def post(self, path: str, body: Json, **query: Any) -> Json:
        headers = {"Content-Type": "application/json"}
        if path.startswith(("/games", "/match", "/tournaments")):
            headers["Idempotency-Key"] = str(uuid.uuid4())
        return self._call(path, query, json.dumps(body).encode(), headers)

    def seconds_until(self, timestamp: str) -> float:
        """By the server's clock, since this computer's may be wrong."""
        return max(datetime.fromisoformat(timestamp).timestamp() - time.time() - self._seconds_ahead, 0)

    def _call(self, path: str, query: Json, body: bytes | None, headers: dict[str, str]) -> Json:
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        request = Request(f"{self.url}/v1{path}?{urlencode(query)}".removesuffix("?"), body, headers)
        give_up, pause = None, 0.25
        while True:
            try:
                return self._send(request, _ANSWER_SECONDS + query.get("wait", 0))
            except _RetryableError as failure:
                if give_up is None:
                    give_up = time.monotonic() + self._patience
                    self._warn(f"{self.url} is not answering ({failure}). Trying again...")
                if time.monotonic() >= give_up:
                    raise PlayError(f"{self.url} is still not answering ({failure}). Try again later.") from None
                time.sleep(min(max(pause, failure.seconds), self._patience))
                pause = min(2 * pause, 4)

    def _send(self, request: Request, timeout: float) -> Json:
        try:
            try:
                response = self._opener.open(request, timeout=timeout)
            except HTTPError as error:
                response = error
            with response:
                answer = _json_object(response.read())
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            reason = str(getattr(cause, "strerror", None) or cause).strip()
            if self._has_answered:
                raise _RetryableError(reason) from None
            raise PlayError(
                f"No server answers at {self.url} ({reason}).\n"
                "Start one in another terminal with `gofish serve`, or name one with --url."
            ) from None
        self._has_answered = True
        self._note_time(response.headers.get("Date", ""))
        if response.status >= 500 or response.status == 429:
            seconds = response.headers.get("Retry-After", "")
            raise _RetryableError(
                answer.get("title", f"HTTP {response.status}"), int(seconds) if seconds.isdecimal() else 0
            )
        if response.status < 300 and answer.keys() & {"id", "games", "why", "results", "standings"}:
            return answer
        if answer.keys() >= {"code", "detail"} and answer["code"] != "not_found":
            raise ApiError(answer)
        if location := response.headers.get("Location"):
            raise PlayError(f"{self.url} redirects to {location}. If you trust that server, name it with --url.")
        raise PlayError(f"{self.url} does not answer as a Go Fish server (HTTP {response.status}). Check --url.")

    def _note_time(self, date: str) -> None:
        with suppress(ValueError):
            ahead = parsedate_to_datetime(date).timestamp() - time.time()
            self._seconds_ahead = ahead if abs(ahead) > _DATE_PRECISION_SECONDS else 0


def is_token(text: str) -> bool:
    """Whether this can be sent as a bearer token at all."""
    return bool(text) and text.isascii() and text.isprintable()


def _base_url(text: str) -> str:
    """One spelling for each server, since tokens are kept under it."""
    text = text.strip()
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        host = (parts.hostname or "").encode("idna")
        is_valid = parts.scheme in ("http", "https") and host and parts.port != 0 and parts.username is None
    except ValueError:
        is_valid = False
    if not is_valid or not parts.path.isascii():
        raise PlayError(f"--url must be an address such as http://localhost:8000, not {text!r}.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/').removesuffix('/v1')}"


def _json_object(raw: bytes) -> Json:
    try:
        document = json.loads(raw)
    except ValueError:
        return {}
    return document if isinstance(document, dict) else {}
