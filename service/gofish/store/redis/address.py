"""Where Redis is. Imports neither a client nor `ssl`, since settings are read before gevent patches the sockets."""

from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

Host = tuple[str, int]
TlsOptions = dict[str, str | bool | list[str]]  # under redis-py's names

DEFAULT_CONNECTIONS = 32  # from one worker to one server

_SCHEMES = ("redis", "rediss", "unix", "redis+cluster", "rediss+cluster", "redis+sentinel", "rediss+sentinel")
_TLS_OPTIONS = (
    "ssl_ca_certs",
    "ssl_certfile",
    "ssl_keyfile",
    "ssl_cert_reqs",
    "ssl_check_hostname",
    "ssl_exclude_verify_flags",
)
_SENTINEL_OPTIONS = ("sentinel_username", "sentinel_password")
# Those of ssl.VerifyFlags that Python 3.13 turns on by default. Excluding any other would change nothing.
_VERIFY_FLAGS = ("VERIFY_X509_STRICT", "VERIFY_X509_PARTIAL_CHAIN", "VERIFY_X509_TRUSTED_FIRST")
BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Sentinels:
    """The name under which the sentinels know the primary, and their own credentials, which are not the primary's."""

    primary_name: str
    username: str | None = None
    password: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Address:
    hosts: tuple[Host, ...] = ()  # the one server, some nodes of a cluster, or the sentinels
    socket_path: str | None = None
    cluster: bool = False
    sentinels: Sentinels | None = None
    tls: bool = False
    db: int = 0
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    tls_options: TlsOptions = field(default_factory=dict)

    def __str__(self) -> str:
        return self.socket_path or ",".join(f"{host}:{port}" for host, port in self.hosts)


def parse_address(url: str) -> Address:
    """Read a Redis URL. A `ValueError` never quotes the URL, because it may hold a password."""
    scheme, _, rest = url.partition("://")
    if scheme not in _SCHEMES:
        raise ValueError(f"must start with one of {', '.join(f'{each}://' for each in _SCHEMES)}")
    location, _, query = rest.partition("?")
    authority, slash, path = location.partition("/")
    credentials, _, hosts = authority.rpartition("@")
    username, _, password = credentials.partition(":")
    cluster, sentinel = scheme.endswith("+cluster"), scheme.endswith("+sentinel")
    tls, unix = scheme.startswith("rediss"), scheme == "unix"

    # A + in the sentinels' password is a plus, as it is in the primary's. parse_qsl alone would read a space.
    options = dict(parse_qsl(query.replace("+", "%2B") if sentinel else query, keep_blank_values=True))
    sentinels = None
    if sentinel:
        name, _, path = path.partition("/")
        if not name or "@" in name:
            raise ValueError("must name the primary, as in redis+sentinel://a,b,c/mymaster, and %-escape any password")
        sentinels = Sentinels(unquote(name), *(options.pop(each, None) or None for each in _SENTINEL_OPTIONS))
    db = options.pop("db", "" if unix else path) or "0"
    if not (db.isascii() and db.isdigit()) or (cluster and int(db)):
        raise ValueError("must name its database by number (0 in a cluster), and %-escape any password")
    if options.keys() - set(_TLS_OPTIONS if tls else ()):
        raise ValueError(
            f"takes only the options db; with Sentinel, {', '.join(_SENTINEL_OPTIONS)}; "
            f"and with TLS, {', '.join(_TLS_OPTIONS)}"
        )
    if unix and (hosts or not path):
        raise ValueError("must give the socket's full path, as in unix:///run/redis.sock")
    if "," in hosts and not (cluster or sentinel):
        raise ValueError("may list several hosts only with redis+cluster:// or redis+sentinel://")
    return Address(
        hosts=() if unix else tuple(_host(each, 26379 if sentinel else 6379) for each in hosts.split(",")),
        socket_path=unquote(slash + path) if unix else None,
        cluster=cluster,
        sentinels=sentinels,
        tls=tls,
        db=int(db),
        username=unquote(username) or None,
        password=unquote(password) or None,
        tls_options=_tls_options(options),
    )


def _tls_options(options: dict[str, str]) -> TlsOptions:
    if options.get("ssl_cert_reqs", "required") not in ("required", "none"):
        raise ValueError("must set ssl_cert_reqs to required or none")
    tls_options: TlsOptions = dict(options)
    if (check_hostname := options.get("ssl_check_hostname")) is not None:
        if check_hostname.lower() not in BOOLEANS:
            raise ValueError("must set ssl_check_hostname to true or false")
        tls_options["ssl_check_hostname"] = BOOLEANS[check_hostname.lower()]
    if (flags := options.get("ssl_exclude_verify_flags")) is not None:
        names = flags.strip("[]").replace(",", " ").upper().split()  # redis-py takes A,B and [A, B].
        if set(names) - set(_VERIFY_FLAGS):
            raise ValueError(f"must choose ssl_exclude_verify_flags from {', '.join(_VERIFY_FLAGS)}")
        tls_options["ssl_exclude_verify_flags"] = names
    return tls_options


def _host(text: str, default_port: int) -> Host:
    advice = "must give each server as host:port, and %-escape any password"
    try:
        parts = urlsplit(f"//{text.strip()}")
        port = parts.port or default_port
    except ValueError:
        raise ValueError(advice) from None  # urllib's own message may quote a password.
    if not parts.hostname or parts.fragment:
        raise ValueError(advice)
    return parts.hostname, port
