"""500 small, unbalanced and often separated studies, fitted here and in R. An argument changes the seed."""

import sys
from collections import Counter
from typing import Any

import numpy as np

from analysis.stats import DataError, fit_mixed

from .common import fit_in_r, simulated_table

STUDIES = 500
FORMULAS = [
    "F + (1|Speaker)",
    "F*G + (1|Speaker)",
    "F*G + Order + (1|Speaker) + (1|Sentence)",
    "F*G + (1|Speaker) + (1|Set)",
    "F + (F|Speaker)",
    "F*G + (F||Speaker) + (F||Set)",
    "F + G + (F|Speaker) + (1|Set)",
    "F + (F|Speaker) + (F|Set)",
]


def study(generator: np.random.Generator) -> dict[str, Any]:
    family = str(generator.choice(["binomial", "gaussian", "ordinal"], p=[0.7, 0.2, 0.1]))
    speakers = generator.integers(4, 17)
    sets = generator.integers(2, 9)
    strength = generator.choice([0.5, 1.5, 2.5])
    data = simulated_table(
        generator, family, int(speakers), int(sets), latin=sets >= 4 and generator.random() < 0.3,
        effects=tuple(generator.normal(0, strength, 4)),
        speaker_sds=tuple(generator.choice([0, 0.5, 1.5], 4)),
        set_sds=tuple(generator.choice([0, 0.4, 1], 4)),
        points=5,
    )  # fmt: skip
    data = data[generator.random(len(data)) > generator.uniform(0, 0.35)]
    # clmm has no ||.
    right = generator.choice([formula for formula in FORMULAS if family != "ordinal" or "||" not in formula])
    reml = family == "gaussian" and bool(generator.random() < 0.5)
    return {"data": data, "formula": f"Judgment ~ {right}", "family": family, "reml": reml, "careful": True}


def outcomes(case: dict[str, Any], reference: dict[str, Any]) -> list[str]:
    try:
        fit = fit_mixed(case["formula"], case["data"], case["family"], reml=case["reml"])
    except DataError as error:
        return [f"refused with a message ({error})", *([] if "error" in reference else ["REFUSED, though R fitted it"])]
    found = ["separated"] if fit.separated else ["singular"] if fit.singular else []
    if not fit.converged or not np.isfinite(fit.coefficients.to_numpy()).all():
        found.append("FAILED")
    if reference.get("log_likelihood") is None:
        return [*found, "R failed"]
    gain = fit.log_likelihood - reference["log_likelihood"]
    if gain < -(0.01 if case["family"] == "ordinal" else 0.001):
        return [*found, "lower than R, with no finite optimum" if fit.separated else "WORSE THAN R"]
    return [*found, "better than R" if gain > 0.001 else "equal to R"]


def main() -> None:
    generator = np.random.default_rng(int(sys.argv[1]) if len(sys.argv) > 1 else 2009)
    cases = [study(generator) for _ in range(STUDIES)]
    tally: Counter[str] = Counter()
    for case, reference in zip(cases, fit_in_r(cases), strict=True):
        tally.update(outcomes(case, reference))
    for outcome, count in tally.most_common():
        print(f"{count:4} {outcome}")
    sys.exit(any(outcome[:4].isupper() for outcome in tally))


if __name__ == "__main__":
    main()
