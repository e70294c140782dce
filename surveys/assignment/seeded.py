"""Randomness that can be repeated from a seed on any version of Python."""

import hashlib
from collections.abc import Iterable
from random import Random


def derived_seed(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:6])


def shuffled[Thing](things: Iterable[Thing], generator: Random) -> list[Thing]:
    # Python promises to keep the output of random(), but not of shuffle().
    return sorted(things, key=lambda _: generator.random())
