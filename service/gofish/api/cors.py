"""Cross-origin access. Tokens travel in a header, never a cookie, so any origin is a safe default."""

Headers = list[tuple[str, str]]

_EXPOSED = (
    "Access-Control-Expose-Headers",
    "Allow, ETag, Idempotent-Replayed, Location, RateLimit, RateLimit-Policy, Retry-After, WWW-Authenticate, "
    "X-Request-Id",
)
PREFLIGHT: Headers = [
    ("Access-Control-Allow-Methods", "GET, POST, PATCH, DELETE"),
    (
        "Access-Control-Allow-Headers",
        "Accept-Language, Authorization, Cache-Control, Content-Type, Idempotency-Key, If-None-Match, Last-Event-ID, *",
    ),
    ("Access-Control-Max-Age", "7200"),
]


class Cors:
    def __init__(self, origins: tuple[str, ...]) -> None:
        if "*" in origins:
            self._listed: dict[str, Headers] = {}
            self._others = [("Access-Control-Allow-Origin", "*"), _EXPOSED]
        else:
            self._others = [("Vary", "Origin")]
            self._listed = {each: [("Access-Control-Allow-Origin", each), _EXPOSED, *self._others] for each in origins}

    def headers_for(self, origin: str) -> Headers:
        return self._listed.get(origin, self._others)
