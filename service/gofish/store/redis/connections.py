"""redis-py's connections, and one round trip on one of them."""

import ssl
from collections.abc import Callable, Sequence
from typing import Any

import hiredis
import redis
from redis.connection import AbstractConnection
from redis.exceptions import ResponseError

from gofish.store.redis.address import Address, Host
from gofish.store.redis.calls import Words

SECONDS_TO_CONNECT = 1.0
SECONDS_TO_REPLY = 2.0


class _TlsConnection(redis.SSLConnection):
    """Given `ssl_ca_certs`, this trusts that file alone.

    redis-py adds the file to the system's authorities. With `ssl_check_hostname=false`, anybody who holds any public
    certificate could then pass for Redis. redis-py has no option for this, so its version is pinned tightly.
    """

    def _build_ssl_context(self) -> ssl.SSLContext:
        context = ssl.create_default_context(cafile=self.ca_certs)
        context.check_hostname = self.check_hostname
        context.verify_mode = self.cert_reqs
        for flag in self.ssl_exclude_verify_flags or ():
            context.verify_flags &= ~flag
        if self.certfile or self.keyfile:
            context.load_cert_chain(self.certfile, self.keyfile)
        return context


def new_connection(address: Address, host: Host | None) -> AbstractConnection:
    """A connection that is not yet open, and that never retries."""
    options: dict[str, Any] = {
        "db": address.db,
        "username": address.username,
        "password": address.password,
        "socket_timeout": SECONDS_TO_REPLY,
        "socket_connect_timeout": SECONDS_TO_CONNECT,
        "protocol": 2,
        "driver_info": None,
        **address.tls_options,
    }
    if host is None:
        return redis.UnixDomainSocketConnection(path=address.socket_path, **options)  # type: ignore[abstract]
    if address.tls:
        # Python 3.13 turns on VERIFY_X509_STRICT, which refuses many private CAs for lacking an extension. A CA that
        # the URL names is trusted on purpose, so by default it is checked as on earlier Pythons.
        default = ["VERIFY_X509_STRICT"] if "ssl_ca_certs" in options else []
        names = options.get("ssl_exclude_verify_flags", default)
        options["ssl_exclude_verify_flags"] = [ssl.VerifyFlags[name] for name in names]
    kind: Callable[..., AbstractConnection] = _TlsConnection if address.tls else redis.Connection
    return kind(host=host[0], port=host[1], **options)


def send(connection: AbstractConnection, commands: Sequence[Words]) -> None:
    packed = b"".join(map(hiredis.pack_command, commands))  # type: ignore[arg-type]
    connection.send_packed_command((packed,), check_health=False)


def round_trip(connection: AbstractConnection, commands: Sequence[Words], asking: bool = False) -> list[Any]:
    """A reply or a `ResponseError` for each command. `asking` sends ASKING first, as a cluster's ASK requires."""
    if asking:
        return round_trip(connection, [("ASKING",), *commands])[1:]
    send(connection, commands)
    replies: list[Any] = []
    for _ in commands:
        try:
            replies.append(connection.read_response())
        except ResponseError as error:
            replies.append(error.with_traceback(None))
    return replies
