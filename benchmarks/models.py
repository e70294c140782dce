"""fit_mixed against glmm, lme4 and clmm, on one thread, standard errors included. --no-r leaves R out."""

import resource
import sys
import warnings
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from analysis.stats import fit_mixed

from .common import best_seconds, fit_in_r, geometric_mean, simulated_table

INTERCEPTS = "F*G + (1|Speaker) + (1|Sentence)"
# The family, the formula's right side, speakers, sets, and whether it is a Latin square.
CASES = [
    ("binomial", "F*G + (1|Speaker)", 12, 4, False),
    ("binomial", "F*G + Order + (1|Speaker) + (1|Sentence)", 10, 10, False),
    ("binomial", "F*G + (1|Speaker)", 64, 16, True),
    ("binomial", "1 + (1|Speaker) + (1|Set)", 201, 12, True),
    ("binomial", "F*G*Order + (1|Speaker) + (1|Sentence)", 48, 24, False),
    ("binomial", "F*G + (F*G||Speaker) + (F*G||Set)", 48, 32, True),
    ("binomial", "F*G + (F*G|Speaker) + (F*G|Set)", 48, 32, True),
    ("binomial", INTERCEPTS, 240, 500, True),
    ("gaussian", "F*G + (1|Speaker)", 12, 4, False),
    ("gaussian", "F*G + (1|Speaker)", 64, 16, True),
    ("gaussian", "F*G + (1|Speaker) + (1|Set)", 48, 32, True),
    ("gaussian", "F + (F|Speaker) + (F|Set)", 229, 12, True),
    ("gaussian", "F*G + (F*G|Speaker) + (F*G|Set)", 48, 32, True),
    ("gaussian", INTERCEPTS, 200, 100, True),
    ("ordinal", "F*G + (1|Speaker) + (1|Set)", 48, 32, True),
    ("ordinal", "F*G + (F|Speaker) + (F|Set)", 48, 32, True),
]


def fresh_fit(formula: str, data: pd.DataFrame, family: Any) -> pd.DataFrame:
    return fit_mixed(formula, data, family).coefficients


def glmm_seconds(formula: str, data: pd.DataFrame, family: str) -> float | None:
    import glmm

    if family == "ordinal" or "||" in formula:
        return None
    # glmm wants slopes as numeric columns and groups as labels. Preparing those is not timed.
    prepared = data.assign(FG=data.F * data.G).astype(dict.fromkeys(["Speaker", "Set", "Sentence"], str))
    if "(F*G|" in formula:
        formula = formula.replace("F*G", "1 + F + G + FG")
    options = {"reml": False} if family == "gaussian" else {}
    with warnings.catch_warnings(action="ignore"):
        return best_seconds(lambda: glmm.fit(prepared, formula.replace("(F|", "(1 + F|"), family, **options))


def refit_seconds(formula: str, data: pd.DataFrame, family: Any) -> tuple[float, float]:
    """The mean time of a refit to simulated answers, without and with standard errors."""
    fit = fit_mixed(formula, data, family)
    generator = np.random.default_rng(1)
    answers = [fit.simulate(generator) for _ in range(8)]
    plain = best_seconds(lambda: [fit.refit(one) for one in answers], 0.5)
    return plain / 8, best_seconds(lambda: [fit.refit(one).uncertainty for one in answers], 0.5) / 8


def scaling(generator: np.random.Generator) -> None:
    formula = f"Judgment ~ {INTERCEPTS}"
    sds = {"speaker_sds": (1, 0, 0, 0)}
    large = simulated_table(generator, "binomial", 240, 300, **sds).sample(120_000, random_state=1)
    seconds = best_seconds(lambda: fresh_fit(formula, large, "binomial"))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"240 speakers × 1,200 sentences, 120,000 rows: {seconds:.3f} s; the process peaked at {megabytes:.0f} MB")
    tables = [simulated_table(generator, "binomial", speakers, 25, **sds) for speakers in (200, 2000)]
    few, many = (best_seconds(partial(fresh_fit, formula, table, "binomial"), 3) for table in tables)
    print(f"100 sentences: 2,000 speakers cost {many / few:.1f} times what 200 do\n")


def main() -> None:
    generator = np.random.default_rng(2027)
    fresh_fit("Judgment ~ F + (1|Speaker)", simulated_table(generator, "binomial", 8, 4), "binomial")
    scaling(generator)
    ratios: dict[str, list[float]] = {"glmm": [], "lme4": [], "clmm": []}
    print(
        "| Family | Model | Rows | MiniJudge, ms | × glmm | × R | Refit ÷ fit "
        "| with SEs |\n|---|---|--:|--:|--:|--:|--:|--:|"
    )
    for family, right, speakers, sets, latin in CASES:
        formula = f"Judgment ~ {right}"
        data = simulated_table(generator, family, speakers, sets, latin)
        ours = best_seconds(partial(fresh_fit, formula, data, family))
        case = {"data": data, "formula": formula, "family": family, "timed": True}
        peers = {
            "glmm": glmm_seconds(formula, data, family),
            "clmm" if family == "ordinal" else "lme4": None if "--no-r" in sys.argv else fit_in_r([case])[0]["seconds"],
        }
        for name, seconds in peers.items():
            ratios[name] += [seconds / ours] if seconds else []
        cells = [f"{seconds / ours:.1f}" if seconds else "–" for seconds in peers.values()]
        cells += [f"{seconds / ours:.2f}" for seconds in refit_seconds(formula, data, family)]
        model = right.replace("|", "\\|")
        print(f"| {family} | `{model}` | {len(data):,} | {1000 * ours:.2f} | {' | '.join(cells)} |", flush=True)
    print(
        "\nGeometric means:",
        ", ".join(f"{geometric_mean(found):.1f}× {name}" for name, found in ratios.items() if found),
    )


if __name__ == "__main__":
    main()
