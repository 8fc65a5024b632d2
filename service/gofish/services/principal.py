"""Who is calling."""

from msgspec import Struct

from gofish.domain.players import Profile
from gofish.domain.table.state import Viewer
from gofish.errors import ServiceError
from gofish.store.players import Credential, Usage, Validity

WRONG_TOKEN = "That token is wrong, replaced or expired. Use your newest, or sign up at POST /v1/players."


class Admin(Struct, frozen=True):
    """The admin key alone, acting as no player."""


class Guest(Struct, frozen=True):
    """Somebody who has shown no credential. All guests at one address count as one caller."""

    address: str


class Principal(Struct, frozen=True):
    """A player, the admin acting as one, the admin alone, or a guest."""

    who: Profile | Admin | Guest
    credential: Credential | None = None
    usage: Usage | None = None
    is_admin: bool = False

    @property
    def player(self) -> Profile:
        match self.who:
            case Profile():
                return self.who
            case Admin():
                detail = "This is for a player. Act as one with Gofish-Player: PLAYER_ID."
                raise ServiceError("player_required", detail)
            case Guest():
                raise token_needed()

    @property
    def token(self) -> Credential:
        if self.is_admin or not self.credential:
            advice = f"Make one at POST /v1/admin/players/{self.player.id}/tokens."
            raise ServiceError("token_required", f"This belongs to a token, and the admin key is none. {advice}")
        return self.credential

    @property
    def id(self) -> str:
        """The player's id, or a name for the admin or a guest. Idempotency keys and waiters belong to this id."""
        match self.who:
            case Profile():
                return self.who.id
            case Admin():
                return "admin"
            case Guest():
                return f"a guest at {self.who.address}"

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.who.id if isinstance(self.who, Profile) else None, self.is_admin)

    def error_for(self, validity: Validity) -> ServiceError:
        """The refusal for a caller whose credential is no longer valid."""
        if validity == "suspended":
            return suspended(self.id)
        return no_such_player(self.id) if self.is_admin else ServiceError("unauthenticated", WRONG_TOKEN)


ADMIN = Principal(Admin(), is_admin=True)


def token_needed() -> ServiceError:
    return ServiceError("unauthenticated", "Send Authorization: Bearer TOKEN. POST /v1/players gives you a token.")


def suspended(player_id: str) -> ServiceError:
    return ServiceError("suspended", f"Player {player_id} is suspended. Only whoever runs the service can lift that.")


def no_such_player(player_id: str | None = None) -> ServiceError:
    which = f"player {player_id}" if player_id else "such player"
    return ServiceError("player_not_found", f"There is no {which}. POST /v1/admin/players finds or makes one.")
