"""Setting games up and playing them, through the API."""

from random import Random

AT_THE_DEAL = 3  # the version of a game of two, once both have joined and it has started


def seated(*players, **options):
    """A game that all these players have joined, as its creator sees it."""
    host, *guests = players
    game = host.create(**{"max_seats": max(len(players) + len(options.get("bots", ())), 2)} | options)
    for guest in guests:
        assert guest.post(game, "join").ok
    return host.read(game)


def dealt(hands, stock="", **rules):
    """Options for a practice game in this position. The rest of the stock follows, in a fixed order."""
    seats = [hand.split() for hand in hands.split("/")]
    deck = [card for cards in zip(*seats, strict=True) for card in cards] + stock.split()
    return {"practice": {"seed": "dealt", "deck": deck}, "rules": {"hand_size": len(seats[0])} | rules}


def any_move(game, rng):
    """One of the legal moves that the Game lists, as an action and its body."""
    can = game["you"]["can"]
    if can["give"]:
        return "give", {"give": rng.choice(can["give"])}
    if can["lay"] and rng.random() < 0.5:
        lay = rng.choice(can["lay"])
        return "lay", {"rank": lay["rank"], "count": rng.choice(lay["counts"])}
    return "ask", {"rank": rng.choice(can["ask"]["ranks"]), "target": rng.choice(can["ask"]["targets"])}


def move_once(game, players, rng):
    """Have whoever is to move make a move, and return the Game that they get."""
    game = players[0].read(game)
    mover = next(player for player in players if player.id == game["seats"][game["turn"]["seat"]]["player_id"])
    action, body = any_move(mover.read(game), rng)
    return mover.post(game, action, **body).ok


def play_out(game, *players, seed=0):
    rng, game = Random(seed), players[0].read(game)
    while game["status"] == "playing":
        game = move_once(game, players, rng)
    return players[0].read(game)


def types(game):
    return " ".join(event["type"] for event in game["events"])


def seqs(*games):
    return [event["seq"] for game in games for event in game["events"]]
