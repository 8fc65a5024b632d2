import sys

from flask import Flask

from gofish.api.openapi.document import as_yaml, openapi_document
from gofish.api.setup import init_app
from gofish.settings import Settings

app = Flask("gofish", static_folder=None)
init_app(app, Settings())
sys.stdout.buffer.write(as_yaml(openapi_document(app)).encode())
