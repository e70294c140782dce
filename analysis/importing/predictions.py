"""An import's prediction: the conditions that are starred, as in “That=present,Gap=subject”."""

import re
from dataclasses import replace
from itertools import product

from ..stats.inputs import Claim, task_named
from .mapping import MappingError

Condition = dict[str, str]  # the contrast's name under “contrast”, and each factor's level under its name


def conditions_of(claim: Claim) -> list[Condition]:
    """In the order in which the statistics number them."""
    names = [factor.name for factor in claim.factors]
    crossing = product(*(factor.levels for factor in claim.factors))
    return [{"contrast": claim.name, **dict(zip(names, levels, strict=True))} for levels in crossing]


def star_for(condition: Condition, claims: list[Claim]) -> str:
    """The star that names this condition and no other."""
    named = [f"{name}={level}" for name, level in condition.items() if name != "contrast" or len(claims) > 1]
    return ",".join(named)


def stars_of(claims: list[Claim]) -> list[str]:
    return [star_for(conditions_of(claim)[number], claims) for claim in claims for number in claim.starred]


def _wanted(star: str, claims: list[Claim]) -> Condition | None:
    """Names and levels can hold commas, so a part starts only at a known name."""
    names = {"contrast", *(factor.name for claim in claims for factor in claim.factors)}
    start_of_part = rf"(?:^|,)\s*({'|'.join(map(re.escape, names))})\s*="
    before, *parts = re.split(start_of_part, star)
    wanted = dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
    names_one_twice = 2 * len(wanted) < len(parts)
    if before or not wanted or names_one_twice:
        return None
    return wanted


def starred_by(star: str, claims: list[Claim]) -> set[tuple[str, int]]:
    """The contrast and number of each condition that has all the levels which the star names."""
    wanted = _wanted(star, claims)
    if wanted is None:
        return set()
    return {
        (claim.name, number)
        for claim in claims
        if wanted.get("contrast", claim.name) == claim.name
        for number, condition in enumerate(conditions_of(claim))
        if wanted.items() <= condition.items()
    }


def with_stars(claims: list[Claim], stars: list[str], task: str) -> list[Claim]:
    if stars and task_named(task).compares:
        raise MappingError("yes", "A forced choice has no starred conditions. Its prediction is one of the answers.")
    starred: set[tuple[str, int]] = set()
    for star in stars:
        found = starred_by(star, claims)
        if not found:
            example = star_for(conditions_of(claims[0])[-1], claims)
            raise MappingError("star", f"No condition is “{star}”. One that can be starred is “{example}”.")
        starred |= found
    predicting = []
    for claim in claims:
        numbers = sorted(number for name, number in starred if name == claim.name)
        if len(numbers) == len(conditions_of(claim)):
            raise MappingError("star", f"Every condition of {claim.name} is starred. Star only the worse ones.")
        predicting.append(replace(claim, starred=numbers))
    return predicting
