"""Ids of games and players: 12 characters of Crockford's base32, which survive being read aloud."""

import hmac
import os
import re

ID_PATTERN = "[0-9a-hjkmnp-tv-z]{12}"

_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
_LOOK_ALIKES = str.maketrans("oil", "011")
_is_id = re.compile(ID_PATTERN).fullmatch


def random_id() -> str:
    return _spelt(os.urandom(12))


def derived_id(secret: bytes, purpose: str) -> str:
    """The same id for the same purpose, so that a repeat finds what the first try made."""
    return _spelt(hmac.digest(secret, purpose.encode(), "sha256")[:12])


def read_id(text: str) -> str | None:
    if _is_id(text):
        return text
    folded = text.strip().lower().translate(_LOOK_ALIKES)
    return folded if _is_id(folded) else None


def _spelt(entropy: bytes) -> str:
    return "".join([_ALPHABET[byte % 32] for byte in entropy])
