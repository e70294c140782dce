"""Mixed models: logistic and cumulative logit by Laplace, linear by ML and REML."""

# Lazy, so that a web process can check a formula without loading the engine.
lazy from .encoding import Priors
lazy from .fit import MixedFit, fit_design, fit_mixed
lazy from .identification import Cause, Unidentified
lazy from .means import estimated_means
lazy from .wald import term_tests

__all__ = ["Cause", "MixedFit", "Priors", "Unidentified", "estimated_means", "fit_design", "fit_mixed", "term_tests"]
