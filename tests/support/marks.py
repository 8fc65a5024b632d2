"""Keeping some of a test's cases for `make test-release`."""

import pytest


def before_a_release(*values):
    return [pytest.param(value, marks=pytest.mark.release) for value in values]
