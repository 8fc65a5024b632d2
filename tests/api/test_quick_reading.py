"""The quick ways of reading good input agree with the thorough ones."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st
from marshmallow import ValidationError

from gofish.api.parsing import read_body
from gofish.api.schemas import base, bodies
from gofish.errors import ServiceError

SCHEMAS = [bodies.AskBody(), bodies.LayBody(), bodies.GiveBody(), bodies.JoinBody(), bodies.NameBody()]
names = st.sampled_from(["rank", "target", "count", "give", "if_version", "name", "a:b"])
values = st.sampled_from([None, True, 0, 2, 8, 8.0, 10**30, "8", " Q", "one", "ç:", "\ud800", "", {}, [], {"a": 1}])


def outcome(read, data):
    try:
        return read(data)
    except (ServiceError, ValidationError):
        return "refused"


@settings(max_examples=1000)
@given(st.sampled_from(SCHEMAS), st.dictionaries(names, values.filter(lambda value: value != "\ud800"), max_size=2))
def test_a_schemas_fields_alone_mean_what_its_load_does(schema, data):
    assert outcome(schema.read, data) == outcome(lambda each: base.given(schema.load(each)), data)


@settings(max_examples=500)
@given(st.lists(st.tuples(names, values), max_size=3))
def test_utf8_is_read_as_utf16_is_which_never_takes_the_quick_way(members):
    text = "{" + ",".join(f"{json.dumps(name)}:{json.dumps(value)}" for name, value in members) + "}"
    assert outcome(read_body, text.encode()) == outcome(read_body, text.encode("utf-16"))
