"""The service's settings. Each is read from the variable `GOFISH_` + its name."""

import math
import re
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from gofish.domain.table.notices import NoticeType
from gofish.errors import StartupError
from gofish.store.redis.address import BOOLEANS, DEFAULT_CONNECTIONS, Address, parse_address
from gofish.webhook_settings import NOTICE_TYPES, WebhookUrl, read_proxy, read_secrets, read_types, read_url

_PREFIX = "GOFISH_"
_CLIENT_VARIABLES = ("GOFISH_URL", "GOFISH_TOKEN")  # for gofish play
# Kubernetes sets these for every Service whose name starts with "gofish", along with GOFISH_PORT=tcp://10.0.0.11:8000.
_SERVICE_LINK_NAME = re.compile(r"_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT_\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?)$")
_SERVICE_LINK_VALUE = re.compile(r"(tcp|udp|sctp)://")
_MILLIS_A_DAY = 86_400_000
_NEEDS = {
    "webhook_url": "webhook_secret",
    "webhook_secret": "webhook_url",
    "webhook_types": "webhook_url",
    "webhook_proxy": "webhook_url",
}
_SAFE_SECRET_BYTES = 24


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8000
    workers: int = 2
    data_dir: Path = field(default_factory=lambda: user_data_path("gofish"))
    redis_url: Address | None = None
    wait_replicas: int | None = None  # None waits for the replicas that keep up, however many they are
    allow_eviction: bool = False
    signup_key: str | None = field(default=None, repr=False)
    guests: bool | None = None
    admin_key: tuple[str, ...] = field(default=(), repr=False)  # several while a new key replaces an old one
    metrics_key: str | None = field(default=None, repr=False)
    feed_length: int = 500_000
    webhook_url: WebhookUrl | None = None
    webhook_secret: tuple[bytes, ...] = field(default=(), repr=False)  # a notice is signed with each
    webhook_types: tuple[NoticeType, ...] = NOTICE_TYPES
    webhook_proxy: WebhookUrl | None = None
    rate_limit: int = 6000
    signup_rate_limit: int = 120
    game_limit: int = 5000  # games that one player may open in a day
    trusted_proxies: int = 0
    cors_origins: tuple[str, ...] = ("*",)
    game_ttl_days: float = 30
    player_ttl_days: float = 365
    max_waiters: int = 15_000
    keep_alive_seconds: int = 10
    redis_connections: int = DEFAULT_CONNECTIONS
    redis_memory_mb: int | None = None  # for the private Redis; None is most of the machine's

    @property
    def admits_guests(self) -> bool:
        """By default, guests may watch only where anybody could sign up and watch anyway."""
        return self.signup_key is None if self.guests is None else self.guests

    @property
    def writes_notices(self) -> bool:
        return bool(self.admin_key or self.webhook_url)

    @property
    def game_ttl_millis(self) -> int:
        return math.ceil(self.game_ttl_days * _MILLIS_A_DAY)

    @property
    def player_ttl_millis(self) -> int:
        return math.ceil(self.player_ttl_days * _MILLIS_A_DAY)


def read_settings(environ: Mapping[str, str], flags: Mapping[str, str | None] | None = None) -> Settings:
    """A flag beats its variable, and an empty variable counts as unset, except for `GOFISH_REDIS_URL`."""
    environ = _without_service_links(environ)
    values: dict[str, Any] = {}
    for name, read in _READERS.items():
        variable, flag = _PREFIX + name.upper(), (flags or {}).get(name)
        text = environ.get(variable, "").strip() if flag is None else flag
        try:
            if text or flag is not None:
                values[name] = read(text)
        except ValueError as error:
            source = variable if flag is None else f"--{name.replace('_', '-')} ({variable})"
            raise StartupError(f"{source} {error}.") from None
    _check_spelling(environ, values)
    if "redis_url" not in values:
        _check_private_redis_is_meant(environ, values.get("data_dir"))
    if values.get("wait_replicas") and "redis_url" not in values:
        raise StartupError("GOFISH_WAIT_REPLICAS needs GOFISH_REDIS_URL: the private Redis has no replicas.")
    if values.get("signup_key") in values.get("admin_key", ()):
        raise StartupError("GOFISH_ADMIN_KEY must differ from GOFISH_SIGNUP_KEY, which players are given.")
    for name, needed in _NEEDS.items():
        if name in values and needed not in values:
            raise StartupError(f"{_PREFIX}{name.upper()} needs {_PREFIX}{needed.upper()}. Set both, or neither.")
    return Settings(**values)


def _check_spelling(environ: Mapping[str, str], given: Container[str]) -> None:
    """Most misspelt variables get a warning. One that would leave games elsewhere, or sign-up open, stops the start."""
    for variable in _unknown_variables(environ):
        for meant in get_close_matches(variable.removeprefix(_PREFIX).lower(), _READERS, 1):
            if meant in ("redis_url", "data_dir", "signup_key") and meant not in given:
                raise StartupError(f"{variable} is not a setting. Rename it to {_PREFIX}{meant.upper()}, or unset it.")


def _check_private_redis_is_meant(environ: Mapping[str, str], chosen_data_dir: Path | None) -> None:
    """Stop a start that was meant for another Redis. It would keep games on a disk that its host may throw away."""
    if "GOFISH_REDIS_URL" in environ:
        raise StartupError("GOFISH_REDIS_URL is empty. Give it your Redis's URL, or unset it to run a private Redis.")
    is_on_a_platform = environ.get("REDIS_URL") and environ.get("PORT")  # Heroku and its like set both.
    if is_on_a_platform and not chosen_data_dir and not Settings().data_dir.exists():
        raise StartupError(
            'REDIS_URL is not read. To keep games there, set GOFISH_REDIS_URL="$REDIS_URL". '
            "To keep them on this machine's disk, choose a --data-dir."
        )


def environment_warnings(environ: Mapping[str, str], settings: Settings) -> list[str]:
    """For `gofish serve`: the warnings about its own settings, and about a host's variables that it does not read."""
    warnings = setting_warnings(environ, settings)
    # Platforms such as Heroku set these two. They are not read, because an existing install that happens to have
    # them would find its games in another Redis, or itself on another port.
    if environ.get("REDIS_URL") and not settings.redis_url:
        warnings.append('REDIS_URL is not read. To keep games there, set GOFISH_REDIS_URL="$REDIS_URL".')
    if environ.get("PORT", "").strip() not in ("", str(settings.port)):
        warnings.append('PORT is not read. To listen there, set GOFISH_PORT="$PORT" and GOFISH_HOST=0.0.0.0.')
    return warnings


def setting_warnings(environ: Mapping[str, str], settings: Settings) -> list[str]:
    """A sentence for each `GOFISH_` variable that may not do what whoever set it expects."""
    warnings = misspelt_variables(environ)
    if any(len(secret) < _SAFE_SECRET_BYTES for secret in settings.webhook_secret):
        warnings.append(f"GOFISH_WEBHOOK_SECRET has under {_SAFE_SECRET_BYTES} bytes, so it may be guessed.")
    return warnings


def misspelt_variables(environ: Mapping[str, str]) -> list[str]:
    """A sentence for each variable that looks meant for this service, but that it does not read."""
    known = [_PREFIX + each.name.upper() for each in fields(Settings)]
    return [
        f"{name} is not a setting. Did you mean {get_close_matches(name, known, 1, 0)[0]}?"
        for name in _unknown_variables(environ)
    ]


def _unknown_variables(environ: Mapping[str, str]) -> list[str]:
    known = {*(_PREFIX + name.upper() for name in _READERS), *_CLIENT_VARIABLES}
    return sorted(name for name in _without_service_links(environ) if name.startswith(_PREFIX) and name not in known)


def _without_service_links(environ: Mapping[str, str]) -> dict[str, str]:
    return {
        name: value
        for name, value in environ.items()
        if not _SERVICE_LINK_NAME.search(name) and not (name.endswith("_PORT") and _SERVICE_LINK_VALUE.match(value))
    }


def _whole_number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,12}", text) or not least <= int(text) <= most:
            raise ValueError(f"must be a whole number from {least} to {most}, not {text!r}")
        return int(text)

    return read


def _boolean(text: str) -> bool:
    if text.lower() not in BOOLEANS:
        raise ValueError(f"must be true or false, not {text!r}")
    return BOOLEANS[text.lower()]


def _days(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or not 0 < float(text) <= 36_500:
        raise ValueError(f"must be a number of days above 0 and up to 36500, not {text!r}")
    return float(text)


def _word(text: str) -> str:
    if not re.fullmatch(r"[!-~]+", text):
        raise ValueError("must be printable ASCII without spaces")
    return text


def _admin_keys(text: str) -> tuple[str, ...]:
    keys = tuple(_word(each.strip()) for each in text.split(",") if each.strip())
    if not keys or min(map(len, keys)) < 32:
        raise ValueError("must be one or more keys of 32 characters or more. Make one with: openssl rand -hex 24")
    return keys


def _directory(text: str) -> Path:
    if not text:
        raise ValueError("must be a directory's path, not ''")
    try:
        return Path(text).expanduser().absolute()
    except RuntimeError:
        raise ValueError(f"must be a directory's path, and {text!r} names an unknown home directory") from None


def _origins(text: str) -> tuple[str, ...]:
    origins = tuple(each.strip().rstrip("/").lower() for each in text.split(",") if each.strip())
    for origin in origins:
        if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[a-z0-9._:\[\]-]+", origin):
            raise ValueError(f"must list origins such as https://example.com, or be *, not {origin!r}")
    return origins


_READERS: dict[str, Callable[[str], Any]] = {
    "host": _word,
    "port": _whole_number(0, 65_535),
    "workers": _whole_number(1, 256),
    "data_dir": _directory,
    "redis_url": parse_address,
    "wait_replicas": _whole_number(0, 16),
    "allow_eviction": _boolean,
    "signup_key": _word,
    "guests": _boolean,
    "admin_key": _admin_keys,
    "metrics_key": _word,
    "feed_length": _whole_number(1, 10**9),
    "webhook_url": read_url,
    "webhook_secret": read_secrets,
    "webhook_types": read_types,
    "webhook_proxy": read_proxy,
    "rate_limit": _whole_number(0, 10**9),
    "signup_rate_limit": _whole_number(0, 10**9),
    "game_limit": _whole_number(0, 10**9),
    "trusted_proxies": _whole_number(0, 16),
    "cors_origins": _origins,
    "game_ttl_days": _days,
    "player_ttl_days": _days,
    "max_waiters": _whole_number(0, 1_000_000),
    "keep_alive_seconds": _whole_number(1, 3600),
    "redis_connections": _whole_number(1, 1000),
    "redis_memory_mb": _whole_number(0, 10**8),
}
