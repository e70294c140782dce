"""lme4's formula syntax. A grammar reads it, so nothing in a formula is ever run."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from ..inputs import DataError

LONGEST_FORMULA = 2000
MOST_GROUPINGS = 8
MOST_TERMS = 256
HIGHEST_DEGREE = 6
# What may follow the column in each function's brackets, and an example for an error message.
FUNCTIONS = {
    "scale": ("(, center = (TRUE|T))?(, scale = (?P<divides>TRUE|FALSE|T|F))?", "scale(x) or scale(x, scale = FALSE)"),
    "log": ("", "log(x)"),
    "poly": (f", (degree = )?(?P<degree>[1-{HIGHEST_DEGREE}])", f"poly(x, 2), with a degree up to {HIGHEST_DEGREE}"),
    "factor": ("", "factor(x)"),
}

_PARSER = Lark(
    r"""
    start: sum "~" sum
    ?sum: product | sum "+" product -> add | sum "-" product -> remove | "-" product -> negate
    ?product: interaction | product "*" interaction -> cross | product "/" interaction -> nest
    ?interaction: power | interaction ":" power -> interact
    ?power: atom | atom "^" NUMBER -> power
    ?atom: operand -> variable | NUMBER -> number | "(" sum ")"
         | "(" sum "|" sum ")" -> correlated | "(" sum "||" sum ")" -> uncorrelated
    operand: NAME -> column | NAME "(" operand ("," argument)* ")" -> call
    argument: NUMBER | NAME "=" (NAME | NUMBER)
    means: ("~" | NAME "~")? operands ("|" operands)?
    operands: operand (("*" | ":" | "+" | ",") operand)*
    NAME: /[^\s\d~+\-*\/:^()|`,%=<>!&$@"';\[\]{}][^\s~+\-*\/:^()|`,%=<>!&$@"';\[\]{}]*/ | /`[^`]+`/
    NUMBER: /[0-9]+/
    %ignore /\s+/
    """,
    parser="lalr",
    start=["start", "means"],
)


@dataclass(frozen=True)
class Call:
    function: str
    arguments: str = ""  # after the column, as R prints them
    degree: int = 1  # of a polynomial
    divides: bool = True  # whether scale() divides by the standard deviation


@dataclass(frozen=True)
class Variable:
    """A column, with the functions that are applied to it."""

    column: str
    calls: tuple[Call, ...] = ()  # the innermost first

    @property
    def outermost(self) -> str:
        return self.calls[-1].function if self.calls else ""

    def around(self, name: str) -> str:
        for call in self.calls:
            name = f"{call.function}({name}{call.arguments})"
        return name

    @property
    def label(self) -> str:
        return self.around(self.column)


FormulaTerm = tuple[Variable, ...]  # what is multiplied; () is the intercept


@dataclass(frozen=True)
class RandomBlock:
    """Terms whose effects vary, and correlate, between the levels of a grouping factor."""

    group: tuple[str, ...]  # columns
    terms: tuple[FormulaTerm, ...]


@dataclass(frozen=True)
class Formula:
    outcome: Variable
    fixed: tuple[FormulaTerm, ...]
    random: tuple[RandomBlock, ...]

    @property
    def response(self) -> str:
        return self.outcome.column

    @property
    def variables(self) -> list[Variable]:
        terms = [*self.fixed, *(term for block in self.random for term in block.terms)]
        return list(dict.fromkeys(variable for term in terms for variable in term))

    @property
    def predictors(self) -> list[str]:
        return list(dict.fromkeys(variable.column for variable in self.variables))

    @property
    def groups(self) -> list[tuple[str, ...]]:
        return list(dict.fromkeys(block.group for block in self.random))

    @property
    def group_columns(self) -> list[str]:
        return list(dict.fromkeys(column for group in self.groups for column in group))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([self.response, *self.predictors, *self.group_columns]))


@dataclass(frozen=True)
class MeansRequest:
    """“F | G” asks for the means of F, and their differences, at each level of G."""

    compared: list[str]
    within: list[str]


@lru_cache(maxsize=256)
def parse_formula(text: str) -> Formula:
    if len(text) > LONGEST_FORMULA:
        raise DataError(f"A formula can have at most {LONGEST_FORMULA} characters.")
    try:
        tree: Any = _PARSER.parse(text, start="start")
    except UnexpectedInput as error:
        raise DataError(_syntax_message(text, error)) from None
    left, right = tree.children
    if left.data != "variable":
        raise DataError("The left of the formula must be one column, the response.")
    random: list[RandomBlock] = []
    try:
        formula = Formula(_variable(left), _model_terms(right, random), tuple(dict.fromkeys(random)))
    except RecursionError:
        raise DataError("The formula is nested too deeply.") from None
    if not formula.random:
        raise DataError("The formula has no random effects. Add one, such as (1|participant).")
    if len(formula.groups) > MOST_GROUPINGS:
        raise DataError(f"A model can have at most {MOST_GROUPINGS} grouping factors, not {len(formula.groups)}.")
    if formula.outcome.outermost == "poly":
        raise DataError("poly() gives several columns, so it can't be the response.")
    if formula.response in formula.predictors:
        raise DataError(f"{formula.response} is the response, so it can't also be a predictor.")
    return formula


def parse_means(text: str) -> MeansRequest:
    if len(text) > LONGEST_FORMULA:
        raise DataError(f"A request for means can have at most {LONGEST_FORMULA} characters.")
    try:
        tree = _PARSER.parse(text, start="means")
    except UnexpectedInput:
        raise DataError(f"The means “{text}” can't be read. Write F, or F*G, or F | G for F within each G.") from None
    compared, *within = (
        [_operand(operand).column for operand in side.children if isinstance(operand, Tree)]
        for side in tree.children
        if isinstance(side, Tree)
    )
    request = MeansRequest(compared, within[0] if within else [])
    if len({*request.compared, *request.within}) < len(request.compared) + len(request.within):
        raise DataError(f"The means “{text}” name a column twice.")
    return request


def term_name(term: FormulaTerm) -> str:
    return ":".join(variable.label for variable in term)


def _unsupported(function: str) -> str:
    return (
        f"Functions such as {function}() are not supported in a formula, which takes scale(), log(), poly() and "
        "factor(). Add the result to the data as a column."
    )


def _syntax_message(text: str, error: UnexpectedInput) -> str:
    without_names = re.sub(r"`[^`]*`", "``", text)
    for function in re.findall(r"([^\W\d][\w.]*)\s*\(", without_names):
        if function not in FUNCTIONS:
            return _unsupported(function)
    if call := re.search(r"(\w+)\s*\([^()|]*[-+*/^][^()|]*\)", without_names):
        return f"{call[1]}() takes one column, and no arithmetic. Add the result to the data as a column."
    if "~" not in text:
        return "A formula needs a ~, as in Judgment ~ F + (1|Speaker)."
    token = getattr(error, "token", None)
    if isinstance(token, Token) and token.type == "$END":
        return "The formula ends too early. Is a bracket or a term missing?"
    return f"The formula can't be read from “{text[error.pos_in_stream :][:20]}” on. Put unusual names in `backticks`."


def _variable(node: Any) -> Variable:
    return _operand(node.children[0])


def _operand(node: Any) -> Variable:
    name = str(node.children[0])
    if node.data == "column":
        if name == ".":
            raise DataError("“.” for all other columns is not supported. Name the columns.")
        return Variable(name.strip("`"))
    call = _call(name, node.children[2:])
    inner = _operand(node.children[1])
    if inner.outermost in ("poly", "factor") or (inner.calls and name == "factor"):
        raise DataError(f"{name}() can't be applied to {inner.label}.")
    return Variable(inner.column, (*inner.calls, call))


def _call(function: str, arguments: list[Any]) -> Call:
    if function not in FUNCTIONS:
        raise DataError(_unsupported(function))
    pattern, example = FUNCTIONS[function]
    written = "".join(", " + " = ".join(argument.children) for argument in arguments)
    match = re.fullmatch(pattern, written)
    if match is None:
        raise DataError(f"Write {function}() as {example}.")
    settings = match.groupdict()
    divides = settings.get("divides") not in ("FALSE", "F")
    return Call(function, written, int(settings.get("degree", 1)), divides)


def _model_terms(node: Tree, random: list[RandomBlock] | None) -> tuple[FormulaTerm, ...]:
    """The terms in R's order: by degree, with an intercept unless it is removed."""
    terms = _expand(node, random, [()])
    mentioned = [_variable(part) for part in node.iter_subtrees_topdown() if part.data == "variable"]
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
            if any(variable.calls for group in grouping for variable in group):
                raise DataError("After the | comes a column by itself, as in (1|Speaker). It is always read as labels.")
            blocks = [varying] if node.data == "correlated" else [(term,) for term in varying]
            for group in grouping:
                columns = tuple(variable.column for variable in group)
                random.extend(RandomBlock(columns, block) for block in blocks)
            return before
    return _distinct(before + _product_terms(node))


def _product_terms(node: Tree) -> list[FormulaTerm]:
    match node.data, node.children:
        case "variable", _:
            return [(_variable(node),)]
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
    distinct: dict[frozenset[Variable], FormulaTerm] = {}
    for term in terms:
        distinct.setdefault(frozenset(term), term)
    if len(distinct) > MOST_TERMS:
        raise DataError(f"A formula can have at most {MOST_TERMS} terms.")
    return list(distinct.values())
