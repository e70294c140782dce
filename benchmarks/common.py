"""Simulated data, timing, and calls to R."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

RSCRIPT = os.environ.get("RSCRIPT", "Rscript")


def best_seconds(action: Callable[[], Any], budget: float = 1.0) -> float:
    """The fastest of as many runs as fit in the budget."""
    times: list[float] = []
    while sum(times) < budget and len(times) < 200:
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return min(times)


def fit_in_r(cases: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each case has data, formula and family, and perhaps reml, careful (a tighter search) and timed."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        described = []
        for index, case in enumerate(cases):
            case["data"].to_csv(folder / f"{index}.csv", index=False)
            described.append({**case, "data": None, "file": str(folder / f"{index}.csv")})
        (folder / "cases.json").write_text(json.dumps(described))
        script = Path(__file__).with_name("fit.R")
        subprocess.run([RSCRIPT, script, folder / "cases.json", folder / "answers.json"], check=True)
        return json.loads((folder / "answers.json").read_text())


def simulated_table(
    generator: np.random.Generator,
    family: str,
    speakers: int,
    sets: int,
    latin: bool = False,
    effects: tuple[float, ...] = (0.3, 0.5, -0.4, 0.3),
    speaker_sds: tuple[float, ...] = (1, 0.5, 0.4, 0.3),
    set_sds: tuple[float, ...] = (0.6, 0.4, 0.4, 0.3),
    points: int = 7,
) -> pd.DataFrame:
    """A 2×2 study in Myers' columns."""
    speaker, item, cell = np.indices((speakers, sets, 4)).reshape(3, -1)
    if latin:
        speaker, item, cell = (column[(speaker + item) % 4 == cell] for column in (speaker, item, cell))
    f = 1 - 2 * (cell // 2)
    g = 1 - 2 * (cell % 2)
    slopes = (
        effects
        + generator.normal(0, speaker_sds, (speakers, 4))[speaker]
        + generator.normal(0, set_sds, (sets, 4))[item]
    )
    latent = generator.logistic((slopes * np.array([f * f, f, g, f * g]).T).sum(axis=1))
    judgment = {
        "binomial": (latent > 0).astype(int),
        "gaussian": latent.round(4),
        "ordinal": np.searchsorted(np.linspace(-3, 3, points + 1)[1:-1], latent) + 1,
    }[family]
    columns = {"Speaker": speaker + 1, "Set": item + 1, "Sentence": 4 * item + cell + 1, "F": f, "G": g}
    return pd.DataFrame({**columns, "Order": generator.uniform(-0.5, 0.5, len(f)).round(4), "Judgment": judgment})


def geometric_mean(ratios: list[float]) -> float:
    return float(np.exp(np.mean(np.log(ratios))))
