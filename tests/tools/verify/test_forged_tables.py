"""Forgeries that are consistent in their cards, but that no table would have let happen."""

import pytest

from gofish.domain.table import commands
from gofish.domain.table.events import Joined, Left, TimedOut
from gofish.domain.table.state import Setup
from tests.tools.verify.records import (
    PEOPLE,
    flaw_in,
    opened,
    record_of,
    renumbered,
    sample,
    time_out,
    two_people,
    verdict,
)

ADA, BO = PEOPLE[:2]


def test_a_seat_is_not_kept_after_a_third_time_out_in_a_row():
    draft = two_people()
    for rank in "234":
        draft.log(TimedOut(0))
        commands.Ask(rank).perform(draft, ADA)

    assert '.type is "asked", but by the replay it is "left"' in verdict(draft)


@pytest.mark.parametrize("policy", ["all", "decide"])
def test_a_give_ends_a_run_of_time_outs_only_if_it_was_chosen_and_both_verify(policy):
    draft = two_people(policy)
    draft.log(TimedOut(0))
    commands.Ask("4").perform(draft, ADA)
    draft.update_seat(0, timeouts=1)
    commands.Ask("2").perform(draft, BO)
    if policy == "decide":
        commands.Give("all").perform(draft, ADA)
    commands.Ask("K").perform(draft, BO)
    while not draft.table.stand_ins:
        time_out(draft)

    assert verdict(draft) is None


@pytest.mark.parametrize(
    ("event", "fault"),
    [
        (TimedOut(1), ".seat is 1, but by the replay it is 0"),
        (Joined(1, "Bo", None), "only a seat that a stand-in holds can be taken"),
        (Left(2, "Cy", "left"), "no person plays that seat"),
        (Left(1, "Bo", "removed"), '.reason is "removed", but by the replay it is "left"'),
    ],
)
def test_after_the_deal_seats_change_only_as_a_table_allows(event, fault):
    draft = two_people()
    draft.log(event)

    assert fault in verdict(draft)


def test_a_stand_in_does_not_run_out_of_time():
    draft = two_people()
    draft.log(Left(0, "Ada", "left"), TimedOut(0))

    assert "a bot plays seat 0, and it moves at once" in verdict(draft)


def test_a_seat_that_forfeits_cannot_be_named_the_winner():
    draft = two_people()
    assert verdict(draft) is None
    record = record_of(draft)
    for result in (record["result"], record["events"][-1]):
        result |= {"winners": [0], "forfeited": [1]}

    assert ".winners is [0], but by the replay it is []" in flaw_in(record)


def joined(seat, name, bot=None):
    return {"type": "joined", "seat": seat, "name": name, "bot": bot}


def left(seat, name, reason):
    return {"type": "left", "seat": seat, "name": name, "reason": reason}


@pytest.mark.parametrize(
    ("lobby", "fault"),
    [
        ([joined(0, "Ada")], "a game needs 2 players"),
        ([joined(0, "Pike", "easy")], "only in a record of format 4"),
        ([joined(seat, "Ada") for seat in range(7)], "the table is full"),
        ([joined(0, "Ada"), joined(1, "Pike", "easy"), left(0, "Ada", "left")], "would have been cancelled"),
        ([joined(0, "Ada"), joined(1, "Bo"), left(0, "Ada", "removed")], "nobody can remove the host"),
        ([joined(0, "Ada"), joined(1, "Pike", "easy"), left(1, "Pike", "left")], 'it is "removed"'),
        ([joined(0, "Ada"), joined(1, "Bo"), left(1, "Bo", "timed_out")], 'it is "left"'),
        ([joined(0, "Ada"), left(-1, "Ada", "left")], "nobody has that seat"),
        ([joined(0, "Ada"), {"type": "cancelled"}], "players only join and leave"),
    ],
)
def test_before_the_deal_seats_change_only_as_a_table_allows(lobby, fault):
    record = sample()
    started = next(event for event in record["events"] if event["type"] == "started")

    assert fault in flaw_in(renumbered(record, [event | {"at": started["at"]} for event in (*lobby, started)]))


def test_a_real_game_cannot_have_a_seed_that_somebody_chose():
    draft = opened(Setup(), seed="lucky", bots=("easy",))
    commands.Leave().perform(draft, ADA)

    assert flaw_in(record_of(draft)) == ".seed must be 64 hex digits, except in a practice game."
