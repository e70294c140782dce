"""Data for these tests. tests/reference holds simulated judgments, with the answers of lme4, lmerTest and clmm."""

import json
from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).parents[1] / "reference"
CASES = json.loads((FOLDER / "expected.json").read_text())
COLUMNS = {"response": "Judgment", "participant": "Speaker", "set": "Set"}


def data_of(name):
    return pd.read_csv(FOLDER / f"{name}.csv")
