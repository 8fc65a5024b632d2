"""Finishing games quickly, and checking results, totals and ladders against a recount from the games."""

from collections import Counter, defaultdict

from tests.support.admin import organize


def record_all(backend):
    """Do the results job's work in an in-process service."""
    if waiting := backend.services.recorder.scan():
        while waiting := backend.services.recorder.consume(waiting):
            pass


def won_by(winner, game, *losers):
    """The losers leave, and the winner claims the win."""
    for loser in losers:
        assert loser.post(game, "leave").ok
    return winner.post(game, "claim").ok


def rated_win(admin, winner, *losers, ladder="club"):
    return won_by(winner, organize(admin, winner, *losers, ladder=ladder).ok, *losers)


def every_page(caller, path, name, /, **query):
    page = caller.call("GET", path, **query).ok
    items = page[name]
    while page["next_cursor"]:
        page = caller.call("GET", path, cursor=page["next_cursor"], **query).ok
        items += page[name]
    return items


def results_of(player, **query):
    return every_page(player, "/v1/players/me/results", "results", **{"limit": 100} | query)


def stats_of(player, **query):
    return player.call("GET", "/v1/players/me/stats", **query).ok


def ladder_of(caller, name="club", **query):
    return caller.call("GET", f"/v1/ladders/{name}", **query).ok


def standings_on(caller, name="club", **query):
    return every_page(caller, f"/v1/ladders/{name}", "standings", **{"limit": 100} | query)


def outcome_in(game, player_id):
    winners = [game["seats"][seat]["player_id"] for seat in game["result"]["winners"]]
    return "lost" if player_id not in winners else "won" if len(winners) == 1 else "tied"


def check_against_games(admin, players, games):
    """`games` are all the finished Games of these players, who are all that is left on any ladder."""
    on_ladders = defaultdict(dict)
    for player in players:
        own = [game for game in games if any(seat["player_id"] == player.id for seat in game["seats"])]
        results, stats = results_of(player), stats_of(player)
        expected = sorted((game["id"], outcome_in(game, player.id)) for game in own)
        assert sorted((result["game_id"], result["outcome"]) for result in results) == expected
        assert _counts_in(stats) == Counter(outcome for _, outcome in expected), "totals are miscounted"
        rated = [game for game in own if game["ladder"] and game["result"]["winners"]]
        assert {each["ladder"] for each in stats["ladders"]} == {game["ladder"] for game in rated}
        for standing in stats["ladders"]:
            name = standing["ladder"]
            on_ladders[name][player.id] = standing
            outcomes = Counter(outcome_in(game, player.id) for game in rated if game["ladder"] == name)
            assert _counts_in(standing) == outcomes, "a standing is miscounted"
            # Each game starts from the rating that one other left, so all but the first and the last cancel out.
            seats = [result["seats"][result["seat"]] for result in results if result["ladder"] == name]
            before, after = ([seat[key] for seat in seats] for key in ("rating_before", "rating_after"))
            assert sorted([*before, standing["rating"]]) == sorted([1500, *after])
    for name, standings in on_ladders.items():
        listed = standings_on(admin, name)
        assert {each["player_id"]: each for each in listed} == standings
        assert all(each["rank"] == 1 + sum(other["rating"] > each["rating"] for other in listed) for each in listed)
        assert [each["rating"] for each in listed] == sorted((each["rating"] for each in listed), reverse=True)


def _counts_in(totals):
    assert totals["games"] == totals["won"] + totals["tied"] + totals["lost"]
    return +Counter({outcome: totals[outcome] for outcome in ("won", "tied", "lost")})
