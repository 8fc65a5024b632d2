"""Putting the API on a Flask app."""

import json
from typing import Any

import msgspec
from flask import Flask
from flask.json.provider import DefaultJSONProvider, JSONProvider

from gofish.api import auth, errors, inputs, middleware
from gofish.api.converters import CONVERTERS
from gofish.api.routes import BLUEPRINTS
from gofish.settings import Settings


class _JSONProvider(JSONProvider):
    """Presenters return msgspec structs, which the standard encoder does not know."""

    _encode = msgspec.json.Encoder(enc_hook=DefaultJSONProvider.default).encode

    def dumps(self, obj: Any, **kwargs: Any) -> str:
        return self._encode(obj).decode()

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        return json.loads(s, **kwargs)


def init_app(app: Flask, settings: Settings) -> None:
    app.json = _JSONProvider(app)
    app.url_map.merge_slashes = False
    app.url_map.strict_slashes = False
    app.url_map.converters.update(CONVERTERS)
    # Hooks run in this order, which is the order in which /docs says that errors are checked.
    middleware.init_app(app, settings)
    inputs.init_app(app)
    auth.init_app(app, settings)
    errors.init_app(app)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
