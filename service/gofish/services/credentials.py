"""Tokens and tickets. Each names its player, so that checking one needs no index."""

import hmac
import re
import secrets
from hashlib import sha256

from gofish.domain.ids import ID_PATTERN
from gofish.domain.players import Profile

_TOKEN = re.compile(f"gf_({ID_PATTERN})_[0-9a-f]{{48}}")
_TICKET = re.compile(f"gft_({ID_PATTERN})_[0-9a-f]{{32}}")


def new_token(player_id: str) -> str:
    return f"gf_{player_id}_{secrets.token_hex(24)}"


def hash_of(token: str) -> bytes:
    """All that is stored of a token. It is long and random, so a fast hash will do."""
    return sha256(token.encode()).digest()


def player_in_token(token: str) -> str | None:
    found = _TOKEN.fullmatch(token)
    return found[1] if found else None


def ticket_for(profile: Profile, token_hash: bytes, game_id: str) -> str:
    """Derived, not stored: it works for as long as that token does."""
    proof = hmac.digest(profile.secret, b"ticket:" + token_hash + game_id.encode(), "sha256")
    return f"gft_{profile.id}_{proof[:16].hex()}"


def player_in_ticket(ticket: str) -> str | None:
    found = _TICKET.fullmatch(ticket)
    return found[1] if found else None
