"""The 100 published English contrasts of Mahowald et al. (2016), as a yardstick for a new one."""

import csv
from functools import cache
from pathlib import Path

# The beta distribution of how many speakers prefer the better sentence.
PRIOR_AGREEING = 5.9
PRIOR_DISSENTING = 1.1


@cache
def published_differences() -> list[float]:
    """Each contrast's difference in z-scored ratings, smallest first."""
    lines = Path(__file__).with_name("published_effects.csv").read_text().splitlines()
    rows = csv.DictReader(line for line in lines if not line.startswith("#"))
    return sorted(float(row["z_difference"]) for row in rows)
