"""An entrant's time in a tournament: wait for a game, play it, and repeat."""

from collections.abc import Callable
from functools import partial

from gofish.tools.terminal.game import has_stand_in, is_over
from gofish.tools.terminal.inbox import Inbox
from gofish.tools.terminal.lobby import id_in
from gofish.tools.terminal.screen import Screen
from gofish.tools.terminal.server import WAIT_SECONDS, ApiError, Json, PlayError, Server

_REMOVED = "The organizer has removed you from this tournament."
_WITHDRAWN = "You have been withdrawn from this tournament, which happens when you leave it or forfeit a game."
_WHILE_WAITING = "No game of yours is running. Type quit to stop for now, or leave to withdraw."


class TournamentSession:
    def __init__(self, server: Server, screen: Screen, invitation: str, inbox: Inbox | None) -> None:
        """`inbox` is given if a person is at the keyboard, so that they can stop while they wait."""
        self._server = server
        self._screen = screen
        self._inbox = inbox
        self._path = f"/tournaments/{id_in(invitation)}"
        self.tournament = server.get(self._path)

    @property
    def can_resume(self) -> bool:
        you = self.tournament["you"]
        return not is_over(self.tournament) and bool(you) and you["status"] in ("active", "withdrawn")

    def join(self, policy: str | None, default_policy: str) -> None:
        """Enter, or come back. A tournament that is over is only shown."""
        kept = (self.tournament["you"] or {}).get("give_policy")
        self._post("join", {"give_policy": policy or kept or default_policy})
        self._screen.say(f"Tournament {self.tournament['id']}: {self.tournament['name']}", "bold")

    def play(self, play_game: Callable[[Json], Json]) -> None:
        """Play until the tournament is over, or the player stops. `play_game` returns the game as it left it."""
        while not is_over(self.tournament):
            you = self.tournament["you"]
            if you and you["game_id"]:
                if not self._play_one(you["game_id"], play_game):
                    return
                self.tournament = self._server.get(self._path)
            elif not you or you["status"] != "active":
                raise PlayError(_REMOVED if you and you["status"] == "removed" else _WITHDRAWN)
            elif not self._wait():
                return
        self._show_end()

    def _play_one(self, game_id: str, play_game: Callable[[Json], Json]) -> bool:
        """Returns False if the player has stopped in mid-game."""
        path = f"/games/{game_id}"
        self._screen.say(f"Round {self.tournament['round']} of {self.tournament['rounds']}.", "bold")
        try:
            game = self._server.get(path, after=0)
            if has_stand_in(game):
                game = self._server.post(f"{path}/join", {}, after=0)
            game = play_game(game)
            return is_over(game) or game["is_removed"]
        except ApiError as refusal:
            if refusal.code == "not_invited":
                self._wait_out(path)
            elif refusal.code not in ("game_over", "game_not_found"):
                raise
        return True

    def _wait_out(self, path: str) -> None:
        """The tournament names a game as the player's until it ends, even once they have lost the seat for good."""
        self._screen.warn("You cannot take your seat back in this game.")
        game = self._server.get(path)
        while not is_over(game) and not game["is_removed"]:
            game = self._server.get(path, after=game["version"], wait=WAIT_SECONDS)

    def _wait(self) -> bool:
        """Wait until there is something to do. Returns False if the player stops meanwhile."""
        what = "the organizer to start" if self.tournament["status"] == "waiting" else "your next game"
        self._screen.say(f"Waiting for {what}.", "dim")
        news = partial(_next_news, self._server, self._path)
        while isinstance(arrival := self._inbox.line_or(self._path, news) if self._inbox else news(), str):
            word = arrival.casefold()
            if word == "leave":
                self._post("leave", {})
                self._screen.say("You have left the tournament.")
            if word in ("quit", "exit", "leave"):
                return False
            self._screen.warn(_WHILE_WAITING)
        self.tournament = arrival or self.tournament
        return arrival is not None

    def _post(self, action: str, body: Json) -> None:
        try:
            self.tournament = self._server.post(f"{self._path}/{action}", body)
        except ApiError as refusal:
            if refusal.code != "tournament_over":
                raise
            self.tournament = self._server.get(self._path)

    def _show_end(self) -> None:
        if self.tournament["status"] == "cancelled":
            self._screen.say("The tournament was cancelled before it started.", "bold")
            return
        you = self.tournament["you"] or {}
        if why := {"withdrawn": _WITHDRAWN, "removed": _REMOVED}.get(you.get("status", "")):
            self._screen.warn(why)
        self._screen.say("The tournament has finished.", "bold")
        rows = (_row(each, is_me=each["entrant"] == you.get("entrant")) for each in self.tournament["standings"])
        self._screen.rows(("Rank", "Entrant", "Points", "Opponents", "Books", "Games"), rows)


def _next_news(server: Server, path: str) -> Json:
    """The tournament, once the player has a game, is no longer active, or it is over."""
    while True:
        tournament = server.get(path, wait=WAIT_SECONDS, until="game")
        you = tournament["you"]
        if is_over(tournament) or not you or you["status"] != "active" or you["game_id"]:
            return tournament


def _row(standing: Json, is_me: bool) -> tuple[object, ...]:
    notes = {
        "you": is_me,
        f"{standing['bot']} bot": standing["bot"],
        standing["status"]: standing["status"] != "active",
    }
    note = ", ".join(word for word, applies in notes.items() if applies)
    return (
        standing["rank"],
        f"{standing['name']} ({note})" if note else standing["name"],
        *(f"{standing[key]:g}" for key in ("points", "opponents_points")),
        standing["books"],
        standing["games"],
    )
