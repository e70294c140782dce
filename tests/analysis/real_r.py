"""Running a generated script in R itself."""

import functools
import shutil
import subprocess

import pandas as pd


@functools.cache
def has_r():
    check = "library(lmerTest); library(ordinal); library(emmeans)"
    return shutil.which("Rscript") and not subprocess.run(["Rscript", "-e", check], capture_output=True).returncode


def run_r_script(folder):
    commands = "source('analysis.R'); write.csv(comparison[-1], 'comparison.csv', fileEncoding = 'UTF-8')"
    ended = subprocess.run(["Rscript", "-e", commands], cwd=folder, capture_output=True, text=True, errors="replace")
    assert ended.returncode == 0, ended.stderr
    assert "R can't fit" not in ended.stderr, ended.stderr
    return pd.read_csv(folder / "comparison.csv")
