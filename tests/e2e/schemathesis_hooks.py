"""Keeps Schemathesis to requests that reach the app: one whose head is too long gets gunicorn's own refusal."""

from urllib.parse import quote

import schemathesis

MAX_REQUEST_LINE = 4094


@schemathesis.hook
def filter_case(_context, case):
    head = str((case.path, case.path_parameters, case.query, case.headers))
    return len(quote(head, errors="backslashreplace")) < MAX_REQUEST_LINE / 2
