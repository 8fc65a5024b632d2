import stat

from tests.support.processes import Instance, free_port
from tests.tools.terminal.players import game_in


def test_each_server_and_each_name_has_its_own_private_token(home, instances):
    ada = home.pipe("--name", "Ada")
    bo = home.pipe("--name", "Bo")
    unnamed = home.pipe("--url", f"127.0.0.1:{instances[0].port}/v1/")
    elsewhere = home.pipe("--url", instances[1].url)

    assert game_in(ada.stdout) == game_in(unnamed.stdout) != game_in(bo.stdout)
    assert "as ada." in elsewhere.stdout
    assert [stat.S_IMODE(file.stat().st_mode) for file in home.token_files] == [0o600, 0o600]


def test_a_dead_token_is_replaced_but_one_from_the_environment_is_not(home, instance):
    home.pipe()
    dead = home.player(instance)
    assert dead.call("DELETE", "/v1/players/me").status == 204

    given = home.pipe(GOFISH_TOKEN=dead.token)
    assert (given.returncode, "does not know GOFISH_TOKEN" in given.stderr) == (1, True)
    assert "you are signed up afresh" in home.pipe().stdout
    assert len(home.player(instance).games()["games"]) == 1


def test_a_damaged_token_file_is_named_and_left_alone(home):
    home.pipe()
    home.token_files[0].write_text('{"ada": ')

    done = home.pipe()
    assert (done.returncode, f"{home.token_files[0]} is damaged" in done.stderr) == (1, True)
    assert home.token_files[0].read_text() == '{"ada": '


def test_a_game_can_be_played_where_no_token_can_be_kept(home):
    (home.directory / "gofish").touch()

    done = home.pipe()
    assert (done.returncode, "Cannot write" in done.stdout, "Your hand" in done.stdout) == (0, True, True)


def test_a_sign_up_key_is_needed_once(home, instance):
    with Instance(redis_url=instance.settings["redis_url"], signup_key="open-sesame-open-sesame") as closed:
        assert "set GOFISH_SIGNUP_KEY" in home.pipe("--url", closed.url).stderr
        assert "not this server's sign-up key" in home.pipe("--url", closed.url, GOFISH_SIGNUP_KEY="guess").stderr
        assert home.pipe("--url", closed.url, GOFISH_SIGNUP_KEY="open-sesame-open-sesame").returncode == 0
        assert "Resuming" in home.pipe("--url", closed.url).stdout

        bo = home.start("--url", closed.url, "--name", "Bo")
        bo.expect("sign-up key: ")
        bo.type("open-sesame-open-sesame")
        bo.expect("Your hand")
        assert "sesame" not in bo.text


def test_with_no_server_it_says_how_to_start_one_before_it_asks_for_a_name(home):
    ada = home.start("--url", f"127.0.0.1:{free_port()}")

    assert ada.exit_code() == 1
    assert "gofish serve" in ada.text
    assert "Your name" not in ada.text
