from gofish.domain.table import commands
from gofish.domain.table.draft import Draft
from gofish.domain.table.opening import empty_table
from gofish.domain.table.state import DAY, Person, Setup


def test_a_clock_that_steps_back_does_not_turn_the_log_back():
    setup = Setup(turn_seconds=1)
    first = Draft(empty_table("game", setup, 5000, secret=b"", seed="clock"), now=5000)
    commands.Open(setup).perform(first, Person("a", "Ada"))
    second = Draft(first.sealed(DAY), now=2000)
    commands.Join().perform(second, Person("b", "Bo"))
    assert {entry.at for entry in second.entries} == {5000}
    assert second.sealed(DAY).deadline == 3000
