"""lme4's formula syntax. A grammar reads it, so nothing in a formula is ever run."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from ..inputs import DataError

FormulaTerm = tuple[str, ...]  # the columns that are multiplied; () is the intercept
LONGEST_FORMULA = 2000
MOST_GROUPINGS = 8
MOST_TERMS = 256

_PARSER = Lark(
    r"""
    start: sum "~" sum
    ?sum: product | sum "+" product -> add | sum "-" product -> remove | "-" product -> negate
    ?product: interaction | product "*" interaction -> cross | product "/" interaction -> nest
    ?interaction: power | interaction ":" power -> interact
    ?power: atom | atom "^" NUMBER -> power
    ?atom: NAME -> column | NUMBER -> number | "(" sum ")"
         | "(" sum "|" sum ")" -> correlated | "(" sum "||" sum ")" -> uncorrelated
    NAME: /[^\s\d~+\-*\/:^()|`,%=<>!&$@"';\[\]{}][^\s~+\-*\/:^()|`,%=<>!&$@"';\[\]{}]*/ | /`[^`]+`/
    NUMBER: /\d+/
    %ignore /\s+/
    """,
    parser="lalr",
)


@dataclass(frozen=True)
class RandomBlock:
    """Terms whose effects vary, and correlate, between the levels of a grouping factor."""

    group: FormulaTerm
    terms: tuple[FormulaTerm, ...]


@dataclass(frozen=True)
class Formula:
    response: str
    fixed: tuple[FormulaTerm, ...]
    random: tuple[RandomBlock, ...]

    @property
    def predictors(self) -> list[str]:
        terms = [*self.fixed, *(term for block in self.random for term in block.terms)]
        return list(dict.fromkeys(name for term in terms for name in term))

    @property
    def groups(self) -> list[FormulaTerm]:
        return list(dict.fromkeys(block.group for block in self.random))


@lru_cache(maxsize=256)
def parse_formula(text: str) -> Formula:
    if len(text) > LONGEST_FORMULA:
        raise DataError(f"A formula can have at most {LONGEST_FORMULA} characters.")
    try:
        tree: Any = _PARSER.parse(text)
    except UnexpectedInput as error:
        raise DataError(_syntax_message(text, error)) from None
    left, right = tree.children
    if left.data != "column":
        raise DataError("The left of the formula must be one column, the response.")
    random: list[RandomBlock] = []
    try:
        formula = Formula(_name(left), _model_terms(right, random), tuple(dict.fromkeys(random)))
    except RecursionError:
        raise DataError("The formula is nested too deeply.") from None
    if not formula.random:
        raise DataError("The formula has no random effects. Add one, such as (1|Speaker).")
    if len(formula.groups) > MOST_GROUPINGS:
        raise DataError(f"A model can have at most {MOST_GROUPINGS} grouping factors, not {len(formula.groups)}.")
    if formula.response in formula.predictors:
        raise DataError(f"{formula.response} is the response, so it can't also be a predictor.")
    return formula


def _syntax_message(text: str, error: UnexpectedInput) -> str:
    if call := re.search(r"([^\W\d][\w.]*)\s*\(", re.sub(r"`[^`]*`", "``", text)):
        return f"Functions such as {call[1]}() are not supported in a formula. Add the result to the data as a column."
    if "~" not in text:
        return "A formula needs a ~, as in Judgment ~ F + (1|Speaker)."
    token = getattr(error, "token", None)
    if isinstance(token, Token) and token.type == "$END":
        return "The formula ends too early. Is a bracket or a term missing?"
    return f"The formula can't be read from “{text[error.pos_in_stream :][:20]}” on. Put unusual names in `backticks`."


def _name(node: Tree) -> str:
    if node.children[0] == ".":
        raise DataError("“.” for all other columns is not supported. Name the columns.")
    return str(node.children[0]).strip("`")


def _model_terms(node: Tree, random: list[RandomBlock] | None) -> tuple[FormulaTerm, ...]:
    """The terms in R's order: by degree, with an intercept unless it is removed."""
    terms = _expand(node, random, [()])
    mentioned = list(dict.fromkeys(_name(column) for column in node.iter_subtrees_topdown() if column.data == "column"))
    ordered_within = [tuple(sorted(term, key=mentioned.index)) for term in terms]
    return tuple(sorted(ordered_within, key=len))


def _expand(node: Tree, random: list[RandomBlock] | None, before: list[FormulaTerm]) -> list[FormulaTerm]:
    """Apply a sum, from left to right, to the terms so far. Random blocks are collected where they are allowed."""
    match node.data, node.children:
        case "add", [left, right]:
            return _expand(right, random, _expand(left, random, before))
        case ("remove", [*kept, removed]) | ("negate", [*kept, removed]):
            unwanted = {frozenset(term) for term in _expand(removed, None, [])}
            terms = _expand(kept[0], random, before) if kept else before
            return [term for term in terms if frozenset(term) not in unwanted]
        case "number", ["0"]:
            return [term for term in before if term]
        case "correlated" | "uncorrelated", [slopes, groups]:
            if random is None:
                raise DataError("A random term such as (1|Speaker) can only be added with +.")
            varying = _model_terms(slopes, None)
            grouping = _expand(groups, None, [])
            if not varying or not grouping or () in grouping:
                raise DataError("A random term needs an effect before the | and a column after it, as in (1|Speaker).")
            blocks = [varying] if node.data == "correlated" else [(term,) for term in varying]
            random.extend(RandomBlock(group, block) for group in grouping for block in blocks)
            return before
    return _distinct(before + _product_terms(node))


def _product_terms(node: Tree) -> list[FormulaTerm]:
    match node.data, node.children:
        case "column", _:
            return [(_name(node),)]
        case "number", ["1"]:
            return [()]
        case "number", [number]:
            raise DataError(f"The only numbers that can be terms are 0 and 1, not {number}.")
        case "power", [base, exponent]:
            terms = simple = _expand(base, None, [])
            for _ in range(min(int(str(exponent)), len(simple)) - 1):
                terms = _distinct(terms + _interactions(terms, simple))
            return terms
    left, right = (_expand(child, None, []) for child in node.children)
    if node.data == "nest":
        return left + _interactions([sum(left, ())], right)
    if node.data == "interact":
        return _interactions(left, right)
    return left + right + _interactions(left, right)


def _interactions(left: list[FormulaTerm], right: list[FormulaTerm]) -> list[FormulaTerm]:
    return [tuple(dict.fromkeys(first + second)) for first, second in product(left, right)]


def _distinct(terms: list[FormulaTerm]) -> list[FormulaTerm]:
    distinct: dict[frozenset[str], FormulaTerm] = {}
    for term in terms:
        distinct.setdefault(frozenset(term), term)
    if len(distinct) > MOST_TERMS:
        raise DataError(f"A formula can have at most {MOST_TERMS} terms.")
    return list(distinct.values())
