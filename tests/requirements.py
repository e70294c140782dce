"""Programs and privileges that some tests need."""

import os

import pytest


def needs(available, reason):
    """Skip on a machine that lacks something, but never in CI."""
    if available:
        return
    if os.environ.get("MINIJUDGE_REQUIRE_ALL_TESTS"):
        pytest.fail(reason)
    pytest.skip(reason)
