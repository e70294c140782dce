"""Which labels in a results file mark fillers, checks and practice, and which only sound as if they did."""

import re
from collections import defaultdict

from experiments.files.design import crossed_parts
from experiments.files.entries import expectation, role_named, roles_among
from experiments.files.tables import Table, folded

from .mapping import Mapping, column_named, names_column

ROLE_COLUMNS = ("role", "itemtype", "trialtype", "type", "label", "condition", "cond", "materials", "experiment")
_ALSO_CONDITIONS = re.compile("(?i)distract|train")


def _roles(pairs: list[tuple[str, str]], is_factor: bool, is_contrast: bool, lists_roles: bool) -> dict[str, str]:
    sets_of = defaultdict(set)
    for label, name in pairs:
        sets_of[label].add(name)
    roles = roles_among([label for label, _ in pairs], [name for _, name in pairs])
    roles |= {label: "practice" for label in sets_of if role_named(label) == "practice"}
    checks = {label for label in sets_of if role_named(re.split(r"[\W_]", label)[0], whole=True) == "check"}
    targets = {name for label, name in pairs if label and name and label not in roles and label not in checks}
    roles |= {label: "filler" for label in checks if lists_roles or (targets and not sets_of[label] & targets)}

    parts = crossed_parts(
        [label for label in sets_of if label and (label not in roles or _ALSO_CONDITIONS.search(label))]
    )

    def is_tested(label: str) -> bool:
        if is_contrast:
            return not role_named(label, whole=True)
        shares_sets = 2 * len(sets_of[label] & targets) > len(sets_of[label] | targets)
        return is_factor and (shares_sets or (len(parts.get(label, ())) > 1 and not expectation(label)))

    return {label: role for label, role in roles.items() if not (_ALSO_CONDITIONS.search(label) and is_tested(label))}


def labels_of_role(table: Table, mapping: Mapping, role: str) -> dict[str, list[str]]:
    """By column, for "filler" or "practice". Checks count as fillers. The mapping must be completed."""
    sets = table.column(table.index(mapping.set)) if names_column(mapping.set) else [""] * len(table.rows)
    factors = {*map(folded, mapping.factor), *(folded(rule.column) for rule in mapping.split_rules)}
    role_columns = filter(None, (column_named(table, name) for name in ROLE_COLUMNS))
    found = {}
    for name in dict.fromkeys([*role_columns, *mapping.factor]):
        pairs = list(dict.fromkeys(zip(table.column(table.index(name)), sets, strict=True)))
        roles = _roles(pairs, folded(name) in factors, name == mapping.contrast, folded(name) == "role")
        if labels := sorted(label for label in roles if roles[label] == role):
            found[name] = labels
    return found


def listed(labels: dict[str, list[str]]) -> str:
    return "; ".join(f"{column}: {', '.join(own[:8])}" for column, own in labels.items())
