"""Tests that are shown beside each effect's headline. One added to FURTHER_TESTS reaches every table and the JSON."""

from collections.abc import Callable

from .across_units import myers_sign_test
from .headline import Tests
from .results import Test
from .study import Term


def _sign_test(tests: Tests, term: Term) -> Test | None:
    # With one factor it is McNemar's test, which is already there.
    return None if tests.exact(term).kind == "mcnemar" else myers_sign_test(tests.units, term)


# Each gives None where it doesn't apply.
FURTHER_TESTS: list[Callable[[Tests, Term], Test | None]] = [_sign_test]


def further_tests(tests: Tests, term: Term) -> list[Test]:
    found = [further_test(tests, term) for further_test in FURTHER_TESTS]
    return [test for test in found if test]
