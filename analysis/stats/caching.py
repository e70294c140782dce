"""A cached property for objects that several threads use, each its own."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

Value = TypeVar("Value")


def cached_property(method: Callable[[Any], Value]) -> "functools.cached_property[Value]":
    """Python 3.11's takes one lock for all instances, so that threads would fit their models one at a time."""
    unlocked: Any = functools.cached_property(method)
    unlocked.lock = nullcontext()
    return unlocked
