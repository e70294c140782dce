"""The flags of `minijudge analyze` that make a recipe."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args, get_type_hints

import click
import msgspec

from analysis.recipe import Recipe


def _choices(field: str) -> click.Choice[str]:
    return click.Choice([choice for choice in get_args(get_type_hints(Recipe)[field]) if choice])


def _level(text: str) -> tuple[str, str]:
    column, sign, level = text.partition("=")
    if not column.strip() or not sign:
        raise click.UsageError(f"“{text.strip()}” must look like COLUMN=level.")
    return column.strip(), level.strip()


def _conditions(side: str) -> list[dict[str, str]]:
    return [dict(map(_level, condition.split(","))) for condition in side.split("|")]


def _comparison(text: str) -> dict[str, object]:
    these, sign, against = text.partition(" vs ")
    if not sign:
        raise click.UsageError(f"“{text}” must look like 'F=a,G=c vs F=b,G=c', with | between a side's conditions.")
    return {"these": _conditions(these), "against": _conditions(against)}


def _range(text: str) -> dict[str, object]:
    column, _, ends = text.rpartition("=")
    lowest, dots, highest = ends.partition("..")
    try:
        limits = {name: float(end) for name, end in {"lowest": lowest, "highest": highest}.items() if end}
    except ValueError:
        limits = {}
    if not (column and dots and limits):
        raise click.UsageError(f"“{text}” must look like rt_ms=200..5000. One of the ends can be left out.")
    return {"column": column, **limits}


# Each is named for its field of the recipe.
OPTIONS = [
    click.option(
        "--covariate",
        "covariates",
        multiple=True,
        metavar="COL",
        help="A number that describes a participant, an item or a trial.",
    ),
    click.option("--group", "groups", multiple=True, metavar="COL", help="It puts participants in groups to compare."),
    click.option("--random", multiple=True, metavar="COL", help="What else was sampled, beside participants and sets."),
    click.option(
        "--compare", "comparisons", multiple=True, metavar="SIDES", help="A planned comparison: 'F=a vs F=b|F=c'."
    ),
    click.option("--range", "rows", multiple=True, metavar="COL=LOW..HIGH", help="Keep only the rows in this range."),
    click.option("--transform", type=_choices("transform"), help="What is done to the answers."),
    click.option("--yes-from", type=float, help="Make the answers binary: this is the lowest that counts as yes."),
    click.option("--formula", help="Your own model, in lme4's syntax, over the file's columns."),
    click.option("--family", type=_choices("family"), help="Of the formula's model."),
    click.option("--reml", is_flag=True, default=None, help="Fit a gaussian formula by REML."),
    click.option("--coding", type=_choices("coding"), help="Of the formula's factors."),
    click.option("--reference", multiple=True, metavar="COL=LEVEL", help="A reference level in the formula."),
    click.option("--means", multiple=True, metavar="'F | G'", help="Estimated means from the formula's model."),
    click.option("--compare-with", multiple=True, metavar="FORMULA", help="Another model to compare it with."),
    click.option(
        "--recipe", "recipe_file", type=click.Path(path_type=Path), help="A recipe, as JSON. Flags add to it."
    ),
]
READERS: dict[str, Callable[[str], object]] = {"comparisons": _comparison, "rows": _range}


def recipe_options[Command: Callable[..., Any]](command: Command) -> Command:
    for option in reversed(OPTIONS):
        command = option(command)
    return command


def recipe_from(file: Path | None, flags: dict[str, Any]) -> Recipe:
    fields = _read(file) if file else {}
    given = {name: value for name, value in flags.items() if value not in (None, ())}
    if "yes_from" in given:
        given.setdefault("transform", "binary")
    for name, value in given.items():
        if name == "reference":
            fields[name] = fields.get(name, {}) | dict(map(_level, value))
        elif isinstance(value, tuple):
            fields[name] = [*fields.get(name, []), *map(READERS.get(name, str), value)]
        else:
            fields[name] = value
    try:
        return msgspec.convert(fields, Recipe)
    except msgspec.ValidationError as error:
        raise click.UsageError(f"The recipe can't be used: {error}.") from None


def _read(file: Path) -> dict[str, Any]:
    try:
        recipe = msgspec.json.decode(file.read_text("utf-8-sig"), type=Recipe)
    except OSError as error:
        raise click.UsageError(f"Can't read {file}: {error.strerror}.") from None
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise click.UsageError(f"{file} is not a recipe: {error}.") from None
    return msgspec.to_builtins(recipe)
