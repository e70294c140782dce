"""Statistics for judgment data: data frames in, typed results out. Needs no Django."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .inputs import DataError

if TYPE_CHECKING:
    from .mixed import Priors, estimated_means, fit_mixed, term_tests
    from .pipeline import analyze

__all__ = ["DataError", "Priors", "analyze", "estimated_means", "fit_mixed", "term_tests"]
_HOMES = {
    "Priors": ".mixed",
    "fit_mixed": ".mixed",
    "estimated_means": ".mixed",
    "term_tests": ".mixed",
    "analyze": ".pipeline",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a web process can read stored results without importing the model engine.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
