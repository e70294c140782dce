"""Mixed models: logistic and cumulative logit by Laplace, linear by ML and REML."""

from .encoding import Priors
from .fit import MixedFit, fit_design, fit_mixed
from .identification import Cause, Unidentified
from .means import estimated_means
from .wald import term_tests

__all__ = ["Cause", "MixedFit", "Priors", "Unidentified", "estimated_means", "fit_design", "fit_mixed", "term_tests"]
