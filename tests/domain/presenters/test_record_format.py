"""A record does not change when a live type gains a field."""

from msgspec import UNSET, UnsetType, defstruct, to_builtins

from gofish.domain.engine.rules import Rules
from gofish.domain.presenters.record_format import RecordRules


def test_a_record_can_hold_every_rule():
    assert set(RecordRules.__struct_fields__) == set(Rules.__struct_fields__)


def test_a_later_rule_is_written_only_when_it_is_chosen():
    live = defstruct("Rules", [("added_later", bool, False)], bases=(Rules,), frozen=True)
    frozen = defstruct("RecordRules", [("added_later", bool | UnsetType, UNSET)], bases=(RecordRules,))
    today = to_builtins(RecordRules.of(Rules()))
    assert to_builtins(frozen.of(live())) == today
    assert to_builtins(frozen.of(live(added_later=True))) == today | {"added_later": True}
