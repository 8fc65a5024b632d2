"""Where Redis is. Imports no client, since settings are read before gevent patches the sockets."""

from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

Host = tuple[str, int]

DEFAULT_CONNECTIONS = 32  # from one worker to one server

_SCHEMES = ("redis", "rediss", "unix", "redis+cluster", "rediss+cluster")
_TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_cert_reqs", "ssl_check_hostname")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Address:
    hosts: tuple[Host, ...] = ()
    socket_path: str | None = None
    cluster: bool = False
    tls: bool = False
    db: int = 0
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    tls_options: dict[str, str | bool] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.socket_path or ",".join(f"{host}:{port}" for host, port in self.hosts)


def parse_address(url: str) -> Address:
    """Read a Redis URL. A `ValueError` never quotes it, because it may hold a password."""
    scheme, _, rest = url.partition("://")
    if scheme not in _SCHEMES:
        raise ValueError(f"must start with one of {', '.join(f'{each}://' for each in _SCHEMES)}")
    location, _, query = rest.partition("?")
    authority, slash, path = location.partition("/")
    credentials, _, hosts = authority.rpartition("@")
    username, _, password = credentials.partition(":")
    cluster, tls, unix = scheme.endswith("+cluster"), scheme.startswith("rediss"), scheme == "unix"

    options = dict(parse_qsl(query, keep_blank_values=True))
    db = options.pop("db", "" if unix else path) or "0"
    if not (db.isascii() and db.isdigit()) or (cluster and int(db)):
        raise ValueError("must name its database by number (0 in a cluster), and %-escape any password")
    if options.keys() - set(_TLS_OPTIONS if tls else ()):
        raise ValueError(f"takes only the options db and, with TLS, {', '.join(_TLS_OPTIONS)}")
    if options.get("ssl_cert_reqs", "required") not in ("required", "none"):
        raise ValueError("must set ssl_cert_reqs to required or none")
    tls_options: dict[str, str | bool] = dict(options)
    if (check_hostname := options.get("ssl_check_hostname")) is not None:
        if check_hostname.lower() not in _BOOLEANS:
            raise ValueError("must set ssl_check_hostname to true or false")
        tls_options["ssl_check_hostname"] = _BOOLEANS[check_hostname.lower()]
    if unix and (hosts or not path):
        raise ValueError("must give the socket's full path, as in unix:///run/redis.sock")
    if "," in hosts and not cluster:
        raise ValueError("may list several hosts only with redis+cluster://")
    return Address(
        hosts=() if unix else tuple(_host(each) for each in hosts.split(",")),
        socket_path=unquote(slash + path) if unix else None,
        cluster=cluster,
        tls=tls,
        db=int(db),
        username=unquote(username) or None,
        password=unquote(password) or None,
        tls_options=tls_options,
    )


def _host(text: str) -> Host:
    advice = "must give each server as host:port, and %-escape any password"
    try:
        parts = urlsplit(f"//{text}")
        port = parts.port or 6379
    except ValueError:
        raise ValueError(advice) from None  # Its own message may quote a password.
    if not parts.hostname or parts.fragment:
        raise ValueError(advice)
    return parts.hostname, port
