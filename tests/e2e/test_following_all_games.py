"""One connection for all games, with the jobs running: held lists, the feed, the webhook, and their examples."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from random import Random

import pytest
import urllib3
from standardwebhooks import Webhook

from tests.conftest import new_redis
from tests.support.admin import ADMIN_KEY, organize, suspend
from tests.support.feed import read_feed, versions_told, whole_feed
from tests.support.games import dealt, play_out, seated
from tests.support.processes import ROOT, Instance, environment, free_port
from tests.support.receiver import SECRET, Receiver
from tests.support.waiting import eventually

pytestmark = pytest.mark.xdist_group("following")


@pytest.fixture(scope="module")
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture(scope="module")
def instances(receiver):
    with new_redis() as redis:
        settings = {"redis_url": redis.url, "admin_key": ADMIN_KEY, "rate_limit": 0, **receiver.settings}
        with Instance(**settings) as one, Instance(**settings) as two:
            yield one, two
            assert "Traceback" not in one.log + two.log


@pytest.fixture
def admin(instances):
    return replace(instances[1].api, token=ADMIN_KEY)


@contextmanager
def example(name, *arguments, **settings):
    command, pipe = [sys.executable, ROOT / "examples" / name, *arguments], subprocess.PIPE
    with subprocess.Popen(command, env=environment(**settings), stdin=pipe, stdout=pipe, text=True, bufsize=1) as child:
        try:
            yield child
        finally:
            child.kill()


def test_a_move_on_one_instance_answers_the_list_and_the_feed_that_another_holds(instances, admin, ada, bo):
    game = seated(ada, bo, **dealt("2C 3C 4C / 5C 6C 7C", stock="KS"))
    with ThreadPoolExecutor(2) as pool:
        turns = pool.submit(bo.games, scope="turn", wait=60)
        news = pool.submit(read_feed, admin, cursor="now", wait=60)
        eventually(lambda: instances[1].metric("gofish_open_waiters") == 2)
        moved = ada.post(game, "ask", rank="2").ok
        assert turns.result(30)["games"] == [bo.read(game)]
        turn, _ = news.result(30).ok["notices"]
    assert (turn["type"], turn["data"]["turn_player_id"]) == ("game.turn", bo.id)
    assert turn["data"]["version"] == moved["version"]


def test_a_healthy_receiver_gets_each_notice_once_from_two_instances(instances, receiver, admin, ada, bo):
    game = play_out(seated(ada, bo), ada, bo)
    read_feed(admin, cursor="now")
    notices = whole_feed(admin)
    assert versions_told(notices)[game["id"]] == game["version"]
    eventually(lambda: receiver.has(notices) and not instances[0].metric("gofish_webhook_backlog"))
    assert set(receiver.tries.values()) == {1}
    delivered = sum(each.metric('gofish_webhook_attempts_total{outcome="delivered"}') for each in instances)
    assert delivered == len(notices)


def test_bots_fill_a_quick_match_with_nobody_connected(ada):
    game = ada.call("POST", "/v1/match", {"bots_after": 1, "max_seats": 3}).ok
    (started,) = ada.games(scope="turn", wait=30)["games"]
    assert (started["id"], [seat["bot"] for seat in started["seats"]]) == (game["id"], [None, "medium", "medium"])


def wait_until_over(player, *games):
    """The games may take any time, so long as each keeps moving."""
    for game in map(player.read, games):
        while game["status"] != "finished":
            game, before = player.read(game, wait=60, after=game["version"]), game
            assert game["version"] > before["version"], "the game stands still"


def test_the_example_bot_plays_all_of_a_tokens_games_over_one_held_read(instances, ada, bo):
    games = [ada.create(bots=["easy"]) for _ in range(2)]
    with example("bot.py", instances[0].url, "all", token=ada.token):
        wait_until_over(ada, *games)
        eventually(lambda: instances[0].metric("gofish_open_waiters") == 1)
        games.append(bo.create())
        ada.post(games[-1], "join")
        bo.post(games[-1], "leave")
        wait_until_over(ada, games[-1])
    assert [ada.read(game)["result"]["reason"] for game in games] == ["stock_empty"] * 3


SPY = """
import json, sys
sys.path.insert(0, sys.argv.pop(1))
import bot

def tell(game):
    seqs = [event["seq"] for event in game["events"]]
    print(json.dumps([game["status"], game["you"]["give_policy"], seqs]), file=sys.stderr)

real = bot.choose
bot.choose, bot.game_over = lambda game: tell(game) or real(game), lambda game: tell(game) or sys.exit()
bot.play(*sys.argv[1:])
"""


def test_at_the_admins_table_the_example_bot_gets_each_event_once_and_chooses_its_gives(instances, admin, ada):
    game = organize(admin, ada, bots=["easy"]).ok
    command = [sys.executable, "-c", SPY, ROOT / "examples", instances[0].url, "all"]
    told = subprocess.run(command, env=environment(token=ada.token), capture_output=True, text=True, timeout=60).stderr
    statuses, policies, events = zip(*map(json.loads, told.splitlines()), strict=True)
    assert (statuses[-1], set(statuses[:-1]), set(policies)) == ("finished", {"playing"}, {"decide"})
    assert [seq for some in events for seq in some] == list(range(1, ada.read(game)["version"] + 1))


def test_the_example_chat_bot_hosts_two_channels_and_tells_hands_only_in_private():
    port, rng, public, over = free_port(), Random(0), [], set()
    secrets = {"admin_key": ADMIN_KEY, "webhook_secret": SECRET}
    with (
        Instance(webhook_url=f"http://127.0.0.1:{port}", **secrets) as instance,
        example("chat_bot.py", instance.url, str(port), **secrets) as chat,
        ThreadPoolExecutor(1) as pool,
    ):

        def hear():
            try:
                return pool.submit(chat.stdout.readline).result(30)
            except TimeoutError:
                chat.kill()
                raise

        chat.stdin.write("#a Bo: ask 8\n#a Ada: play Bo Cy\n#b Ada: play\n#b Ada: ask 1\n")
        assert hear() == "#a It is not your turn, Bo.\n"
        while over != {"#a", "#b"}:
            line = hear()
            if turn := re.fullmatch(r"@(\w+) In (#\w) you hold (.*)\. Ask (.*)\.\n", line):
                rank, target = rng.choice(turn[3].split())[:-1], rng.choice(turn[4].split(", "))
                chat.stdin.write(f"{turn[2]} {turn[1]}: ask {rank} {target}\n")
            elif not re.match("@Ada .*Must be a rank", line):
                assert line.startswith("#"), line
                public.append(line)
                over |= {line[:2]} if "The stock is empty." in line else set()

        def ladder_of_a():
            chat.stdin.write("#a Bo: ladder\n")
            return re.findall(r"(\d)\. (\w+) 1\d{3}", hear())

        ranks, names = zip(*eventually(ladder_of_a), strict=True)
        assert (ranks[0], sorted(ranks), sorted(names)) == ("1", list(ranks), ["Ada", "Bo", "Cy"])
    assert any(line.startswith("#a Cy asks ") for line in public) and "#b Marlin joins the table.\n" in public
    assert not re.search("clubs|diamonds|hearts|spades", "".join(public))


def test_the_example_chat_bot_takes_a_late_notice_about_a_player_who_has_been_suspended(instances, admin, ada, bo):
    wanted = ("game.changed", organize(admin, ada, bo, metadata={"channel": "#a"}).ok["id"])
    (notice,) = eventually(lambda: [n for n in whole_feed(admin) if (n["type"], n["data"]["game_id"]) == wanted])
    assert suspend(admin, ada if notice["data"]["turn_player_id"] == ada.id else bo).ok

    port, body, now = free_port(), json.dumps(notice), datetime.now(UTC)
    headers = {"webhook-id": notice["id"], "webhook-timestamp": str(int(now.timestamp()))}
    headers["webhook-signature"] = Webhook(SECRET).sign(notice["id"], now, body)
    with example("chat_bot.py", instances[0].url, str(port), admin_key=ADMIN_KEY, webhook_secret=SECRET) as chat:
        chat.stdin.write("#a Cy: hello\n")
        assert chat.stdout.readline().startswith("#a Say: ")  # So it is listening.
        assert urllib3.request("POST", f"http://127.0.0.1:{port}", body=body, headers=headers).status == 204
        told, _ = chat.communicate(timeout=30)
    assert told.count("#a Ada joins the table.") == 1 and "@" not in told
