"""SNAP judgments (Mahowald et al. 2016, §3)."""

from collections.abc import Sequence
from dataclasses import replace

from scipy import special

from .effects import bare_effect
from .headline import Tests
from .intervals import wilson_bounds
from .published import PRIOR_AGREEING, PRIOR_DISSENTING
from .results import Effect, Snap
from .study import Study


def snap_judgment(n: int, dissenting_sets: Sequence[str] = ()) -> Snap:
    """The posterior after n choices, with one-sided bounds. A single dissent leaves no claim."""
    if dissenting_sets or not n:
        return Snap(n, n - len(dissenting_sets), None, None, None, None, list(dict.fromkeys(dissenting_sets)))
    agreeing = PRIOR_AGREEING + n
    lower_95, lower_99 = special.betaincinv(agreeing, PRIOR_DISSENTING, [0.05, 0.01]).tolist()
    wilson = wilson_bounds(n, n, alpha=0.10)[0]
    return Snap(n, n, agreeing / (agreeing + PRIOR_DISSENTING), lower_95, lower_99, wilson, [])


def snap_effect(study: Study, snap: Snap, planned: int) -> Effect:
    """It is claimed once as many as were planned have all agreed."""
    tests = Tests(study, "speakers")
    headline = replace(tests.exact(()), kind="snap", method="SNAP", p=None)
    is_claim = snap.mean is not None and snap.n >= planned
    return replace(
        bare_effect(tests, (), headline),
        verdict="as-predicted" if is_claim else "not-settled",
        scope="speakers and sets",
        main=True,
    )
