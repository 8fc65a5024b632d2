"""Fuzz the request reader with atheris: whatever the bytes, it gives data or a refusal that can be sent."""

import sys
import tempfile
from itertools import product
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["gofish", "urllib", "werkzeug.sansio.multipart"]):
    from flask import Flask
    from msgspec.json import encode

    from gofish.api.errors import problem_of
    from gofish.api.inputs import best_language
    from gofish.api.openapi.paths import routes_of
    from gofish.api.parsing import read_body, read_query
    from gofish.api.schemas.errors import load
    from gofish.api.setup import init_app
    from gofish.errors import ServiceError
    from gofish.settings import Settings

init_app(app := Flask("fuzz"), Settings())
OPERATIONS = [route.operation for route in routes_of(app)]
BODIES = {each.body: (read_body, each.body()) for each in OPERATIONS if each.body}
QUERIES = {
    each.query: (lambda raw, schema, _: read_query(raw, schema), each.query()) for each in OPERATIONS if each.query
}
READERS = [*BODIES.values(), *QUERIES.values()]
CONTENT_TYPES = ["multipart/form-data; boundary=b", "multipart/form-data; boundary=b; charset=windows-1254"]
SEEDS = [
    *(encode(operation.example) for operation in OPERATIONS if operation.example),
    b'{"max_seats":3,"hints":true,"rules":{"hand_size":5,"end":"stock"},"practice":{"seed":"\\u00e7","deck":["8H"]}}',
    '{"rank": "kız", "target": "p4w8c2hd6r0t", "if_version": 1e0}'.encode("utf-16"),
    b"rank=8&target=1&name=%C3%87",
    b'bots[]=easy,hard&rules.hand_size=5.0&practice[deck][0]=8H&hints=0&rules[end]=&practice={"seed":"a"}',
    b'--b\r\nContent-Disposition: form-data; name="name"\r\nContent-Type: a/b; charset=latin1\r\n\r\n\xe9\r\n--b--',
    b"after=1&wait=0.5&until=turn&lang=tr-TR",
    b"scope=open&limit=5&cursor=0000000000000a7k3m9x2q4vbn",
]


def read(data):
    """The first byte chooses the route."""
    (parse, schema), raw = READERS[sum(data[:1]) % len(READERS)], data[1:]
    best_language(raw[:24].decode("latin-1"))
    try:
        meaning = load(schema, parse(raw, schema, CONTENT_TYPES[len(raw) % len(CONTENT_TYPES)]))
    except ServiceError as refusal:
        encode(problem_of(refusal))
    else:
        encode({name: value for name, value in meaning.items() if name != "lang"})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for number, (route, seed) in enumerate(product(range(len(READERS)), SEEDS)):
            (Path(corpus) / str(number)).write_bytes(bytes([route]) + seed)
        atheris.Setup([*sys.argv, "-seed=1", "-max_len=2048", corpus], read)
        atheris.Fuzz()
