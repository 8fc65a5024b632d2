"""Receipts outlive releases, so a call must keep the hash that was stored for it, whatever fields are added."""

import pytest
from msgspec import defstruct

from gofish.domain.engine.rules import Rules
from gofish.domain.table.admin import End, Organize
from gofish.domain.table.commands import AddBot, Ask, Claim, Decline, Give, Join, Lay, Leave, Look, Open, Remove, Start
from gofish.domain.table.opening import Match
from gofish.domain.table.state import Practice, Setup
from gofish.services.games.idempotency import idempotent_request


def fingerprint_of(command):
    return idempotent_request("key", "player", "game", command).fingerprint.hex()


@pytest.mark.parametrize(
    ("command", "fingerprint"),
    [
        (Open(Setup()), "f65c331f99f3d20e"),
        (
            Open(Setup(3, Rules(hand_size=5), "unlisted", 60, False, Practice("seed", ("8H",))), ("easy",), "one"),
            "6c412e28f22ff937",
        ),
        (Organize(Setup(), ("p4w8c2hd6r0t",), metadata={"a": "1"}, ladder="club"), "e0ed078199570f2d"),
        (Match(Setup(visibility="public"), 30, "all"), "b6e2a59b8dca7533"),
        (End(), "271631bbc2ea53dc"),
        (Look(), "1e0a1532c200f26a"),
        (Join("decide", if_version=3), "63e41938b7abb7d4"),
        (Decline(), "d5d605f0543e1f85"),
        (Leave(), "b543ab342c10c97c"),
        (Claim(), "23c68f1b71b74026"),
        (AddBot("hard"), "12b1ee0740b60caf"),
        (Remove(1), "34508654ee83e0d4"),
        (Start(), "6426c084c268195f"),
        (Ask("8", "p4w8c2hd6r0t"), "afe26ee6dda63fa7"),
        (Give("one"), "752ce9c94584e77a"),
        (Lay("8", 2), "a79c73bed2978b15"),
        (("rematch", 7), "64bbf306e4362199"),
    ],
)
def test_a_command_keeps_its_fingerprint(command, fingerprint):
    assert fingerprint_of(command) == fingerprint


def test_a_new_rule_changes_a_fingerprint_only_when_it_is_chosen():
    later_rules = defstruct("Rules", [("added_later", bool, False)], bases=(Rules,), frozen=True)
    today, unchosen, chosen = (
        fingerprint_of(Open(Setup(rules=rules)))
        for rules in (Rules(hand_size=5), later_rules(hand_size=5), later_rules(hand_size=5, added_later=True))
    )
    assert today == unchosen != chosen


def test_a_key_keeps_its_receipts_name():
    assert idempotent_request("key", "player", "game", Leave()).name.hex() == "32569938aa7fde646260f0aa"
