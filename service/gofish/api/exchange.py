"""What is known of one request, gathered as it is served and used for its headers, log line and metrics."""

from wsgiref.types import WSGIEnvironment

from msgspec import Struct

from gofish.services.auth import Caller
from gofish.services.backend import Backend

EXCHANGE = "gofish.exchange"


class Exchange(Struct):
    backend: Backend
    id: str
    address: str
    route: str = "unmatched"
    game_id: str | None = None
    caller: Caller | None = None
    code: str | None = None


def exchange_of(environ: WSGIEnvironment) -> Exchange:
    exchange: Exchange = environ[EXCHANGE]
    return exchange
