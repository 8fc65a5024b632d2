import re
import signal

from gofish.domain.engine.cards import RANKS
from tests.support.games import dealt, seated
from tests.tools.terminal.players import game_in


def test_a_whole_game_can_be_played_through_a_pipe(home, instance):
    done = home.pipe(
        "--bots", "easy", "--seed", "pipe", "--rule", "lucky-draw", lines=["?", "help", "junk", *RANKS * 60]
    )

    game = home.player(instance).read(game_in(done.stdout), after=0)
    assert (done.returncode, done.stderr, game["status"]) == (0, "", "finished")
    assert (game["seats"][1]["bot"], game["rules"]["lucky_draw"]) == ("easy", True)
    assert re.search(".*".join(re.escape(event["text"]) for event in game["events"][-3:]), done.stdout, re.DOTALL)
    assert all(part in done.stdout for part in ("Hint: ask Marlin for", "give your seat up", "That is not a rank"))
    assert "\x1b" not in done.stdout


def test_a_game_is_kept_at_the_end_of_input_and_resumed_until_it_is_left(home):
    first = home.pipe()
    resumed = home.pipe(lines=["leave"])
    new = home.pipe(lines=["quit"], PYTHONIOENCODING="ascii")

    assert [first.returncode, resumed.returncode, new.returncode] == [0, 0, 0]
    assert f"Return with: gofish play --join {game_in(first.stdout)['id']} --url" in first.stdout
    assert game_in(first.stdout) == game_in(resumed.stdout) != game_in(new.stdout)
    assert "Your seat is kept" not in resumed.stdout
    assert re.search(r"Your hand: +\w+[CDHS] ", new.stdout)


def test_hints_typed_back_play_a_game_at_a_terminal_and_a_rematch_follows(home):
    ada = home.start("--bots", "easy,hard", "--seed", "hints", "--rule", "early_books", "--rule", "hand_size=10")
    ada.expect(r"Your name \[ada\]: ")
    ada.type("Ada")
    while ada.expect("\n> |Play again")[0] == "\n> ":
        ada.type("?")
        hint = ada.expect(r"Hint: (.*?)\. .*(?=\n)")[1]
        ada.expect("\n> ")
        ada.type(hint)
    first = game_in(ada.text)
    ada.type("y")

    assert ada.expect(r"Game (\w{12}), as Ada")[1] != first["id"]
    assert "You lay down a book of two" in ada.text
    assert b"\x1b[" in ada.raw
    ada.expect("\n> ")
    ada.type("\x04")
    assert ada.exit_code() == 0


def test_a_pipe_waits_for_a_friend_and_its_lines_wait_for_its_turn(home, instance):
    bo = instance.api.sign_up("Bo")
    game = bo.create(max_seats=3, **dealt("8C 2C 3C / 8D 8H 4C", "KC KD QC"))
    ada = home.start("--join", f"{instance.url}/#{game['id'].upper()}", "--give", "decide", is_terminal=False)
    ada.type("one")
    ada.type("bo fours")
    ada.expect("Waiting for 1 more")
    assert bo.post(game, "start").ok
    ada.expect("Waiting for Bo")
    assert bo.post(game, "ask", rank="8").ok
    ada.expect("You hold 8♦ 8♥. Give one or all")
    ada.expect("You give Bo an eight")
    assert bo.post(game, "ask", rank="2").ok

    ada.expect("You ask Bo for fours")


def test_a_host_hears_of_guests_at_the_prompt_and_can_start_early(home, instance):
    ada = home.start("--friends", "3", "--name", "Ada", "--seed", "host", NO_COLOR="1")
    game = {"id": ada.expect(r"join with: gofish play --join (\w{12})")[1]}
    ada.type("start")
    ada.expect("A game needs two")
    assert instance.api.sign_up("[bold red]Bo :fish:").post(game, "join").ok
    ada.expect(re.escape("[bold red]Bo :fish: joins"))
    ada.type("bot hard")
    ada.expect("Waiting for 1 more")
    ada.type("start")
    ada.expect(r"1 +\[bold red\]Bo :fish: +7 +0 *\n +2 +Marlin \(hard bot\)")
    ada.expect("\n> ")
    ada.process.send_signal(signal.SIGINT)

    assert ada.exit_code() == 130
    assert ada.text.endswith(f"--join {game['id']} --url {instance.url} --name Ada\n")
    assert b"\x1b" not in ada.raw


def test_a_move_typed_for_a_table_that_has_changed_is_not_played(home, instance):
    player, bo = instance.api.sign_up("Ada"), instance.api.sign_up("Bo")
    game = seated(player, bo, turn_seconds=600, **dealt("8C 2C 3C / 8D 2D 4C"))
    ada = home.start("--join", game["id"], is_terminal=False, GOFISH_TOKEN=player.token)
    ada.expect("You have (9|10) min")
    version = player.post(game, "ask", rank="8").ok["version"]
    ada.type("2")

    ada.expect("The game had moved on")
    ada.expect("Bo gives you an eight")
    assert player.read(game)["version"] == version


def test_a_seat_can_be_taken_back_from_a_stand_in(home, instance):
    player, bo = instance.api.sign_up("Ada"), instance.api.sign_up("Bo")
    game = seated(bo, player, practice={"seed": "back"})
    ada = home.start("--join", game["id"], GOFISH_TOKEN=player.token)
    ada.expect("Waiting for Bo")
    assert player.post(game, "leave").ok
    ada.expect("Type back")
    ada.type("back")

    ada.expect("Ada takes their seat back")
    assert not player.read(game)["seats"][1]["stand_in"]


def test_a_guest_who_is_removed_is_told_so(home, instance):
    bo = instance.api.sign_up("Bo")
    game = bo.create(max_seats=3)
    ada = home.start("--join", game["id"], "--name", "Ada")
    ada.expect("Waiting for 1 more")
    assert bo.post(game, "remove", target=1).ok

    assert ada.exit_code() == 0
    assert ada.text.endswith("Ada is removed from the table.\n")


def test_a_wrong_flag_gets_a_sentence(home):
    for flags, code, advice in [
        (["--rule", "book_size=9"], 1, "from 2 to 4"),
        (["--join", "no such/game?"], 1, "no such game"),
        (["--join", "7k3m9x2q4vbn", "--bots", "easy"], 2, "--join takes a game as it is"),
        (["--bots", "easy,easy", "--friends", "4"], 2, "A table has 6 seats"),
    ]:
        done = home.pipe(*flags)
        assert (done.returncode, advice in done.stderr) == (code, True), done.stderr
