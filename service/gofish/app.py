"""Wiring: from settings to a Flask app."""

from flask import Flask

from gofish.api.errors import handle_errors
from gofish.api.lean_flask import LeanFlask
from gofish.api.middleware import RequestMiddleware
from gofish.api.routes import RESOURCES, service
from gofish.services.backend import Backend
from gofish.settings import Settings
from gofish.store.redis.client import SingleClient
from gofish.store.redis.cluster import ClusterClient
from gofish.store.wakeups import Wakeups


def create_backend(settings: Settings) -> Backend:
    address = settings.redis_url
    assert address, "the server starts a private Redis before any worker"
    link = (ClusterClient if address.cluster else SingleClient)(address, settings.wait_replicas)
    return Backend(settings, link, Wakeups(link, settings.max_waiters))


def create_app(backend: Backend) -> Flask:
    app = LeanFlask("gofish", static_folder=None)
    app.url_map.merge_slashes = False
    for blueprint in (*RESOURCES, service.blueprint):
        app.register_blueprint(blueprint)
    handle_errors(app)
    app.wsgi_app = RequestMiddleware(app.wsgi_app, backend)  # type: ignore[method-assign]
    return app
