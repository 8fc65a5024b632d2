"""Holding tournaments through the API, and counting their standings again from their games."""

from collections import defaultdict
from fractions import Fraction

from tests.support.games import play_out

SHORT = {"end": "stock_or_hand", "hand_size": 3, "book_size": 2}  # rules under which a game takes a few moves


def hold(organizer, *entrants, **options):
    """A tournament that these players have joined, as its organizer sees it."""
    tournament = organizer.call("POST", "/v1/tournaments", {"name": "Friday club"} | options).ok
    for entrant in entrants:
        assert act(entrant, tournament, "join").ok
    return read(organizer, tournament)


def started(organizer, *entrants, **options):
    return act(organizer, hold(organizer, *entrants, **options), "start").ok


def act(caller, tournament, action, key=None, **body):
    return caller.call("POST", f"/v1/tournaments/{tournament['id']}/{action}", body, key)


def get(caller, tournament, part="", **query):
    return caller.call("GET", f"/v1/tournaments/{tournament['id']}/{part}".rstrip("/"), **query)


def read(caller, tournament, **query):
    return get(caller, tournament, **query).ok


def game_of(player, tournament):
    game_id = read(player, tournament)["you"]["game_id"]
    return game_id and player.read({"id": game_id})


def standing_of(player, tournament):
    return next(each for each in tournament["standings"] if each["player_id"] == player.id)


def reconcile(backend):
    """Do the tournament job's work in an in-process service, for the tournaments that this worker was told of."""
    reconciler = backend.services.reconciler
    while nudged := reconciler.nudged():
        reconciler.reconcile(nudged[0])


def play_round(backend, tournament, *players):
    """Play the games of the round that has begun, and return the tournament as the first player sees it."""
    reconcile(backend)
    number = read(players[0], tournament)["round"]
    for player in players:
        while (now := read(player, tournament))["round"] == number and (game_id := now["you"]["game_id"]):
            play_out({"id": game_id}, *players)
            reconcile(backend)
    return read(players[0], tournament)


def audit(reader, tournament):
    """Check a tournament that has run to its end against its games, and return those games."""
    tournament = read(reader, tournament)
    numbers = {each["player_id"] or each["name"]: each["entrant"] for each in tournament["standings"]}
    games, outcomes, unplayed = [], [], defaultdict(int)
    for number in range(1, tournament["round"] + 1):
        for table in get(reader, tournament, f"rounds/{number}").ok["tables"]:
            assert table["is_done"]
            assert len(table["game_ids"]) <= tournament["games"]
            here = [reader.read({"id": game_id}) for game_id in table["game_ids"]]
            counted = [outcome_of(game, numbers) for game in here if game["result"]["reason"] != "ended"]
            points = {entrant: row[0] for entrant, row in recount(counted, {}, table["entrants"]).items()}
            # Whatever the games do not explain must be whole games, won by one entrant for want of an opponent.
            extra = {each: round(shown - points[each], 1) for each, shown in zip(points, table["points"], strict=True)}
            winners = {entrant: wins for entrant, wins in extra.items() if wins}
            assert list(winners.values()) in ([], [tournament["games"] - len(here)]), table
            for entrant, wins in winners.items():
                unplayed[entrant] += int(wins)
            games, outcomes = games + here, outcomes + counted
    assert len({game["id"] for game in games}) == len(games)
    assert {game["tournament_id"] for game in games} <= {tournament["id"]}
    for entrant, (points, opponents_points, *counts) in recount(outcomes, unplayed, numbers.values()).items():
        shown = next(each for each in tournament["standings"] if each["entrant"] == entrant)
        assert [shown["books"], shown["games"]] == counts
        assert abs(shown["points"] - points) < 0.0051
        assert abs(shown["opponents_points"] - opponents_points) < 0.0051
    return games


def outcome_of(game, numbers):
    forfeited = game["result"]["forfeited"]
    return {
        numbers[seat["player_id"] or seat["name"]]: None if seat["seat"] in forfeited else len(seat["books"])
        for seat in game["seats"]
    }


def recount(outcomes, unplayed, entrants):
    """Each entrant's points, opponents' points, books and games, in exact fractions and as plainly as possible.

    An outcome has each entrant's books in one game, or `None` if they forfeited. `unplayed` counts wins without a game.
    """

    def played(entrant):
        return [
            (outcome[entrant], {other: books for other, books in outcome.items() if other != entrant})
            for outcome in outcomes
            if outcome.get(entrant) is not None
        ]

    def worth(own, theirs):
        return 1 if theirs is None or own > theirs else Fraction(1, 2) if own == theirs else 0

    def mean(values):
        return Fraction(sum(values)) / len(values)

    points = {
        entrant: unplayed.get(entrant, 0)
        + sum(mean([worth(own, theirs) for theirs in others.values()]) for own, others in played(entrant))
        for entrant in entrants
    }
    return {
        entrant: (
            points[entrant],
            unplayed.get(entrant, 0) * points[entrant]
            + sum(
                mean([points[entrant if books is None else other] for other, books in others.items()])
                for _, others in played(entrant)
            ),
            sum(own for own, _ in played(entrant)),
            len(played(entrant)),
        )
        for entrant in entrants
    }
