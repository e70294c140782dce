"""The time and peak memory of a whole analysis on one core, for small and large designs. Each runs in a new process."""

import resource
import time
from multiprocessing import get_context

import numpy as np
import pandas as pd

from analysis.stats import analyze

from .calibration import LATIN, Cell

DESIGNS = [
    ((2, 2), 48, 24),
    ((2, 2), 200, 96),
    ((2, 3), 48, 24),
    ((2, 2, 2), 48, 24),
    ((2, 2, 2), 96, 48),
    ((3, 4), 96, 48),
    ((3, 4, 2), 96, 48),
    ((3, 4, 2), 200, 96),
]


def analysis_seconds(levels: tuple[int, ...], speakers: int, sets: int) -> float:
    cell = Cell("likert", LATIN, speakers, sets, (0,), levels)
    study = cell.population.study(cell.layout(), cell.term, np.random.default_rng(1))
    factors = dict(zip("FGH", study.levels, strict=False))
    data = pd.DataFrame({"Speaker": study.speaker, "Set": study.set, "Rating": study.answer, **factors})
    data["Order"] = data.sample(frac=1, random_state=1).groupby("Speaker").cumcount() + 1
    started = time.process_time()
    analyze(
        data, response="Rating", participant="Speaker", set="Set", order="Order", factors=list(factors), task="likert"
    )
    return time.process_time() - started


def measure(design: tuple[tuple[int, ...], int, int]) -> str:
    analysis_seconds((2, 2), 8, 8)  # loads the compiled engine
    levels, speakers, sets = design
    seconds = analysis_seconds(*design)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return f"| {'×'.join(map(str, levels))} | {speakers} × {sets} | {speakers * sets:,} | {seconds:.2f} | {megabytes} |"


def main() -> None:
    print("| Design | Speakers × sets | Ratings | CPU, s | Peak MB |\n|---|---|--:|--:|--:|")
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for row in pool.imap(measure, DESIGNS):
            print(row, flush=True)


if __name__ == "__main__":
    main()
