"""What format 4 adds: a bot in the first seat, as in a tournament."""

import json

from gofish.domain.table import commands
from gofish.domain.table.state import Setup
from tests.tools.verify.records import PEOPLE, SAMPLE, flaw_in, opened, record_of, renumbered, sample


def bots_alone():
    return json.loads(SAMPLE.with_name("format-4.json").read_bytes())


def test_the_sample_of_format_4_verifies_in_that_format_and_no_other():
    record = bots_alone()
    assert (record["format"], flaw_in(record)) == (4, None)
    assert all("only in a record of format 4" in flaw_in(record | {"format": number}) for number in (1, 2, 3))
    assert flaw_in(sample() | {"format": 4}) == ".format must be 1, since a person sat down first."


def test_a_bot_that_only_moves_up_to_the_first_seat_needs_no_new_format():
    draft = opened(Setup(max_seats=4), bots=("easy",))
    for command, person in ((commands.Join(), 1), (commands.Leave(), 0), (commands.Start(), 1), (commands.Leave(), 1)):
        command.perform(draft, PEOPLE[person])
    record = record_of(draft)
    assert (record["seats"][0]["bot"], record["format"], flaw_in(record)) == ("easy", 1, None)


def test_a_table_without_a_person_loses_no_bot():
    record = bots_alone()
    joined = record["events"][0]
    left = {"type": "left", "at": joined["at"], "seat": 0, "name": joined["name"], "reason": "removed"}
    assert "with no person left" in flaw_in(renumbered(record, [joined, left, *record["events"]]))
