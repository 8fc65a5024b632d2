"""A bot that plays its first legal move, until it commits a FAULT: python misbehaving.py FAULT WHEN

WHEN is `start`, `first` (each game's first move), `move` (its third), `end`, `once` (the third move of one game in
all) or `never`. Python bots import this module too.
A process gives up after a minute, whatever happens to the test.
"""

import json
import os
import signal
import sys
import time
from pathlib import Path

ROOM = Path(os.environ["ROOM"])
sent = []


def note_pid(pid):
    with (ROOM / "pids").open("a") as pids:
        print(pid, file=pids)


def first_move(game):
    can = game["you"]["can"]
    return ("give", {"give": "one"}) if can["give"] else ("ask", {"rank": can["ask"]["ranks"][0]})


def let_the_clock_run():
    """See clock.py. The file appears whole."""
    draft = ROOM / f"draft-{os.getpid()}"
    draft.write_text(str(os.getpid()))
    draft.replace(ROOM / f"stuck-under-{os.getppid()}")


def hang():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    note_pid(os.getpid())
    note_pid(os.spawnlp(os.P_NOWAIT, "sleep", "sleep", "60"))
    let_the_clock_run()
    time.sleep(60)


def blank_lines():
    let_the_clock_run()
    while True:
        print("\n" * 1000)


def answer_without_flushing():
    """As a C program does, until the test lets it go on."""
    with os.fdopen(os.dup(1), "w") as buffered:
        print(answer_to(json.loads(input())), file=buffered)
        let_the_clock_run()
        while not (ROOM / "go-on").exists():
            time.sleep(0.01)
    sys.exit()


def answer_to(game):
    action, body = first_move(game)
    return json.dumps({"action": action, "body": body})


def flood():
    for _ in range(10_000):
        print("x" * 10_000, end="")


FAULTS = {
    "exit": lambda: sys.exit(3),
    "killed": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "orphan": lambda: (note_pid(os.spawnlp(os.P_NOWAIT, "sleep", "sleep", "60")), sys.exit()),
    "hang": hang,
    "close": lambda: (os.close(1), time.sleep(60)),
    "flood": flood,
    "blank": lambda: print("\n \r"),
    "blanks": blank_lines,
    "unflushed": answer_without_flushing,
    "unfinished": lambda: (print("{}", end=""), hang()),
    "repeat": lambda: print(sent[-1]),
    "chatter": lambda: print("thinking"),
    "bytes": lambda: os.write(1, b"\xff\x1b[2J\n"),
    "nested": lambda: print("[" * 60_000),
    "illegal": lambda: print(json.dumps({"action": "lay", "body": {"rank": "2"}})),
    "bad-body": lambda: print(json.dumps({"action": "ask", "body": {"rnak": "\ud800"}})),
}


def is_first_time():
    try:
        Path("has-failed").touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def main(fault, when):
    signal.alarm(60)
    note_pid(os.getpid())
    if when == "start":
        FAULTS[fault]()
    moves = 0
    for line in sys.stdin:
        with Path(f"seen-{os.getpid()}").open("a") as seen:
            seen.write(line)
        game = json.loads(line)
        moves = 0 if game["result"] else moves + 1
        is_due = moves == {"first": 1, "move": 3, "once": 3, "end": 0}.get(when)
        if is_due and (when != "once" or is_first_time()):
            FAULTS[fault]()
            if fault in ("illegal", "bad-body"):  # These take the move's place.
                continue
        if moves:
            sent.append(answer_to(game))
            print(sent[-1], flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
