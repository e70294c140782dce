"""Mixed models: logistic and cumulative logit by Laplace, linear by ML and REML."""

from .encoding import Priors
from .fit import MixedFit, fit_design, fit_mixed
from .identification import Cause, Unidentified

__all__ = ["Cause", "MixedFit", "Priors", "Unidentified", "fit_design", "fit_mixed"]
