"""A prompt that quotes a sentence's attributes, as in “Is {name} certain that {clause}?”. Needs no Django."""

import re
from collections.abc import Mapping

_SLOT = re.compile(r"\{([^{}\n]{1,60})\}")


def slots_in(prompt: str) -> list[str]:
    return _SLOT.findall(prompt)


def filled(prompt: str, attributes: Mapping[str, object]) -> str:
    """Braces that name no attribute stay as they are."""
    return _SLOT.sub(lambda slot: str(attributes.get(slot[1], slot[0])), prompt)
