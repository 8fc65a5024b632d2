"""Signing one notice, as Standard Webhooks says, and POSTing it to the operator's receiver."""

import ssl
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Literal, NamedTuple

import gevent
import urllib3
from msgspec import json
from standardwebhooks import Webhook
from urllib3.exceptions import HTTPError, NewConnectionError, SSLError

from gofish.domain.presenters.notice import Notice
from gofish.webhook_settings import WebhookUrl

SECONDS_TO_ANSWER = 10
_SECONDS_FOR_THE_BODY = 1
_MAX_BODY_BYTES = 65_536


class Attempt(NamedTuple):
    outcome: Literal["delivered", "refused", "timed_out", "unreachable", "error"]
    cause: str = ""  # for the log, so it quotes nothing that was sent or received


class WebhookClient:
    def __init__(self, url: WebhookUrl, secrets: Sequence[bytes], connections: int) -> None:
        self._target = url.target
        self._signers = [Webhook(secret) for secret in secrets]
        self._headers = {"Content-Type": "application/json", "User-Agent": f"gofish/{version('gofish-server')}"}
        if url.credentials is not None:
            self._headers["Authorization"] = f"Basic {b64encode(url.credentials).decode()}"
        # One context for all: loading the certificates for each connection would hold up moves.
        tls = {"ssl_context": ssl.create_default_context()} if url.origin.startswith("https:") else {}
        self._pool = urllib3.connection_from_url(
            url.origin, maxsize=connections, timeout=SECONDS_TO_ANSWER, retries=False, **tls
        )

    def send(self, notice: Notice) -> Attempt:
        body, now = json.encode(notice), datetime.now(UTC)
        headers = self._headers | {
            "webhook-id": notice.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(each.sign(notice.id, now, body.decode()) for each in self._signers),
        }
        try:
            # urllib3's time-out is for each read, which a receiver that drips would never meet.
            with gevent.Timeout(SECONDS_TO_ANSWER):
                response = self._pool.urlopen(
                    "POST", self._target, body, headers, redirect=False, preload_content=False
                )
        except (NewConnectionError, SSLError) as error:
            return Attempt("unreachable", str(error))
        except (gevent.Timeout, urllib3.exceptions.TimeoutError):
            return Attempt("timed_out", f"no answer in {SECONDS_TO_ANSWER} s")
        except HTTPError as error:
            return Attempt("unreachable", f"the connection broke ({type(error).__name__})")
        _discard_body(response)
        is_accepted = 200 <= response.status < 300
        return Attempt("delivered") if is_accepted else Attempt("refused", f"it answered {response.status}")


def _discard_body(response: urllib3.BaseHTTPResponse) -> None:
    """The status has decided. Reading a short body to its end lets the connection be used again."""
    with suppress(gevent.Timeout, HTTPError), gevent.Timeout(_SECONDS_FOR_THE_BODY):
        response.read(_MAX_BODY_BYTES, decode_content=False)
    response.close()
    response.release_conn()
