"""A player's time at a table: show the game, take an order, and repeat."""

from collections.abc import Callable

from gofish.tools.terminal.game import (
    cards_to_give,
    has_stand_in,
    is_host,
    is_my_move,
    is_over,
    is_waiting_for_match,
    label_of,
    other_seats,
)
from gofish.tools.terminal.inbox import Inbox
from gofish.tools.terminal.orders import HELP, CommandError, Order, read_order
from gofish.tools.terminal.results import say_rating_change, show_ladder, show_results
from gofish.tools.terminal.screen import Screen, duration
from gofish.tools.terminal.server import ApiError, Json, Server

_MOVES = ("ask", "give", "lay")
_FATAL = ("unauthenticated", "game_not_found")
_OVERTAKEN = ("stale_version", "game_over", "game_already_started", "not_seated", "cannot_claim")
_COUNTDOWN_SECONDS = (300, 120, 60, 30, 20, 10, 5)
# The service's own messages for these codes speak of routes and fields, which a player at a terminal never sees.
_ADVICE = {
    "hints_off": "This game has no hints.",
    "not_your_turn": "It is not your move.",
    "game_not_started": "The cards are not dealt yet.",
    "too_few_players": "A game needs two. Wait for a friend, or type bot.",
}


class PlaySession:
    def __init__(
        self, server: Server, screen: Screen, inbox: Inbox, game: Json, invitation: Callable[[str], str]
    ) -> None:
        self._server = server
        self._screen = screen
        self._is_live = inbox.is_live
        self._inbox = inbox
        self._invitation = invitation
        self._wants_to_stop = False
        self.game = game

    def play(self) -> None:
        try:
            self._play_games()
            self._leave_waiting_match()
        except KeyboardInterrupt:
            self._leave_waiting_match()
            raise

    def _play_games(self) -> None:
        self._introduce(self.game)
        while True:
            while self._has_part() and not is_over(self.game) and not self._wants_to_stop:
                try:
                    self._step()
                except TimeoutError:
                    self._count_down()
            if self.game["you"] and self.game["result"]:
                say_rating_change(self._server, self._screen, self.game)
            if self._wants_to_stop or not self._wants_rematch():
                return
            self._introduce(self._server.post(f"{self._path}/rematch", {}, after=0))

    def _has_part(self) -> bool:
        """Somebody who is removed from a tournament's game goes back to the tournament, which says why."""
        return bool(self.game["you"]) and not (self.game.get("tournament_id") and self.game["is_removed"])

    def _leave_waiting_match(self) -> None:
        """Leave a quick match that has not started, so that strangers are not dealt in against an empty seat.

        If the cards are dealt before the leave arrives, the player keeps the seat.
        """
        self._wants_to_stop = True
        while is_waiting_for_match(self.game):
            version = self.game["version"]
            try:
                self._show(self._server.post(f"{self._path}/leave", {"if_version": version}, after=version))
            except ApiError as refusal:
                if refusal.code not in _OVERTAKEN:
                    raise
                self._show(self._server.get(self._path, after=version))

    @property
    def _path(self) -> str:
        return f"/games/{self.game['id']}"

    def _introduce(self, game: Json) -> None:
        rules = " ".join(f"{name}={str(value).lower()}" for name, value in game["rules"].items() if value is not None)
        me = label_of(game["seats"][game["you"]["seat"]])
        advice = "Type ? for a hint, help for more, or quit." if game["hints"] else "Type help for help, or quit."
        self._screen.say(f"Game {game['id']}, as {me}. {advice}", "bold")
        self._screen.say(f"Rules: {rules}", "dim")
        if game.get("ladder"):
            self._screen.say(f"This game is rated, on the ladder {game['ladder']}.")
        if game["status"] == "waiting":
            self._screen.command("Others can join with", self._invitation(game["id"]))
        self._screen.say()
        self._show(game, is_new=True)

    def _step(self) -> None:
        timeout = self._seconds_to_next_count()
        if self._claims_by_itself():
            self._obey("claim")
        elif self._has_nothing_to_decide():
            self._send(Order("give", {"give": "all"}))
        elif not self._is_live and not is_my_move(self.game):
            # Input is a pipe, whose lines are all there at once. Read the next only when it is our move.
            self._show(self._inbox.change(self.game, timeout))
        else:
            self._screen.prompt()
            arrival = self._inbox.line_or_change(self.game, timeout) if self._is_live else self._inbox.line()
            if arrival is None:
                self._wants_to_stop = True
            elif isinstance(arrival, str):
                self._screen.answered(arrival)
                self._obey(arrival)
            else:
                self._show(arrival)

    def _seconds_to_next_count(self) -> float | None:
        """The seconds until the next line of the countdown to a quick match's bots, or `None` if none is due."""
        if not self.game.get("starts_at"):
            return None
        left = self._server.seconds_until(self.game["starts_at"])
        return next((left - count for count in _COUNTDOWN_SECONDS if left - count > 1), None)

    def _count_down(self) -> None:
        left = round(self._server.seconds_until(self.game["starts_at"]))
        self._screen.say(f"Bots take the empty seats in {duration(left)}.", "dim")

    def _claims_by_itself(self) -> bool:
        """In a tournament, playing on against stand-ins gains no point, and keeps everybody else waiting."""
        return bool(self.game.get("tournament_id") and self.game["you"]["can_claim"])

    def _has_nothing_to_decide(self) -> bool:
        """Whether to give the only card of the rank without asking the player.

        This is done only among bots. A person could tell from so quick an answer that there was no second card.
        """
        game = self.game
        is_giving = bool(game["you"]["can"]["give"])
        return is_giving and len(cards_to_give(game)) == 1 and all(seat["bot"] for seat in other_seats(game))

    def _obey(self, line: str) -> None:
        try:
            order = read_order(line, self.game)
            match order.action:
                case "quit":
                    self._wants_to_stop = True
                case "help":
                    self._screen.pairs(HELP)
                case "look":
                    self._screen.table(self.game)
                    self._say_what_is_next()
                case "hint":
                    self._hint()
                case "results":
                    show_results(self._server, self._screen)
                case "ladder":
                    show_ladder(self._server, self._screen, self.game.get("ladder") or "match")
                case _:
                    self._send(order)
        except CommandError as error:
            self._screen.warn(str(error))
        except ApiError as refusal:
            if refusal.code in _FATAL:
                raise
            if "/rank" in refusal.fields:
                self._screen.warn("That is not a rank. Type one such as 8, q or queens, or type help.")
            else:
                self._screen.warn(_ADVICE.get(refusal.code, str(refusal)))

    def _send(self, order: Order) -> None:
        version = self.game["version"]
        # The player chose the move from the table that was shown. Refuse it if a time-out has changed the game since.
        guard = {"if_version": version} if order.action in _MOVES else {}
        try:
            game = self._server.post(f"{self._path}/{order.action}", order.body | guard, after=version)
        except ApiError as refusal:
            if refusal.code not in _OVERTAKEN:
                raise
            game = self._server.get(self._path, after=version)
            if game["version"] == version:
                raise
            self._screen.warn("The game had moved on, so that was not done.")
        else:
            self._wants_to_stop = order.action == "leave"
        self._show(game)

    def _hint(self) -> None:
        hint = self._server.get(f"{self._path}/hint")
        body = hint["body"]
        target = f"{label_of(self.game['seats'][body['target']])} for" if "target" in body else None
        words = (hint["action"], target, body.get("rank"), body.get("count"), body.get("give"))
        self._screen.say(f"Hint: {' '.join(str(word) for word in words if word)}. {hint['why']}", "magenta")

    def _show(self, game: Json, is_new: bool = False) -> None:
        is_newly_dealt = game["turn"] and (is_new or self.game["status"] == "waiting")
        self.game = game
        self._screen.events(game["events"])
        if not game["you"] or self._wants_to_stop or self._claims_by_itself() or self._has_nothing_to_decide():
            return
        if is_newly_dealt or game["result"] or game["you"]["can"]["ask"]:
            self._screen.table(game)
        self._say_what_is_next()

    def _say_what_is_next(self) -> None:
        game = self.game
        if game["status"] == "waiting":
            advice = " Type start to begin now, or bot to seat one." if self._is_live and is_host(game) else ""
            self._screen.say(f"Waiting for {game['max_seats'] - len(game['seats'])} more.{advice}", "dim")
            if game.get("starts_at"):
                self._count_down()
        elif is_my_move(game):
            self._screen.choices(game)
            if game["you"].get("can_claim"):
                self._screen.warn("Everybody else has gone. Type claim to take the win, or play on.")
            if deadline := game["turn"]["deadline"]:
                left = min(round(self._server.seconds_until(deadline)), game["turn_seconds"])
                self._screen.warn(f"You have {duration(left)}.")
        elif game["turn"] and has_stand_in(game):
            self._screen.warn("A stand-in plays your seat." + (" Type back to take it again." if self._is_live else ""))
        elif game["turn"]:
            self._screen.say(f"Waiting for {label_of(game['seats'][game['turn']['seat']])}.", "dim")

    def _wants_rematch(self) -> bool:
        if not (self._is_live and self.game["result"] and self.game["you"]):
            return False
        if self.game.get("organizer") in ("admin", "tournament"):  # Only they can follow up a game that they opened.
            return False
        self._screen.prompt("Play again? [y/N] ")
        line = self._inbox.line()
        if line is None:
            return False
        self._screen.answered(line)
        return line.casefold() in ("y", "yes")
