"""Change one field of each kind, in games under many rules, and the verifier must object."""

import json
from collections import defaultdict
from random import Random

import pytest

from gofish.domain.engine.cards import DECK, RANKS
from tests.tools.verify.records import eventful_record, flaw_in, renumbered, sample

GAMES = range(12)
NAMED_VALUES = (
    DECK,
    RANKS,
    ("easy", "medium", "hard"),
    ("joined", "left", "started", "asked", "received", "missed", "stole", "drew", "booked", "timed_out", "finished"),
    ("miss", "lucky", "replace", "empty_hand"),
    ("stock_empty", "hand_empty", "played_out", "ask_limit", "abandoned"),
)


def places(value, path=()):
    """The path of every value inside this one, lists and objects too."""
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, each in inner:
        yield (*path, key)
        yield from places(each, (*path, key))


def one_place_of_each_kind(record, rng):
    kinds = defaultdict(list)
    for path in places(record):
        event_type = record["events"][path[1]]["type"] if path[0] == "events" and path[1:] else None
        kinds[event_type, *(key if isinstance(key, str) else "[]" for key in path)].append(path)
    return [rng.choice(paths) for paths in kinds.values()]


def edited(record, path, edit):
    copy = holder = json.loads(json.dumps(record))
    for key in path[:-1]:
        holder = holder[key]
    edit(holder, path[-1])
    return copy


def plausibly_other(value, rng):
    match value:
        case bool():
            return not value
        case int():
            return value + rng.choice([-1, 1])
        case str():
            others = next((values for values in NAMED_VALUES if value in values), [value + "0"])
            return rng.choice([other for other in others if other != value])
        case list():
            return value[:-1] if value else [0]
        case dict():
            return None
    return "easy"


def cannot_be_proved(record, path):
    """What docs/records.md lists."""
    deal = next(place for place, event in enumerate(record["events"]) if event["type"] == "started")
    match path:
        case ("seats", _, "player_id") | ("practice", "deck"):
            return True
        case ("rules", rule):
            return rule != "hand_size"
        case ("events", place, "bot"):
            return place < deal and any(event["type"] == "left" for event in record["events"][place:deal])
    return False


@pytest.mark.parametrize("seed", GAMES)
def test_a_changed_value_is_found(seed):
    record, rng = eventful_record(seed), Random(seed)

    def change(holder, key):
        holder[key] = plausibly_other(holder[key], rng)

    paths = [path for path in one_place_of_each_kind(record, rng) if not cannot_be_proved(record, path)]
    assert len(paths) > 50
    assert [path for path in paths if not flaw_in(edited(record, path, change))] == []


@pytest.mark.parametrize("seed", GAMES[:3])
def test_a_missing_key_or_item_is_found(seed):
    record = eventful_record(seed)

    paths = [path for path in one_place_of_each_kind(record, Random(seed)) if path[:2] != ("practice", "deck")]
    assert [path for path in paths if not flaw_in(edited(record, path, lambda holder, key: holder.pop(key)))] == []


@pytest.mark.parametrize("odd", [None, True, -1, 10**30, 0.5, "", "\ud800", [[]], {"a": 1}], ids=ascii)
def test_a_value_of_any_other_kind_gets_a_verdict(odd):
    record = sample()

    for path in one_place_of_each_kind(record, Random(0)):
        changed = edited(record, path, lambda holder, key: holder.__setitem__(key, odd))
        assert flaw_in(changed) or json.dumps(changed) == json.dumps(record) or cannot_be_proved(record, path), path


@pytest.mark.parametrize(
    ("rule", "played", "written"),
    [
        ("giving", "choice", "all"),
        ("book_size", 2, 4),
        ("book_size", 4, 3),
        ("end", "stock", "all_books"),
        ("end", "all_books", "stock_or_hand"),
        *(
            (flag, on, not on)
            for flag in ("hit_again", "early_books", "steal_on_miss", "lucky_draw")
            for on in (True, False)
        ),
    ],
)
def test_a_changed_rule_is_found_once_it_has_made_a_difference(rule, played, written):
    records = (eventful_record(seed, **{"steal_on_miss": False, rule: played}) for seed in range(30))

    assert any(flaw_in(record | {"rules": record["rules"] | {rule: written}}) for record in records)


def test_no_move_can_be_dropped_repeated_or_swapped_even_if_the_rest_is_renumbered():
    record = sample()
    events = [event | {"at": record["events"][0]["at"]} for event in record["events"]]

    for place, event in enumerate(events):
        before, after = events[:place], events[place + 1 :]
        assert flaw_in(renumbered(record, [*before, event, event, *after])), place
        if event["type"] != "timed_out":
            assert flaw_in(renumbered(record, before + after)), place
        if after and event["type"] != "joined":
            assert flaw_in(renumbered(record, [*before, after[0], event, *after[1:]])), place


@pytest.mark.parametrize(
    ("path", "value", "verdict"),
    [
        (("format",), 5, ".format is 5, but this release reads up to 4. Upgrade gofish."),
        (("format",), 3, ".format must be 1, since no win was claimed and no seat was lost at its first time-out."),
        (("format",), 2, ".format must be 1, since nobody declined and the admin did not step in."),
        (("id",), "mine", ".id is not a game's id."),
        (("seed",), "0" * 64, '.commitment is "55ae9659'),
        (("commitment",), None, ".commitment is null, but by the seed's SHA-256 it is"),
        (("practice",), {"deck": []}, ".commitment must be null in a practice game."),
        (("deck", 1), "AD", '.deck[1] is "AD", which is there twice.'),
        (("rules", "hand_size"), None, ".rules.hand_size must be 3 to 10 with 5 seats."),
        (("rules", "book_size"), 0, ".rules.book_size must be 2, 3 or 4."),
        (("events", 10, "rank"), "Q", ".events[10] (asked) cannot have happened: it is not a legal move for seat 0"),
        (("events", 10, "seat"), 2, ".events[10] (asked) cannot have happened: seat 0 is to ask."),
        (("events", 10, "type"), "bet", '.events[10].type is "bet", which is no event that this release knows.'),
        (("events", 13, "cards"), ["AS"], '.events[13].cards[0] is "AS", but by the replay it is "7H".'),
        (("events", 13, "rank"), "7", ".events[13].rank does not belong there."),
        (("events", 13, "seq"), 15, ".events[13].seq is 15, but by the replay it is 14."),
        (("events", 13, "at"), "2020-01-01T00:00:00Z", ".events[13].at is earlier than the event before it."),
        (("result", "winners"), [0, 1], ".result.winners is [0, 1], but by the replay it is [1]."),
        (("seats", 1, "player_id"), "000000000003", ".seats[1].player_id must be an id that no other seat has."),
        (("seats", 1, "player_id"), None, ".seats[1].player_id must be an id that no other seat has."),
        (("seats", 2, "player_id"), "000000000009", ".seats[2].player_id must be null for a bot."),
    ],
)
def test_the_verdict_names_the_place_and_the_fault(path, value, verdict):
    assert flaw_in(edited(sample(), path, lambda holder, key: holder.__setitem__(key, value))).startswith(verdict)


def test_of_two_faults_the_earlier_is_named():
    record = sample()
    record["events"][13]["cards"] = record["events"][20]["cards"] = ["2C"]

    assert flaw_in(record).startswith(".events[13]")


def test_keys_from_a_later_release_pass_unless_they_could_change_the_game():
    record = sample()
    record["league"] = record["seats"][0]["avatar"] = record["events"][3]["mood"] = "new"
    assert flaw_in(record) is None

    for part in ("rules", "result"):
        assert flaw_in(record | {part: record[part] | {"jokers": 2}}).startswith(f".{part}.jokers is unknown")
