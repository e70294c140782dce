"""From a formula's terms back to text in lme4's syntax."""

import re
from collections.abc import Callable, Sequence
from itertools import combinations

from .syntax import Formula, FormulaTerm, Variable

Spelling = Callable[[str], str]  # of a column's name


def as_in_formula(column: str) -> str:
    return column if re.fullmatch(r"[^\W\d_][\w.]*", column) else f"`{column}`"


def written(formula: Formula, spell: Spelling = as_in_formula) -> str:
    """Uncorrelated effects get a bracket each, which R's ordinal package needs."""
    pieces = [_sum(formula.fixed, spell)]
    pieces += [f"({_sum(block.terms, spell)} | {':'.join(map(spell, block.group))})" for block in formula.random]
    return f"{formula.outcome.around(spell(formula.response))} ~ {' + '.join(pieces)}"


def _sum(terms: Sequence[FormulaTerm], spell: Spelling) -> str:
    """A term that comes with all the simpler ones in it is written with *, which stands for those too."""
    present = {frozenset(term) for term in terms}
    crossings = [term for term in terms if term and _has_margins(term, present)]
    pieces = [] if () in terms else ["0"]
    for term in filter(None, terms):
        widest = max((crossing for crossing in crossings if set(term) <= set(crossing)), key=len, default=None)
        names = [variable.around(spell(variable.column)) for variable in widest or term]
        pieces.append(" * ".join(names) if widest else ":".join(names))
    return " + ".join(dict.fromkeys(pieces)) or "1"


def _has_margins(term: FormulaTerm, present: set[frozenset[Variable]]) -> bool:
    return all(frozenset(margin) in present for size in range(1, len(term)) for margin in combinations(term, size))
