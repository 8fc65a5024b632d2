import json
import re
import shutil

import pytest
from werkzeug import Request, Response
from werkzeug.serving import make_server

from tests.clients.tools import copy_examples, run, serving
from tests.support.processes import ROOT


@pytest.fixture(scope="session")
def page():
    return (ROOT / "docs/clients.md").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return copy_examples(tmp_path_factory.mktemp("clients"), (ROOT / "openapi.yaml").read_bytes())


@pytest.fixture(scope="session")
def documented(page):
    """The page's commands under a heading."""
    return lambda heading: re.search(rf"## {heading}\b.*?\n.*?```sh\n(.*?)```", page, re.DOTALL)[1]


@pytest.fixture(scope="session")
def run_documented(documented, folder, instances):
    """Runs the page's commands as they are written, but for the port, and returns their output."""
    return lambda heading, folder=folder: run(documented(heading), folder, instances[0].url)


@pytest.fixture(scope="session")
def node_tools(tmp_path_factory):
    """A folder with this suite's page and its npm packages."""
    folder = tmp_path_factory.mktemp("node")
    for name in ("package.json", "follow.html", "postman.cjs", "read_with_postman.cjs"):
        shutil.copy(ROOT / "tests/clients" / name, folder)
    run("npm install --no-audit --no-fund", folder)
    return folder


@pytest.fixture
def later_release(instances):
    """The URL of the service as it may become: a new key in each object, and new types of event."""

    def grown(members):
        return members | {"sparkle": [1]} | ({"type": "waved", "reason": "joy"} if "seq" in members else {})

    @Request.application
    def relay(request):
        reply = instances[0].api.send(request.method, request.full_path, request.data, dict(request.headers))
        body = json.dumps(json.loads(reply.text, object_hook=grown))
        return Response(body, reply.status, content_type=reply.headers["Content-Type"])

    with serving(make_server("127.0.0.1", 0, relay)) as url:
        yield url
